"""Where in its session each word is, on one scale for both transcripts."""

from typing import NamedTuple

import numpy as np

from whosaid.metrics.comparison import Comparison
from whosaid.metrics.neighbours import nearest
from whosaid.metrics.word_pairs import correct
from whosaid.model.ragged import NOWHERE, Floats, Ints, Mask, owners, sizes_of, sums
from whosaid.model.streams import Streams

NEAR_SECONDS = 2.0
NEAR_WORDS = 30.0
FEW_LANDMARKS = 20
"""Fewer than this cannot show that the two clocks disagree."""


class Places(NamedTuple):
    ref: Floats
    hyp: Floats
    timed: Mask
    """For each session, whether its places are seconds rather than positions."""

    @property
    def reach(self) -> Floats:
        """For each session, how far apart two words may be and still be one thing said."""
        return np.where(self.timed, NEAR_SECONDS, NEAR_WORDS)


def places(comparison: Comparison) -> Places:
    """By time where both transcripts have times and their clocks agree; elsewhere by order."""
    reference, hypothesis = comparison.reference, comparison.hypothesis
    ref, hyp = middles(reference), middles(hypothesis)

    def agreement(said: Ints, written: Ints) -> tuple[Mask, Ints]:
        """For each session, whether most of the pairs are close in time, and how many it has."""
        session = reference.word_session[said]
        close = np.abs(ref[said] - hyp[written]) <= NEAR_SECONDS
        pairs = np.bincount(session, minlength=reference.sessions)
        return 2 * np.bincount(session[close], minlength=reference.sessions) > pairs, pairs

    # Most of cpWER's correct words being in place settles it without the landmarks.
    timed, _ = agreement(*comparison.once(correct).both())
    if not timed.all():
        agree, landmarks = agreement(*comparison.once(_landmarks))
        timed |= agree | (landmarks < FEW_LANDMARKS)
    timed &= sums(np.isnan(ref), reference.session_words) == 0
    timed &= sums(np.isnan(hyp), hypothesis.session_words) == 0
    if not timed.all():
        order = comparison.once(by_order)
        ref = np.where(timed[reference.word_session], ref, order.ref)
        hyp = np.where(timed[hypothesis.word_session], hyp, order.hyp)
    return Places(ref, hyp, timed)


def near(comparison: Comparison, ref: Ints, hyp: Ints) -> Mask:
    where = comparison.once(places)
    reach = where.reach[comparison.reference.word_session[ref]]
    return np.abs(where.ref[ref] - where.hyp[hyp]) <= reach


def lacks_order(comparison: Comparison) -> Mask:
    """The sessions in which both sides are one long text for each speaker: no word has a place."""
    lacking = sizes_of(comparison.reference.session_words) > 2 * NEAR_WORDS
    for side in (comparison.reference, comparison.hypothesis):
        streams = sizes_of(side.session_streams)
        lacking &= (streams > 1) & (streams == sizes_of(side.session_segments))
        lacking &= sums(~np.isnan(side.start), side.session_segments) == 0
    return lacking


def middles(side: Streams) -> Floats:
    start, end = side.word_times
    return (start + end) / 2


def together(comparison: Comparison, ref: Ints, hyp: Ints) -> Mask:
    """Whether words could be one thing said: in segments that nearly meet, or near in order."""
    reference, hypothesis = comparison.reference, comparison.hypothesis
    i, j = owners(reference.segment_words)[ref], owners(hypothesis.segment_words)[hyp]
    gap = np.maximum(reference.start[i] - hypothesis.end[j], hypothesis.start[j] - reference.end[i])
    timed = comparison.once(places).timed[reference.word_session[ref]]
    return np.where(timed, gap <= NEAR_SECONDS, near(comparison, ref, hyp))


def by_order(comparison: Comparison) -> Places:
    """Positions in the reference. A hypothesis word keeps its distance from the nearest anchor."""
    reference, hypothesis = comparison.reference, comparison.hypothesis
    session = hypothesis.word_session
    source = np.full(len(session), NOWHERE)
    ref, hyp = comparison.once(_landmarks)
    for step in (-1, 1, 0):
        source[hyp + step] = ref + step
    ref, hyp = comparison.once(correct).both()
    # A word alone may match by chance.
    in_a_row = (np.diff(ref) == 1) & (np.diff(hyp) == 1) & (np.diff(session[hyp]) == 0)
    source[hyp[1:][in_a_row]] = ref[1:][in_a_row]
    source[hyp[:-1][in_a_row]] = ref[:-1][in_a_row]

    is_anchor = source != NOWHERE
    anchors = is_anchor.nonzero()[0]
    has_anchor = sums(is_anchor, hypothesis.session_words) > 0
    loose = (has_anchor[session] & ~is_anchor).nonzero()[0]
    anchor = anchors[nearest((session[anchors], session[loose]), anchors, loose)]
    # Without an anchor, a word keeps its distance from the start of the session.
    shift = (reference.session_words - hypothesis.session_words)[session]
    shift[anchors], shift[loose] = source[anchors] - anchors, source[anchor] - anchor
    written = np.arange(len(session), dtype=float) + shift
    said = np.arange(len(comparison.ref_words), dtype=float)
    return Places(said, written, np.zeros(reference.sessions, bool))


def _landmarks(comparison: Comparison) -> tuple[Ints, Ints]:
    """The middle words of the runs of three that each side of a session has exactly once."""
    reference, hypothesis = comparison.reference, comparison.hypothesis
    split = len(comparison.ref_words)
    # An id has at most 21 bits, as a character does.
    ids = np.concatenate([comparison.ref_words, comparison.hyp_words]).astype(np.int64)
    sessions = np.concatenate([reference.word_session, hypothesis.word_session])
    owner = sessions + (np.arange(len(ids)) >= split) * reference.sessions
    middle = (owner[:-2] == owner[2:]).nonzero()[0] + 1
    keys = ids[middle - 1] << 42 | ids[middle] << 21 | ids[middle + 1]
    order = keys.argsort()
    # Stable sorting is several times quicker on small integers.
    small = sessions[middle[order]].astype(np.min_scalar_type(reference.sessions))
    order = order[small.argsort(kind="stable")]
    keys, middle = keys[order], middle[order]

    same = np.zeros(len(keys) + 1, bool)
    same[1:-1] = (keys[1:] == keys[:-1]) & (np.diff(sessions[middle]) == 0)
    twice = (same[1:-1] & ~same[:-2] & ~same[2:]).nonzero()[0]
    ref, hyp = np.sort([middle[twice], middle[twice + 1]], axis=0)
    on_both_sides = ((ref < split) & (hyp >= split)).nonzero()[0]
    order = on_both_sides[ref[on_both_sides].argsort()]
    ref, hyp = ref[order], hyp[order] - split

    # Some runs recur by chance. A true one lies about as far off as the one before or after it.
    agrees = (np.abs(np.diff(ref - hyp)) <= NEAR_WORDS) & (np.diff(sessions[ref]) == 0)
    sure = np.zeros(len(ref), bool)
    sure[1:] |= agrees
    sure[:-1] |= agrees
    return ref[sure], hyp[sure]
