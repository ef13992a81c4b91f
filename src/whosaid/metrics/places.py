"""Where in the conversation each word is, on one scale for both transcripts."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from whosaid.metrics.comparison import Comparison
from whosaid.metrics.neighbours import nearest
from whosaid.metrics.word_pairs import NOWHERE, Mask, Positions, correct
from whosaid.model.streams import Streams

NEAR_SECONDS = 2.0
NEAR_WORDS = 30.0
FEW_LANDMARKS = 20
"""Fewer than this cannot show that the two clocks disagree."""

Floats = NDArray[np.float64]


class Places(NamedTuple):
    ref: Floats
    hyp: Floats
    reach: float
    """How far apart two words may be and still be one thing said."""
    timed: bool

    def near(self, ref: Positions, hyp: Positions) -> Mask:
        return np.abs(self.ref[ref] - self.hyp[hyp]) <= self.reach


def places(comparison: Comparison) -> Places:
    """By time if both transcripts have times and their clocks agree; otherwise by order."""
    ref, hyp = middles(comparison.reference), middles(comparison.hypothesis)
    if not (np.isnan(ref).any() or np.isnan(hyp).any()):
        times = Places(ref, hyp, NEAR_SECONDS, timed=True)
        # Most of cpWER's correct words being in place settles it without the landmarks.
        agree = times.near(*comparison.once(correct).both())
        if 2 * agree.sum() > len(agree):
            return times
        agree = times.near(*comparison.once(_landmarks))
        if len(agree) < FEW_LANDMARKS or 2 * agree.sum() > len(agree):
            return times
    return comparison.once(by_order)


def lacks_order(comparison: Comparison) -> bool:
    """Whether both sides are one long text for each speaker, so that no word has a place."""
    return len(comparison.ref_words) > 2 * NEAR_WORDS and all(
        1 < len(side.speakers) == len(side.size) and np.isnan(side.start).all()
        for side in (comparison.reference, comparison.hypothesis)
    )


def middles(side: Streams) -> Floats:
    start, end = side.word_times
    return (start + end) / 2


def together(comparison: Comparison, ref: Positions, hyp: Positions) -> Mask:
    """Whether words could be one thing said: in segments that nearly meet, or near in order."""
    where, reference, hypothesis = (
        comparison.once(places),
        comparison.reference,
        comparison.hypothesis,
    )
    if not where.timed:
        return where.near(ref, hyp)
    i = np.searchsorted(reference.size.cumsum(), ref, "right")
    j = np.searchsorted(hypothesis.size.cumsum(), hyp, "right")
    gap = np.maximum(reference.start[i] - hypothesis.end[j], hypothesis.start[j] - reference.end[i])
    return gap <= NEAR_SECONDS


def by_order(comparison: Comparison) -> Places:
    """Positions in the reference. A hypothesis word keeps its distance from the nearest anchor."""
    source = np.full(len(comparison.hyp_words), NOWHERE)
    ref, hyp = comparison.once(_landmarks)
    for step in (-1, 1, 0):
        source[hyp + step] = ref + step
    ref, hyp = comparison.once(correct).both()
    in_a_row = (np.diff(ref) == 1) & (np.diff(hyp) == 1)  # A word alone may match by chance.
    source[hyp[1:][in_a_row]] = ref[1:][in_a_row]
    source[hyp[:-1][in_a_row]] = ref[:-1][in_a_row]

    anchors = np.flatnonzero(source != NOWHERE)
    said, written = np.arange(len(comparison.ref_words)), np.arange(len(source))
    if len(anchors):
        anchor = anchors[nearest(anchors, written)]
        written = written + source[anchor] - anchor
    return Places(said.astype(float), written.astype(float), NEAR_WORDS, timed=False)


def _landmarks(comparison: Comparison) -> tuple[Positions, Positions]:
    """The middle words of the runs of three that each transcript has exactly once."""
    runs = []
    for words in (comparison.ref_words, comparison.hyp_words):
        ids = words.astype(np.int64)  # An id has at most 21 bits, as a character does.
        keys = ids[:-2] << 42 | ids[1:-1] << 21 | ids[2:]
        order = keys.argsort()
        keys = keys[order]
        padded = np.concatenate([[-1], keys, [-1]])
        alone = (keys != padded[:-2]) & (keys != padded[2:])
        runs.append((keys[alone], order[alone] + 1))
    (ref_keys, ref), (hyp_keys, hyp) = runs
    _, i, j = np.intersect1d(ref_keys, hyp_keys, assume_unique=True, return_indices=True)
    order = ref[i].argsort()
    ref, hyp = ref[i[order]], hyp[j[order]]
    # Some runs recur by chance. A true one lies about as far off as the one before or after it.
    agrees = np.abs(np.diff(ref - hyp)) <= NEAR_WORDS
    sure = np.zeros(len(ref), bool)
    sure[1:] |= agrees
    sure[:-1] |= agrees
    return ref[sure], hyp[sure]
