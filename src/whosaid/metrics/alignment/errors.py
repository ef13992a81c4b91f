"""Every error as a record. They add up to the metric's substitutions, deletions and insertions."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

import numpy as np

from whosaid.metrics import cpwer
from whosaid.metrics.alignment.spots import Spots
from whosaid.metrics.alignment.words import speakers_of_labels
from whosaid.metrics.attribution import attribute
from whosaid.metrics.comparison import Comparison
from whosaid.model.ragged import NOWHERE, Ints

Kind = Literal["substitution", "deletion", "insertion"]


class Error(NamedTuple):
    session: str
    kind: Kind
    said: str | None
    written: str | None
    moved: bool
    """Whether its cause is a word that was heard right and given to someone else."""
    speaker: str | None
    label: str | None
    """The two that cpWER paired, or, without speakers, those that the words have."""
    given_to: str | None
    """The label that got the word which was said, if it moved."""
    taken_from: str | None
    """The speaker who said the word which was written, if it moved."""
    position: int
    """Among the session's reference words, from 1. An insertion has that of the word before it."""
    start: float | None
    end: float | None
    before: str
    after: str
    """In the reference or, for an insertion, in the hypothesis."""


def errors(comparison: Comparison, *, blind: bool) -> list[Error]:
    """In the order of the reference. `blind` says that its speakers were taken away."""
    said, written = Spots(comparison.reference), Spots(comparison.hypothesis)
    found = [
        *_in_reference(comparison, said, written, blind),
        *_insertions(comparison, said, written, blind),
    ]
    return sorted(found, key=lambda error: (error.session, error.position))


def _in_reference(
    comparison: Comparison, said: Spots, written: Spots, blind: bool
) -> Iterator[Error]:
    blame = comparison.once(attribute)
    labels = comparison.hypothesis.names(cpwer.partners(comparison))
    wrong = np.flatnonzero(blame.ref_wrong)
    for ref, hyp in zip(wrong.tolist(), blame.aligned.of_ref[wrong].tolist(), strict=True):
        deleted = hyp == NOWHERE
        label = None if blind else labels[said.stream[ref]]
        taken = not deleted and blame.hyp_moved[hyp]
        yield Error(
            session=comparison.sessions[said.session[ref]],
            kind="deletion" if deleted else "substitution",
            said=said.words[ref],
            written=None if deleted else written.words[hyp],
            moved=bool(blame.ref_errors[ref]),
            speaker=said.speaker(ref),
            label=label if deleted else written.speaker(hyp),
            given_to=written.speaker(blame.heard.of_ref[ref]) if blame.ref_moved[ref] else None,
            taken_from=said.speaker(blame.heard.of_hyp[hyp]) if taken else None,
            position=said.position(ref),
            start=said.start(ref),
            end=said.end(ref),
            before=said.before(ref),
            after=said.after(ref),
        )


def _insertions(
    comparison: Comparison, said: Spots, written: Spots, blind: bool
) -> Iterator[Error]:
    blame, paired = comparison.once(attribute), speakers_of_labels(comparison)
    inserted = np.flatnonzero(blame.aligned.of_hyp == NOWHERE)
    # Where speakers overlap, a word that was heard is a better guide than an aligned one.
    earlier = _last_paired(comparison, (blame.aligned if blind else blame.heard).of_hyp)[inserted]
    for hyp, ref in zip(inserted.tolist(), earlier.tolist(), strict=True):
        placed, moved = ref != NOWHERE, bool(blame.hyp_errors[hyp])
        speaker = comparison.reference.name(paired[written.stream[hyp]])
        if blind:
            speaker = said.speaker(ref) if placed else None
        start, end = written.start(hyp), written.end(hyp)
        if start is None and placed:
            start = end = said.end(ref)
        yield Error(
            session=comparison.sessions[written.session[hyp]],
            kind="insertion",
            said=None,
            written=written.words[hyp],
            moved=moved,
            speaker=speaker,
            label=written.speaker(hyp),
            given_to=None,
            taken_from=said.speaker(blame.heard.of_hyp[hyp]) if moved else None,
            position=said.position(ref) if placed else 0,
            start=start,
            end=end,
            before=written.before(hyp),
            after=written.after(hyp),
        )


def _last_paired(comparison: Comparison, partners: Ints) -> Ints:
    """For each hypothesis word, the partner of its session's last paired word up to it."""
    hypothesis = comparison.hypothesis
    last = np.maximum.accumulate(np.where(partners == NOWHERE, -1, np.arange(len(partners))))
    in_session = last >= hypothesis.session_words[hypothesis.word_session]
    return np.where(in_session, partners[last], NOWHERE)
