"""The user's slices in which a system's errors rose far more than their size explains."""

from collections.abc import Iterator
from dataclasses import dataclass

from whosaid.metrics import RATES
from whosaid.results.history import History
from whosaid.results.schema import Row

EXCESS = 0.25
"""A slice is named if its share of the rise exceeds its share of the corpus by this much."""

MOST = 2


@dataclass(frozen=True)
class SliceBlame:
    slicing: str
    slice: str
    before: float
    after: float
    share: float
    """Of the corpus's new errors."""


def to_blame(history: History, old: Row, new: Row, metric: str) -> list[SliceBlame]:
    """At most one of a slicing. Stored slices are sums, so both scores must be of all sessions."""
    errors, total = RATES[metric]
    outage = old["missing_sessions"] or new["missing_sessions"]
    if outage or old["reference_digest"] != new["reference_digest"] or old[errors] is None:
        return []
    rise, after = new[errors] - old[errors], dict(_slices(history, new, metric))
    found: dict[str, tuple[float, SliceBlame]] = {}
    for (slicing, name), before in _slices(history, old, metric) if after and rise > 0 else ():
        now = after.get((slicing, name))
        if now and now[total] == before[total]:  # Otherwise the metadata has changed.
            share = (now[errors] - before[errors]) / rise
            excess = min(share, 1) - now[total] / new[total]
            if excess > found.get(slicing, (EXCESS,))[0]:
                rates = before[metric], now[metric]
                found[slicing] = excess, SliceBlame(slicing, name, *rates, share)
    return [blame for _, blame in sorted(found.values(), key=lambda one: -one[0])[:MOST]]


def _slices(history: History, score: Row, metric: str) -> Iterator[tuple[tuple[str, str], Row]]:
    columns = ["corpus", "system", "source", "slicing", "slice", metric, *RATES[metric]]
    for row in history.table("slices", score["run_id"]).select(columns).to_pylist():
        own = (row["corpus"], row["system"]) == (score["corpus"], score["system"])
        if own and row["source"] and row[metric] is not None:
            yield (row["slicing"], row["slice"]), row
