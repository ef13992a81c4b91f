"""Ranking scores, with intervals and a paired test of each gap."""

import dataclasses
import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Literal

from whosaid.metrics import METRICS
from whosaid.model.problems import InputError
from whosaid.model.terms import TERM_RATE
from whosaid.results import statistics
from whosaid.results.entries import Entry, Field, choose, line_up
from whosaid.results.history import History, rate_name
from whosaid.results.pooling import means, unproved
from whosaid.results.tags import Tags, shared


@dataclass(frozen=True)
class Standing:
    rank: int
    name: str
    system: str
    run_id: str
    rate: float
    low: float | None
    high: float | None
    missing_sessions: int
    """Those that count as deleted in this rate."""
    proved: bool = True
    """False if the rate is the best that a search found, and the exact one may be lower."""
    tags: Tags = dataclasses.field(default_factory=dict, hash=False)
    """The system's own, if it has them alike on all the ranked corpora."""


@dataclass(frozen=True)
class Pair:
    a: str
    b: str
    difference: float
    """`a`'s rate minus `b`'s. `a` is the one ranked higher or, of one system's runs, the later."""
    low: float | None
    high: float | None
    p: float
    p_corrected: float
    verdict: Literal["better", "worse", "unclear", "too few"]
    """What can be said of `a`."""
    by_unit: dict[str, float | None]
    """Each unit's own difference, where they are too few for a verdict."""
    more_sessions: int | None = None
    """If unclear: about how many more would find a gap of this size. None for a gap of 0."""
    more_units: int | None = None
    """The same in the units that are resampled. New sessions of old groups add little."""


@dataclass(frozen=True)
class Ranking:
    corpus: str | None
    """None for the mean across corpora."""
    corpora: list[str]
    metric: str
    signature: str
    resampled: str
    """The unit: session, group, or mixed for a mean across corpora of both kinds."""
    units: int
    sessions: int
    left_out: list[str]
    test: str
    systems: list[Standing]
    pairs: list[Pair]
    partial: bool = False
    """Whether the protocol's challenge takes its mean over other corpora."""
    differing: tuple[str, ...] = ()
    """Of a mean across corpora, the settings that are not the same for all of them."""
    like_best: list[str] | None = None
    """Of many systems, the best and those that cannot be told from it. Otherwise None."""
    session_mean: bool = False
    """Whether a corpus's rate is the mean over its sessions, as its protocol asks."""


@dataclass(frozen=True)
class Unranked:
    corpus: str | None
    name: str
    cause: str


@dataclass(frozen=True)
class Comparison:
    runs: list[str]
    seed: int
    rankings: list[Ranking]
    unranked: list[Unranked]
    refusals: list[str]
    """Why each corpus that has scores but no ranking was refused."""


def compare(
    history: History,
    systems: Sequence[str] = (),
    *,
    runs: Sequence[str] = (),
    corpora: Sequence[str] = (),
    metric: str | None = None,
    by_session: bool = False,
    common_sessions: bool = False,
    seed: int = 0,
) -> Comparison:
    """Rank the latest run's systems on each corpus and overall, or those of the given runs."""
    metric = metric and rate_name(metric)
    chosen = choose(history, systems, runs, corpora, metric)
    used = {entry.row["run_id"] for entries in chosen.values() for entry in entries}
    ids = [id for id in history.runs if id in used]
    protocol = history.table("runs", ids[-1])["protocol"][0].as_py() if len(chosen) > 1 else None
    return compare_entries(chosen, ids, protocol, metric, by_session, common_sessions, seed)


def compare_entries(
    chosen: Mapping[str, Sequence[Entry]],
    runs: list[str],
    protocol: str | None,
    metric: str | None,
    by_session: bool,
    common_sessions: bool,
    seed: int,
) -> Comparison:
    """Rank each corpus's entries, and then all corpora together. `protocol` is the newest run's."""
    fields, unranked, refusals = [], [], []
    for corpus, entries in chosen.items():
        by_metric, apart = _by_metric(entries, metric)
        unranked += [Unranked(corpus, name, cause) for name, cause in apart.items()]
        for name, rivals in by_metric.items():
            try:
                fields.append(line_up(rivals, name, by_session, common_sessions))
            except InputError as error:
                refusals.append(str(error))
        if metric is None and TERM_RATE not in by_metric:
            rivals = [entry for entry in entries if entry.row.get(TERM_RATE) is not None]
            try:
                fields += (
                    [line_up(rivals, TERM_RATE, by_session, common_sessions)] if rivals else []
                )
            except InputError as error:  # Another list of terms leaves the headline comparable.
                unranked.append(
                    Unranked(corpus, "the term error rate", error.problem.cause.partition(": ")[2])
                )
    rankings = [_rank([field], list(field.entries), seed) for field in fields]
    if len({field.corpus for field in fields}) == len(chosen) > 1:
        overall = list(_overall(fields, protocol, seed))
        rankings += [one for one in overall if isinstance(one, Ranking)]
        unranked += dict.fromkeys(one for one in overall if isinstance(one, Unranked))
    return Comparison(runs, seed, rankings, unranked, refusals)


def _by_metric(
    entries: Sequence[Entry], metric: str | None
) -> tuple[dict[str, list[Entry]], dict[str, str]]:
    """The entries to rank by each metric, and why the others cannot be ranked."""
    # A system without words is ranked apart, by DER; over several runs its newest headline holds.
    headlines = {e.row["system"]: e.row["headline"] for e in entries if e.row["status"] == "ok"}
    ranked: dict[str, list[Entry]] = {}
    apart = {}
    for entry in entries:
        name = metric or headlines.get(entry.row["system"], "")
        if entry.row["status"] != "ok":
            apart[entry.name] = "it could not be scored"
        elif entry.row.get(name) is None:
            apart[entry.name] = f"it has no {name}"
        else:
            ranked.setdefault(name, []).append(entry)
    return ranked, apart


def _overall(
    fields: Sequence[Field], protocol: str | None, seed: int
) -> Iterator[Ranking | Unranked]:
    for metric in dict.fromkeys(field.metric for field in fields):
        own = [field for field in fields if field.metric == metric]
        rows = [
            field.entries[name].row | {"system": name, "headline": metric, metric: sample.rate}
            for field in own
            for name, sample in field.samples.items()
        ]
        found = means(rows, protocol)
        own = [field for field in own if found and field.corpus not in found[0].repeats]
        if len(own) < 2:
            continue
        lacking = [mean.system for mean in found if mean.rate is None]
        yield from (Unranked(None, name, "it lacks a score on some corpus") for name in lacking)
        if names := [name for name in own[0].entries if name not in lacking]:
            ranking, mean = _rank(own, names, seed), found[0]
            yield replace(ranking, corpus=None, partial=mean.partial, differing=mean.differing)


def _rank(fields: Sequence[Field], names: Sequence[str], seed: int) -> Ranking:
    """Rank the names, which come oldest run first, by their mean rate over the fields."""
    samples = {name: [field.samples[name] for field in fields] for name in names}
    rates = {name: statistics.rate(samples[name]) for name in names}
    rows = {name: fields[0].entries[name].row for name in names}
    order = sorted(names, key=rates.__getitem__)

    def standing(name: str) -> Standing:
        rank = 1 + sum(rate < rates[name] for rate in rates.values())
        low, high = statistics.interval(samples[name])
        if high and fields[0].metric in METRICS and METRICS[fields[0].metric].is_share:
            high = min(high, 1.0)
        missing = sum(f.entries[name].row["missing_sessions"] for f in fields if not f.left_out)
        system, run_id = rows[name]["system"], rows[name]["run_id"]
        proved = not any(f.metric in unproved(f.entries[name].row) for f in fields)
        tags = shared([field.entries[name].row for field in fields])
        return Standing(rank, name, system, run_id, rates[name], low, high, missing, proved, tags)

    # Across runs the question is what changed; testing every other pair would only cost power.
    reruns = [(b, a) for a, b in combinations(names, 2) if rows[a]["system"] == rows[b]["system"]]
    many = not reruns and len(names) > statistics.MOST_FOR_PAIRS
    if many:
        pairs = [(order[0], other) for other in order[1:]]
    else:
        pairs = reruns or list(combinations(order, 2))
    units = sum(len(field.units) for field in fields)
    exact = statistics.is_exact(units, 1 if many else len(pairs))
    correction = "corrected for picking the best" if many else "Holm-corrected"
    tested = list(_tested(fields, pairs, seed, many)) if pairs else []
    return Ranking(
        corpus=fields[0].corpus,
        corpora=[field.corpus for field in fields],
        metric=fields[0].metric,
        signature=rows[names[0]]["signature"],
        resampled=fields[0].unit if len({field.unit for field in fields}) == 1 else "mixed",
        units=units,
        sessions=sum(field.sessions for field in fields),
        left_out=[session for field in fields for session in field.left_out],
        test=f"{'exact' if exact else 'Monte Carlo'} paired permutation test, {correction}",
        systems=list(map(standing, order)),
        pairs=tested,
        like_best=[order[0], *(p.b for p in tested if p.verdict != "better")] if many else None,
        session_mean=any(field.session_mean for field in fields),
    )


def _tested(
    fields: Sequence[Field], pairs: Sequence[tuple[str, str]], seed: int, against_best: bool
) -> Iterator[Pair]:
    both = [([f.samples[a] for f in fields], [f.samples[b] for f in fields]) for a, b in pairs]
    gaps = list(statistics.gaps(both, seed, for_holm=not against_best))
    if against_best:
        widest = statistics.against_first([both[0][0], *(b for _, b in both)], seed)
        corrections = [max(gap.p, p) for gap, p in zip(gaps, widest, strict=True)]
    else:
        corrections = statistics.holm([gap.p for gap in gaps])
    units = sum(len(field.units) for field in fields)
    few = units < statistics.units_needed(len(pairs))
    effects = [] if few else [statistics.effect(a, b) for a, b in both]
    for at, ((a, b), gap, corrected) in enumerate(zip(pairs, gaps, corrections, strict=True)):
        pair = Pair(a, b, *gap, corrected, "unclear", {})
        if few:
            pair = replace(pair, verdict="too few", by_unit=dict(_by_unit(fields, a, b)))
        elif corrected <= statistics.LEVEL:
            pair = replace(pair, verdict="better" if gap.difference < 0 else "worse")
        elif effects[at].size:
            # Holm's method sets aside the clearer gaps, which would be found before this one.
            rivals = sum(effect.size <= effects[at].size for effect in effects)
            rivals = math.comb(len(pairs) + 1, 2) if against_best else rivals
            more = max(1, statistics.units_to_find(effects[at], rivals) - units)
            sessions = math.ceil(more * sum(field.sessions for field in fields) / units)
            pair = replace(pair, more_sessions=sessions, more_units=more)
        yield pair


def _by_unit(fields: Sequence[Field], a: str, b: str) -> Iterator[tuple[str, float | None]]:
    for field in fields:
        counts = zip(field.units, *field.samples[a], *field.samples[b], strict=True)
        for unit, a_errors, a_total, b_errors, b_total in counts:
            gap = float(a_errors / a_total - b_errors / b_total) if a_total and b_total else None
            yield f"{field.corpus}/{unit}" if len(fields) > 1 else unit, gap
