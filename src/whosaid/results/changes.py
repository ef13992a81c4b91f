"""How a system's score has changed, on the sessions that are the same on both sides."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from whosaid.metrics import RATES
from whosaid.results.causes import causes_in, change_by_cause
from whosaid.results.history import History
from whosaid.results.schema import Row


@dataclass(frozen=True)
class Blame:
    session: str
    before: float | None
    after: float | None
    share: float
    """What this session adds to the corpus's rate."""


class Edits(NamedTuple):
    """The sessions in which two references differ."""

    edited: list[str]
    removed: list[str]
    added: list[str]


class Change(NamedTuple):
    """Two figures of one metric, over the same sessions."""

    before: float
    after: float
    sessions: int
    causes: dict[str, float]

    @property
    def increase(self) -> float:
        return self.after - self.before


Paired = dict[str, tuple[Sequence[Row], Row]]
"""For each session, its earlier rows and its new one."""


def edits(history: History, old: Row, new: Row) -> Edits | None:
    """None if the references differ and the runs do not record where."""
    if old["reference_digest"] == new["reference_digest"]:
        return Edits([], [], [])
    before, after = history.digests(old), history.digests(new)
    if not before or not after:
        return None
    return Edits(
        edited=[id for id, digest in before.items() if after.get(id, digest) != digest],
        removed=[id for id in before if id not in after],
        added=[id for id in after if id not in before],
    )


def heard(history: History, score: Row, metric: str) -> dict[str, Row]:
    """The sessions of a score that the system sent, and that have the metric's counts."""
    errors = RATES[metric][0]
    rows = history.sessions_of(score, metric).items()
    return {id: row for id, row in rows if not row["missing"] and row[errors] is not None}


def pair(
    history: History,
    earlier: Sequence[Row],
    new: Row,
    metric: str,
    added: Mapping[str, Sequence[Row]] = {},
) -> Paired:
    """The unchanged sessions that both sides have: an outage is neither a regression nor a cover.

    `added` has earlier rows for sessions that joined the reference after these scores.
    """
    before: dict[str, list[Row]] = {}
    for old in earlier:
        if found := edits(history, old, new):
            edited = set(found.edited)
            for id, row in heard(history, old, metric).items():
                if id not in edited:
                    before.setdefault(id, []).append(row)
    return {
        id: (rows, row)
        for id, row in heard(history, new, metric).items()
        if (rows := before.get(id) or added.get(id))
    }


def change(
    history: History,
    earlier: Sequence[Row],
    new: Row,
    metric: str,
    added: Mapping[str, Sequence[Row]] = {},
    *,
    by_cause: bool = False,
) -> Change | None:
    """From the mean of the earlier scores to the new one. None if they share no session."""
    # Most nights the corpus's own sums will do, and no session need be read.
    whole = all(
        row["reference_digest"] == new["reference_digest"]
        and not row["missing_sessions"]
        and row[metric] is not None
        for row in (*earlier, new)
    )
    pairs = [(earlier, new)] if whole else [*pair(history, earlier, new, metric, added).values()]
    errors, total = RATES[metric]

    def sums(column: str) -> tuple[float, float]:
        return sum(mean(rows, column) for rows, _ in pairs), sum(row[column] for _, row in pairs)

    (wrong_before, wrong), (total_before, total_now) = sums(errors), sums(total)
    if not total_before or not total_now:
        return None
    causes = {}
    if by_cause:
        rows = [row for old, now in pairs for row in (*old, now)]
        for cause, column in causes_in(rows, metric).items():
            before, after = sums(column)
            causes[cause] = after / total_now - before / total_before
    sessions = new["sessions"] if whole else len(pairs)
    return Change(wrong_before / total_before, wrong / total_now, sessions, change_by_cause(causes))


def most_to_blame(pairs: Paired, metric: str) -> list[Blame]:
    errors, total = RATES[metric]
    total_before = sum(mean(old, total) for old, _ in pairs.values())
    total_now = sum(new[total] for _, new in pairs.values())
    found = [
        Blame(
            id,
            mean(old, errors) / mean(old, total) if mean(old, total) else None,
            new[errors] / new[total] if new[total] else None,
            new[errors] / total_now - mean(old, errors) / total_before,
        )
        for id, (old, new) in pairs.items()
    ]
    return [one for one in sorted(found, key=lambda one: -one.share)[:3] if one.share > 0]


def mean(rows: Sequence[Row], column: str) -> float:
    return float(sum([row[column] for row in rows]) / len(rows))
