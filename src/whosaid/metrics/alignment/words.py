"""What became of each word of one session."""

from collections.abc import Iterator
from itertools import groupby
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from whosaid.metrics import cpwer
from whosaid.metrics.attribution import attribute, misheard
from whosaid.metrics.comparison import Comparison
from whosaid.metrics.neighbours import pair_off
from whosaid.metrics.places import places, together
from whosaid.metrics.word_pairs import NOWHERE, Positions, WordPairs, partners
from whosaid.streams import Streams

INLINE_WORDS = 8
"""A longer run of extra words is a turn of its own."""
LABEL = "label "
"""Before the name of a label that is paired with no speaker."""

Kind = Literal["correct", "substituted", "deleted", "inserted", "given", "taken", "displaced"]


class AlignedWord(NamedTuple):
    """A reference word, a hypothesis word, or one of each.

    A substitution of unrelated words is two of these, and the reference's bears the error.
    """

    kind: Kind
    said: str
    written: str
    other: str
    """Whom the word was given to, or taken from."""
    errors: int
    attribution_errors: int


class ExtraWords(NamedTuple):
    """A run of hypothesis words that are aligned with no reference word."""

    anchor: int
    """The position of the reference word that they are next to, or `NOWHERE`."""
    is_after: bool
    """Whether they come after that word or before it."""
    positions: list[int]
    """In the hypothesis."""
    words: list[AlignedWord]


def aligned_pairs(comparison: Comparison) -> WordPairs:
    """Each reference word and what was written for it under its own speaker, right or wrong."""
    blame = comparison.once(attribute)
    ref, hyp = blame.heard.both()
    same_speaker = ~blame.ref_moved[ref]
    pairs = WordPairs.none(comparison)
    pairs.add(ref[same_speaker], hyp[same_speaker])
    pairs.add(*misheard(comparison))

    # Beside words that moved, cpWER may substitute one of those and insert the misheard word.
    ref, hyp = (
        np.flatnonzero(np.maximum(*both) == NOWHERE)
        for both in zip(pairs, blame.heard, strict=True)
    )
    reference, hypothesis = comparison.reference, comparison.hypothesis
    where = comparison.once(places)
    labels = comparison.once(partners)[reference.word_speaker], hypothesis.word_speaker
    gaps = (
        _gaps(reference, pairs.of_ref, labels[0])[ref],
        _gaps(hypothesis, pairs.of_hyp, labels[1])[hyp],
    )
    i, j = pair_off(gaps, (where.ref[ref], where.hyp[hyp]), where.reach)
    pairs.add(ref[i], hyp[j])
    return pairs


def _gaps(side: Streams, partner: Positions, label: NDArray[np.integer]) -> NDArray[np.int64]:
    """For each word, a key that is equal for words of one label between the same two pairs."""
    before = np.zeros(len(partner), np.int64)
    for stream in side.positions:
        before[stream] = np.cumsum(partner[stream] != NOWHERE)
    return label.astype(np.int64) << 32 | before


def speakers_of_labels(comparison: Comparison) -> dict[int, int | None]:
    return {hyp: ref for ref, hyp, _ in comparison.once(cpwer.align) if hyp is not None}


def reference_words(comparison: Comparison) -> list[AlignedWord]:
    """What became of each reference word, in order."""
    reference, hypothesis = comparison.reference, comparison.hypothesis
    blame, pairs = comparison.once(attribute), comparison.once(aligned_pairs)
    errors, attribution = blame.ref_wrong.astype(int), blame.ref_errors.astype(int)
    ref, hyp = pairs.both()
    errors[ref] += blame.aligned.of_hyp[hyp] == NOWHERE
    receivers = {
        label: f"{LABEL}{hypothesis.name(label)}" if speaker is None else reference.name(speaker)
        for label, speaker in speakers_of_labels(comparison).items()
    }
    written, labels = word_texts(hypothesis), hypothesis.word_speaker.tolist()
    columns = (pairs.of_ref, blame.heard.of_ref, errors, attribution)
    words = []
    for said, at, heard_at, wrong, blamed in zip(
        word_texts(reference), *(column.tolist() for column in columns), strict=True
    ):
        kind: Kind
        other = ""
        if at != NOWHERE:
            kind = "substituted" if heard_at == NOWHERE else "displaced" if wrong else "correct"
        elif heard_at != NOWHERE:
            kind, other = "given", str(receivers[labels[heard_at]])
        else:
            kind = "deleted"
        text = "" if at == NOWHERE else written[at]
        words.append(AlignedWord(kind, said, text, other, wrong, blamed))
    return words


def extra_words(comparison: Comparison) -> Iterator[ExtraWords]:
    reference, hypothesis = comparison.reference, comparison.hypothesis
    blame, pairs = comparison.once(attribute), comparison.once(aligned_pairs)
    written = word_texts(hypothesis)

    def unaligned(at: int) -> AlignedWord:
        source = blame.heard.of_hyp[at]
        errors = int(blame.aligned.of_hyp[at] == NOWHERE), int(blame.hyp_errors[at])
        if source == NOWHERE:
            return AlignedWord("inserted", "", written[at], "", *errors)
        speaker = str(reference.name(reference.word_speaker[source]))
        return AlignedWord("taken", "", written[at], speaker, *errors)

    # A short run is anchored where the word before or after it is aligned, if that word is in the
    # same turn and was written near where it was said.
    turn = hypothesis.turn.repeat(hypothesis.size)
    order = turn.argsort(kind="stable")
    anchors, turns = pairs.of_hyp[order], np.sort(turn).tolist()
    paired = np.flatnonzero(anchors != NOWHERE)
    close = np.zeros(len(order), bool)
    close[paired] = together(comparison, anchors[paired], order[paired])
    for _, group in groupby(
        enumerate(np.flatnonzero(anchors == NOWHERE).tolist()), lambda x: (x[1] - x[0], turns[x[1]])
    ):
        run = [index for _, index in group]
        beside = [
            (int(anchors[index]), is_after)
            for index, is_after in ((run[0] - 1, True), (run[-1] + 1, False))
            if 0 <= index < len(order) and close[index] and turns[index] == turns[run[0]]
        ]
        anchor, is_after = beside[0] if beside and len(run) <= INLINE_WORDS else (NOWHERE, True)
        positions = order[run].tolist()
        yield ExtraWords(anchor, is_after, positions, [unaligned(at) for at in positions])


def word_texts(side: Streams) -> list[str]:
    return [side.vocabulary[word] for word in side.words.tolist()]
