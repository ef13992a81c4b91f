"""What each system's errors in one run are made of."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from whosaid.metrics import RATES
from whosaid.results.causes import SPLITS, causes_in
from whosaid.results.history import History
from whosaid.results.pooling import pool
from whosaid.results.schema import Row


class Split(NamedTuple):
    metric: str
    parts: list[str]
    shares: dict[str, list[float]]
    """By system, as fractions of the metric's denominator."""


def splits(history: History, scores: Sequence[Row]) -> Iterator[Split]:
    """For each metric that has parts, those of some scores on one corpus.

    What missing sessions cost is a part of its own, since no recognizer is to blame for it.
    """
    for metric in SPLITS:
        errors, total = RATES[metric]
        rows = [row for row in scores if row[metric] is not None]
        parts, shares = causes_in(rows, metric), {}
        outage = any(row["missing_sessions"] for row in rows)
        for row in rows:
            own = history.sessions_of(row, metric).values() if row["missing_sessions"] else ()
            lost = pool([session for session in own if session["missing"]])
            counts = [max(0, row[part] - lost.get(part, 0)) for part in parts.values()]
            counts += [lost.get(errors, 0)] * outage
            shares[row["system"]] = [count / row[total] for count in counts]
        if shares:
            yield Split(metric, [*parts, *["missing sessions"] * outage], shares)
