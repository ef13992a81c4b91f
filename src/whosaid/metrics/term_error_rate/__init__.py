"""The term error rate: the share of the reference's terms that a system missed."""

from typing import Any

import numpy as np

from whosaid.metrics.comparison import Comparison
from whosaid.metrics.metric import Metric, Tally
from whosaid.metrics.term_error_rate.judging import Judged, in_words, judge
from whosaid.model.ragged import Ints, Mask, sizes_of, sums
from whosaid.model.terms import TERM_COUNTS


def count(comparison: Comparison) -> Tally:
    comparison = comparison.once(in_words)
    totals = np.zeros((comparison.reference.sessions, len(TERM_COUNTS)), np.intp)
    known = _has_speakers(comparison).tolist()
    rows: list[tuple[int, str, str | None, list[int | None]]] = []
    for judged in judge(comparison):
        terms = judged.lexicon.terms
        session, term, counts = _by_session_and_term(comparison, judged)
        counted = (term < len(terms) - 1) == judged.lexicon.is_listed
        np.add.at(totals, session[counted], counts[counted])
        rows += [
            (at, category, terms[own].name, [*row, moved if known[at] else None])
            for at, own, (*row, moved) in zip(
                session.tolist(), term.tolist(), counts.tolist(), strict=True
            )
            for category in terms[own].categories
        ]
    by_session: dict[str, list[Any]] = dict(zip(TERM_COUNTS, totals.T.tolist(), strict=True))
    moved = zip(by_session["terms_wrong_speaker"], known, strict=True)
    by_session["terms_wrong_speaker"] = [n if has_speakers else None for n, has_speakers in moved]
    return Tally(by_session, terms=sorted(rows, key=lambda row: row[0]))


def _by_session_and_term(comparison: Comparison, judged: Judged) -> tuple[Ints, Ints, Ints]:
    """A row of `TERM_COUNTS` for each term that a session has on either side."""
    size, said, invented = len(judged.lexicon.terms), judged.said, judged.invented
    ours = said.session(comparison.reference) * size + said.term
    theirs = invented.session(comparison.hypothesis) * size + invented.term
    keys, row = np.unique(np.concatenate([ours, theirs]), return_inverse=True)
    ours, theirs = row[: len(ours)], row[len(ours) :]
    columns = ours, ours[judged.missed], theirs, ours[judged.moved]
    counts = [np.bincount(column, minlength=len(keys)) for column in columns]
    return keys // size, keys % size, np.column_stack(counts)


def _has_speakers(comparison: Comparison) -> Mask:
    """The sessions in which each side names a speaker, or has no word."""
    reference, hypothesis = (
        (sums(~side.unlabelled, side.session_streams) > 0) | (sizes_of(side.session_words) == 0)
        for side in (comparison.reference, comparison.hypothesis)
    )
    return np.asarray(reference & hypothesis)


METRIC = Metric(
    "term error rate",
    count,
    rate=("term_errors", "ref_terms"),
    session_counts=dict.fromkeys(TERM_COUNTS, int),
    is_share=True,
)
