"""What became of each word of one session."""

from collections.abc import Iterator
from itertools import groupby
from typing import Literal, NamedTuple

import numpy as np

from whosaid.metrics import cpwer
from whosaid.metrics.alignment.pairs import aligned_pairs, costs, right_pairs
from whosaid.metrics.attribution import attribute
from whosaid.metrics.comparison import Comparison
from whosaid.metrics.places import together
from whosaid.model.ragged import NOWHERE
from whosaid.model.streams import Streams

INLINE_WORDS = 8
"""A longer run of extra words is a turn of its own, unless it falls within one."""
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

    after: int
    before: int
    """The reference words of the label's pairs on either side of it, or `NOWHERE`."""
    joins: Literal["after", "before", None]
    """The one of those that it was written next to, if it is short."""
    positions: list[int]
    """In the hypothesis."""
    words: list[AlignedWord]


def speakers_of_labels(comparison: Comparison) -> dict[int, int | None]:
    paired = {label: speaker for speaker, label in enumerate(cpwer.partners(comparison).tolist())}
    return {label: paired.get(label) for label in range(len(comparison.hypothesis.speakers))}


def reference_words(comparison: Comparison) -> list[AlignedWord]:
    """What became of each reference word, in order."""
    reference, hypothesis = comparison.reference, comparison.hypothesis
    blame, pairs = comparison.once(attribute), comparison.once(aligned_pairs)
    own, inserted = comparison.once(costs)
    errors, attribution = own.errors.copy(), own.attribution_errors.copy()
    ref, hyp = pairs.both()
    errors[ref] += inserted.errors[hyp]
    attribution[ref] += inserted.attribution_errors[hyp]
    receivers = {
        label: f"{LABEL}{hypothesis.name(label)}" if speaker is None else reference.name(speaker)
        for label, speaker in speakers_of_labels(comparison).items()
    }
    written, labels = word_texts(hypothesis), hypothesis.word_speaker.tolist()
    right = comparison.once(right_pairs)
    columns = (right.of_ref, pairs.of_ref, blame.heard.of_ref, blame.ref_moved, errors, attribution)
    words = []
    for said, right_at, at, heard_at, moved, wrong, blamed in zip(
        word_texts(reference), *(column.tolist() for column in columns), strict=True
    ):
        kind: Kind
        other = ""
        if right_at != NOWHERE:
            kind = "correct"
        elif at != NOWHERE:
            kind = "displaced" if written[at] == said else "substituted"
        elif moved:
            kind, other = "given", str(receivers[labels[heard_at]])
        elif heard_at != NOWHERE and pairs.of_hyp[heard_at] == NOWHERE:
            kind = "displaced"
        else:
            kind = "deleted"
        text = "" if at == NOWHERE else written[at]
        words.append(AlignedWord(kind, said, text, other, wrong, blamed))
    return words


def extra_words(comparison: Comparison) -> Iterator[ExtraWords]:
    reference, hypothesis = comparison.reference, comparison.hypothesis
    blame, pairs = comparison.once(attribute), comparison.once(aligned_pairs)
    written = word_texts(hypothesis)
    own = comparison.once(costs)[1]

    def unaligned(at: int) -> AlignedWord:
        source, errors = blame.heard.of_hyp[at], (int(column[at]) for column in own)
        kind: Kind = "inserted"
        other = ""
        if blame.hyp_moved[at]:
            kind, other = "taken", str(reference.name(reference.word_speaker[source]))
        elif source != NOWHERE and pairs.of_ref[source] == NOWHERE:
            kind = "displaced"
        return AlignedWord(kind, "", written[at], other, *errors)

    turn = hypothesis.turn.repeat(hypothesis.size).tolist()
    ref, hyp = pairs.both()
    close = np.zeros(len(written), bool)
    close[hyp] = together(comparison, ref, hyp)
    partner = [*pairs.of_hyp.tolist(), NOWHERE]
    for stream in hypothesis.positions:
        runs = groupby(stream.tolist(), lambda at: partner[at] != NOWHERE)
        stretches = [[NOWHERE], *(list(run) for _, run in runs), [NOWHERE]]
        for earlier, stretch, later in zip(stretches, stretches[1:], stretches[2:], strict=False):
            if partner[stretch[0]] != NOWHERE:
                continue
            for number, group in groupby(stretch, turn.__getitem__):
                run = list(group)
                # A short run joins a neighbour of its own turn that was written where it was said.
                after, before = (
                    at != NOWHERE and close[at] and turn[at] == number and len(run) <= INLINE_WORDS
                    for at in (earlier[-1], later[0])
                )
                joins: Literal["after", "before", None] = None
                if after and run[0] == stretch[0]:
                    joins = "after"
                elif before and run[-1] == stretch[-1]:
                    joins = "before"
                words = [unaligned(at) for at in run]
                yield ExtraWords(partner[earlier[-1]], partner[later[0]], joins, run, words)


def word_texts(side: Streams) -> list[str]:
    return [side.vocabulary[word] for word in side.words.tolist()]
