"""From counts to rates: the one reduction behind a speaker, a session, a slice and a corpus."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from whosaid.metrics import RATES
from whosaid.results.schema import COUNTS, Columns, Row
from whosaid.settings import PROTOCOLS, differing


def with_rates(counts: Mapping[str, Any]) -> Row:
    """The counts, and every rate that they give. One with no denominator is left out.

    >>> with_rates({"cp_errors": 1, "ref_words": 4})["cpwer"]
    0.25
    """
    row = dict(counts)
    for rate, (errors, total) in RATES.items():
        if row.get(errors) is not None and row.get(total):
            row[rate] = row[errors] / row[total]
    return row


def with_rate_columns(counts: Columns) -> Columns:
    """The same for many rows at once."""
    return counts | {
        rate: [
            a / b if a is not None and b else None
            for a, b in zip(counts[errors], counts[total], strict=True)
        ]
        for rate, (errors, total) in RATES.items()
        if errors in counts and total in counts
    }


def pool(rows: Sequence[Mapping[str, Any]]) -> Row:
    """The sums of the counts that every row has, and their rates.

    >>> pool([{"cp_errors": 2, "ref_words": 5}, {"cp_errors": 1, "ref_words": 10}])["cpwer"]
    0.2
    """
    sums: Row = {}
    for name, kind in COUNTS.items():
        if rows and rows[0].get(name) is not None:
            values: list[Any] = [row.get(name) for row in rows]
            if None not in values:
                sums[name] = sum(values) if kind is int else round(math.fsum(values), 10)
    return with_rates(sums)


class Mean(NamedTuple):
    """The plain mean of one system's corpus rates."""

    system: str
    metric: str
    rate: float | None
    """None unless the system has a rate on every corpus."""
    corpora: tuple[str, ...]
    partial: bool
    """Whether a protocol's challenge takes its mean over other corpora than these."""
    differing: tuple[str, ...] = ()
    """The settings that can change this metric and are not the same for all the corpora."""


def means(corpora: Iterable[Row], protocol: str | None = None) -> list[Mean]:
    """Each system's mean across corpora, best first, from one run's rows of `corpora`.

    `protocol` is the run's, which holds for the rows that name none.
    """
    rows = list(corpora)
    found = []
    for metric in dict.fromkeys(row["headline"] for row in rows if row.get("headline")):
        names = tuple(dict.fromkeys(r["corpus"] for r in rows if r.get("headline") == metric))
        # A corpus on which every system failed still belongs in the mean, and so voids it.
        scored = {row["corpus"] for row in rows if row.get("headline")}
        names += tuple(dict.fromkeys(r["corpus"] for r in rows if r["corpus"] not in scored))
        ranked = [row for row in rows if row.get("headline") == metric]
        partial = any(_is_partial(names, row.get("protocol") or protocol) for row in ranked)
        unlike = tuple(differing((row.get("signature", "") for row in ranked), metric))
        for system in dict.fromkeys(row["system"] for row in rows if row["corpus"] in names):
            own = [row for row in rows if row["system"] == system and row["corpus"] in names]
            rates = [row[metric] for row in own if row.get(metric) is not None]
            rate = math.fsum(rates) / len(names) if len(rates) == len(names) else None
            found.append(Mean(system, metric, rate, names, partial, unlike))
    return sorted(found, key=lambda mean: (mean.metric, mean.rate is None, mean.rate))


def _is_partial(names: Sequence[str], protocol: str | None) -> bool:
    wanted = PROTOCOLS[protocol].corpora if protocol in PROTOCOLS else ()
    plain = [re.sub(r"[\W_]", "", name.lower()) for name in names]
    complete = len(plain) == len(wanted) and all(any(w in name for name in plain) for w in wanted)
    return bool(wanted) and not complete
