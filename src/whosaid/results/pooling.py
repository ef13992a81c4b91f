"""From counts to rates: the one reduction behind a speaker, a session, a slice and a corpus."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from whosaid.metrics import METRICS, RATES
from whosaid.results.schema import COUNTS, SESSION_MEANS, Columns, Row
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


def rounded(counts: Mapping[str, Any]) -> Row:
    """Exact sums as they are stored."""
    return {k: n if COUNTS[k] is int else round(float(n), 10) for k, n in counts.items()}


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


def official(metric: str, protocol: str | None) -> str:
    """The column of `corpora` that holds a metric's figure under a protocol.

    >>> official("tcpwer", "chime8"), official("tcpwer", "notsofar")
    ('tcpwer', 'tcpwer_session_mean')
    """
    by_session = protocol in PROTOCOLS and PROTOCOLS[protocol].by_session
    return SESSION_MEANS.get(metric, metric) if by_session else metric


def unproved(row: Mapping[str, Any]) -> dict[str, float]:
    """The metrics of a row whose search ended without a proof, and the least that each can be."""
    return {
        name: row[metric.lower_bound] / row[metric.rate[1]]
        for name, metric in METRICS.items()
        if metric.lower_bound and metric.rate and row.get(name) is not None
        if row[metric.lower_bound] < row[metric.rate[0]]
    }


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
    proved: bool = True
    """False if a search ended without a proof, so that the exact mean may be lower."""
    repeats: tuple[str, ...] = ()
    """The corpora that are left out because one of `corpora` has the same recordings."""


def means(corpora: Iterable[Row], protocol: str | None = None) -> list[Mean]:
    """Each system's mean across corpora, best first, from one run's rows of `corpora`.

    `protocol` is the run's, which holds for the rows that name none.
    """
    rows = list(corpora)
    found = []
    for metric in dict.fromkeys(row["headline"] for row in rows if row.get("headline")):
        ranked = [row for row in rows if row.get("headline") == metric]
        # Over a single reference, the mean is one over settings, and no corpus outweighs another.
        several = len({row.get("reference_digest") for row in ranked}) > 1
        repeats = _repeats(ranked) if several else ()
        ranked = [row for row in ranked if row["corpus"] not in repeats]
        names = tuple(dict.fromkeys(row["corpus"] for row in ranked))
        # A corpus on which every system failed still belongs in the mean, and so voids it.
        scored = {row["corpus"] for row in rows if row.get("headline")}
        names += tuple(dict.fromkeys(r["corpus"] for r in rows if r["corpus"] not in scored))
        partial = any(_is_partial(names, row.get("protocol") or protocol) for row in ranked)
        unlike = tuple(differing((row.get("signature", "") for row in ranked), metric))
        for system in dict.fromkeys(row["system"] for row in rows if row["corpus"] in names):
            own = [row for row in rows if row["system"] == system and row["corpus"] in names]
            figures = [row.get(official(metric, row.get("protocol") or protocol)) for row in own]
            rates = [rate for rate in figures if rate is not None]
            rate = math.fsum(rates) / len(names) if len(rates) == len(names) else None
            proved = not any(metric in unproved(row) for row in own)
            found.append(Mean(system, metric, rate, names, partial, unlike, proved, repeats))
    return sorted(found, key=lambda mean: (mean.metric, mean.rate is None, mean.rate))


def _repeats(rows: Sequence[Row]) -> tuple[str, ...]:
    """The corpora on which a system's hypothesis is the very one that it has on another.

    They are the same recordings under another reference, and the first by name stands for them.
    Ids alone would not show that, since unrelated corpora share them.
    """
    first: dict[object, str] = {}
    repeats: dict[str, None] = {}
    for row in sorted(rows, key=lambda row: row["corpus"]):
        # Silence and missing sessions are alike in any corpus.
        if row.get("hypothesis_digest") and (row.get("hyp_words") or row.get("hyp_speakers")):
            hypothesis = row["system"], row["hypothesis_digest"]
            if first.setdefault(hypothesis, row["corpus"]) != row["corpus"]:
                repeats[row["corpus"]] = None
    return tuple(repeats)


def _is_partial(names: Sequence[str], protocol: str | None) -> bool:
    wanted = PROTOCOLS[protocol].corpora if protocol in PROTOCOLS else ()
    plain = [re.sub(r"[\W_]", "", name.lower()) for name in names]
    complete = len(plain) == len(wanted) and all(any(w in name for name in plain) for w in wanted)
    return bool(wanted) and not complete
