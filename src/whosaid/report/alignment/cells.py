"""What became of each word of one session, in the form in which it is shown."""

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
from whosaid.model.streams import Streams

INLINE_WORDS = 8
LABEL = "label "
"""Before the name of a label that is paired with no speaker."""

Kind = Literal["correct", "substituted", "deleted", "inserted", "given", "taken", "displaced"]


class Cell(NamedTuple):
    """A reference word, a hypothesis word, or one of each.

    A substitution of unrelated words is two cells, of which the reference's bears the error.
    """

    kind: Kind
    said: str
    written: str
    other: str
    """Whom the word was given to, or taken from."""
    errors: int
    attribution_errors: int


class Stretch(NamedTuple):
    """A run of hypothesis words, shown beside a reference word or on their own."""

    ref: int
    """The reference word's position, or `NOWHERE`."""
    side: int
    """-1 for before that word, 1 for after it."""
    hyp: list[int]
    """The positions of the hypothesis words."""
    cells: list[Cell]


def shown_pairs(comparison: Comparison) -> WordPairs:
    """The words that stand one above the other: heard right on the right speaker, or misheard."""
    blame = comparison.once(attribute)
    ref, hyp = blame.heard.both()
    at_home = ~blame.ref_moved[ref]
    pairs = WordPairs.none(comparison)
    pairs.add(ref[at_home], hyp[at_home])
    pairs.add(*misheard(comparison))

    # Beside words that moved, cpWER may substitute one of those and insert the misheard word.
    ref, hyp = (
        np.flatnonzero(np.maximum(*both) == NOWHERE)
        for both in zip(pairs, blame.heard, strict=True)
    )
    reference, hypothesis, where = (
        comparison.reference,
        comparison.hypothesis,
        comparison.once(places),
    )
    labels = comparison.once(partners)[reference.word_speaker], hypothesis.word_speaker
    gaps = (
        _gaps(reference, pairs.of_ref, labels[0])[ref],
        _gaps(hypothesis, pairs.of_hyp, labels[1])[hyp],
    )
    i, j = pair_off(gaps, (where.ref[ref], where.hyp[hyp]), where.reach)
    pairs.add(ref[i], hyp[j])
    return pairs


def _gaps(side: Streams, partner: Positions, label: NDArray[np.integer]) -> NDArray[np.int64]:
    """For each word, its label and the number of paired words before it in its stream."""
    before = np.zeros(len(partner), np.int64)
    for stream in side.positions:
        before[stream] = np.cumsum(partner[stream] != NOWHERE)
    return label.astype(np.int64) << 32 | before


def speakers_of_labels(comparison: Comparison) -> dict[int, int | None]:
    return {hyp: ref for ref, hyp, _ in comparison.once(cpwer.align) if hyp is not None}


def reference_cells(comparison: Comparison) -> list[Cell]:
    """One cell for each reference word."""
    reference, hypothesis = comparison.reference, comparison.hypothesis
    blame, shown = comparison.once(attribute), comparison.once(shown_pairs)
    errors, attribution = blame.ref_wrong.astype(int), blame.ref_errors.astype(int)
    ref, hyp = shown.both()
    errors[ref] += blame.aligned.of_hyp[hyp] == NOWHERE
    receivers = {
        label: f"{LABEL}{hypothesis.name(label)}" if speaker is None else reference.name(speaker)
        for label, speaker in speakers_of_labels(comparison).items()
    }
    written, labels = spelled(hypothesis), hypothesis.word_speaker.tolist()
    columns = (shown.of_ref, blame.heard.of_ref, errors, attribution)
    cells = []
    for said, at, heard_at, wrong, blamed in zip(
        spelled(reference), *(column.tolist() for column in columns), strict=True
    ):
        kind: Kind
        other = ""
        if at != NOWHERE:
            kind = "substituted" if heard_at == NOWHERE else "displaced" if wrong else "correct"
        elif heard_at != NOWHERE:
            kind, other = "given", str(receivers[labels[heard_at]])
        else:
            kind = "deleted"
        cells.append(Cell(kind, said, "" if at == NOWHERE else written[at], other, wrong, blamed))
    return cells


def extra_cells(comparison: Comparison) -> Iterator[Stretch]:
    """The runs of hypothesis words that stand under no reference word."""
    reference, hypothesis = comparison.reference, comparison.hypothesis
    blame, shown = comparison.once(attribute), comparison.once(shown_pairs)
    written = spelled(hypothesis)

    def cell(at: int) -> Cell:
        source = blame.heard.of_hyp[at]
        errors = int(blame.aligned.of_hyp[at] == NOWHERE), int(blame.hyp_errors[at])
        if source == NOWHERE:
            return Cell("inserted", "", written[at], "", *errors)
        speaker = str(reference.name(reference.word_speaker[source]))
        return Cell("taken", "", written[at], speaker, *errors)

    # A short run leans on the reference word of a neighbour in its own turn, if that is near.
    turn = hypothesis.turn.repeat(hypothesis.size)
    order = turn.argsort(kind="stable")
    hosts, turns = shown.of_hyp[order], np.sort(turn).tolist()
    paired = np.flatnonzero(hosts != NOWHERE)
    close = np.zeros(len(order), bool)
    close[paired] = together(comparison, hosts[paired], order[paired])
    for _, group in groupby(
        enumerate(np.flatnonzero(hosts == NOWHERE).tolist()), lambda x: (x[1] - x[0], turns[x[1]])
    ):
        run = [index for _, index in group]
        beside = [
            (int(hosts[index]), side)
            for index, side in ((run[0] - 1, 1), (run[-1] + 1, -1))
            if 0 <= index < len(order) and close[index] and turns[index] == turns[run[0]]
        ]
        host, side = beside[0] if beside and len(run) <= INLINE_WORDS else (NOWHERE, 1)
        words = order[run].tolist()
        yield Stretch(host, side, words, [cell(at) for at in words])


def spelled(side: Streams) -> list[str]:
    return [side.vocabulary[word] for word in side.words.tolist()]
