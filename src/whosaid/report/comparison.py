"""Intervals and verdicts: in full for `compare`, and in short for `score`."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from operator import attrgetter
from typing import TYPE_CHECKING

from whosaid.metrics import METRICS
from whosaid.model.problems import some
from whosaid.report.cautions import Problems, of_problems
from whosaid.report.figures import change, count, figure, mean_title, p_value, title, unproved_notes
from whosaid.report.table import Table
from whosaid.report.tags import with_tags
from whosaid.results.statistics import LEVEL, MOST_FOR_PAIRS, UNITS_FOR_INTERVAL, units_needed

if TYPE_CHECKING:  # The score of one system starts sooner without it.
    from whosaid.results.comparison import Comparison, Pair, Ranking, Standing

VERDICTS = {"unclear": "no clear difference", "too few": "no verdict"}

MOST_PAIRS_SHOWN = 6
"""With more, `score` has a row only for the best system's pairs."""

HOPELESS = 100
"""A gap that needs over this many times the sessions is too near 0 for its size to be known."""

ADVICE = "more sessions: about how many would find a gap of this size four times in five"
_UNCORRECTED = "the verdicts allow for the number of pairs; the intervals do not"


def tables(
    comparison: Comparison, problems: Mapping[str, Problems], details: Sequence[Table]
) -> Iterator[Table]:
    """`problems` are those of each run."""
    for ranking in comparison.rankings:
        yield with_tags(_standings(ranking, problems), [one.tags for one in ranking.systems])
        if ranking.like_best is not None:
            yield Table(f"Against the best: {ranking.test}", [], [], _like_best(ranking))
        elif ranking.pairs:
            yield pair_table(ranking)
    yield from details
    notes = [
        f"{one.name} is not ranked {f'on {one.corpus}' if one.corpus else 'overall'}: {one.cause}"
        for one in comparison.unranked
    ]
    notes += dict.fromkeys(f"signature: {ranking.signature}" for ranking in comparison.rankings)
    if notes:
        runs = f"Run{'s' * (len(comparison.runs) > 1)} {', '.join(comparison.runs)}"
        yield Table(f"{runs}; seed {comparison.seed}", [], [], notes)


def gap_summary(rankings: Sequence[Ranking]) -> list[Table]:
    """A short table for each ranking that has verdicts. What they share is said once."""
    found: list[Table] = []
    for ranking in rankings:
        if not ranking.pairs or too_few(ranking):
            continue
        where = ranking.corpus or "Overall"
        grouped = "" if ranking.resampled == "session" else f"{units(ranking)}, "
        name = f"{where}: is the gap in {title(ranking.metric)} real? ({grouped}paired test)"
        many = ranking.like_best is not None
        table = Table(name, [], [], _like_best(ranking)) if many else _few_pairs(ranking)
        explained = {note for one in found for note in one.notes if note in (ADVICE, _UNCORRECTED)}
        notes = [note for note in table.notes if note not in explained]
        names = [one.name for one in ranking.systems]
        found.append(table._replace(title=name, notes=notes, keys=2, names=names))
    return found


def _few_pairs(ranking: Ranking) -> Table:
    """Every pair's verdict: as a row or, among many, in a note."""
    pairs = ranking.pairs
    shown = len(pairs) if len(pairs) <= MOST_PAIRS_SHOWN else len(ranking.systems) - 1
    table, others = _pairs(ranking, pairs[:shown], plain_p=False), pairs[shown:]
    real = [pair for pair in others if pair.verdict == "better"]
    close = [pair for pair in others if pair.verdict != "better"]
    # The shorter list says as much as the longer.
    listed, relation, rest = (real, "is better than", "show no clear difference")
    if len(close) < len(real):
        listed, relation, rest = close, "cannot be told from", "differ as they are ranked"
    notes = [
        f"{a} {relation} {', '.join(pair.b for pair in own)}"
        for a, own in groupby(listed, attrgetter("a"))
    ]
    if left := len(others) - len(listed):
        notes.append(f"the other {left} pairs {rest}")
    return table._replace(notes=[*notes, *table.notes])


def lacks(rankings: Sequence[Ranking]) -> list[str]:
    """Why there is no verdict."""
    return list(dict.fromkeys(filter(None, map(too_few, rankings))))


def interval(metric: str, one: Standing) -> str:
    return "-" if one.low is None else f"{figure(metric, one.low)} to {figure(metric, one.high)}"


def more_sessions(ranking: Ranking, pair: Pair) -> str:
    """How many would settle an unclear gap, to two figures; nothing for any other pair."""
    if pair.more_sessions is None or pair.more_units is None:
        return ""
    if pair.more_sessions > HOPELESS * ranking.sessions:
        return f"over {HOPELESS * ranking.sessions:,}"
    sessions, groups = (round(n, 2 - len(str(n))) for n in (pair.more_sessions, pair.more_units))
    new = f" in {count(groups, 'new group')}" if ranking.resampled == "group" else ""
    return f"{sessions:,}{new}"


def heading(ranking: Ranking) -> str:
    return ranking.corpus or mean_title(ranking.corpora, ranking.partial, ranking.differing)


def units(ranking: Ranking) -> str:
    """How many of what were resampled."""
    mixed = ranking.resampled == "mixed"
    return (
        f"{ranking.units:,} groups and sessions"
        if mixed
        else count(ranking.units, ranking.resampled)
    )


def extent(ranking: Ranking) -> str:
    sessions = count(ranking.sessions, "session")
    if ranking.session_mean:
        sessions = f"the mean over {sessions}"
    if ranking.resampled == "session":
        return f"{sessions}, resampled by session"
    where = " where there are groups" if ranking.resampled == "mixed" else ""
    return f"{sessions}, resampled by group{where} ({units(ranking)})"


def no_intervals(ranking: Ranking) -> str | None:
    if all(one.low is not None or not one.rate for one in ranking.systems):
        return None
    needed = f"{ranking.resampled}s" if ranking.corpus else "groups or sessions in every corpus"
    uneven = ranking.corpus and ranking.units >= UNITS_FOR_INTERVAL
    return f"an interval takes {UNITS_FOR_INTERVAL} or more {needed}" + (
        ", none of which holds nearly all the speech" if uneven else ""
    )


def too_few(ranking: Ranking) -> str | None:
    if not ranking.pairs or ranking.pairs[0].verdict != "too few":
        return None
    pairs = len(ranking.pairs)
    needs = f"testing {count(pairs, 'pair')} takes {units_needed(pairs)} or more"
    return (
        f"{units(ranking)} {'is' if ranking.units == 1 else 'are'} too few for a verdict: {needs}"
    )


def _like_best(ranking: Ranking) -> list[str]:
    best, *close = ranking.like_best or []
    worse = len(ranking.systems) - len(close) - 1
    found = [f"cannot be told from {best}: {', '.join(close) or 'none'}"]
    found += [f"worse than {best}: the other {count(worse, 'system')}"] * bool(worse)
    if needs := [f"{n} for {p.b}" for p in ranking.pairs if (n := more_sessions(ranking, p))]:
        found.append(f"{ADVICE}: {'; '.join(needs)}")
    advice = f"name up to {MOST_FOR_PAIRS} systems to test every pair of them"
    return [*([lacking] if (lacking := too_few(ranking)) else found), advice]


def _cautions(ranking: Ranking, problems: Mapping[str, Problems]) -> list[str]:
    names: dict[str, list[str]] = {}
    for one in ranking.systems if ranking.corpus else ():
        for caution in of_problems(ranking.corpora[0], one.system, problems[one.run_id]):
            names.setdefault(caution, []).append(one.name)
    return [f"caution, for {some(own, 10)}: {caution}" for caution, own in names.items()]


def _standings(ranking: Ranking, problems: Mapping[str, Problems]) -> Table:
    metric = ranking.metric
    rows = [
        [
            str(one.rank),
            one.name,
            figure(metric, one.rate),
            interval(metric, one),
            f"{count(one.missing_sessions, 'session')} missing" if one.missing_sessions else "",
        ]
        for one in ranking.systems
    ]
    notes = list(filter(None, [*_cautions(ranking, problems), no_intervals(ranking)]))
    if ranking.left_out:
        notes.append(f"left out, since some system lacks them: {some(ranking.left_out)}")
    if missing := any(one.missing_sessions for one in ranking.systems):
        notes.append("missing sessions count as deleted; --common-sessions ranks without them")
    notes += unproved_notes([one.name for one in ranking.systems if not one.proved])
    header = ["#", "system", title(metric), "95% interval", "cautions" if missing else ""]
    return Table(f"{heading(ranking)}: {extent(ranking)}", header, rows, notes)


def pair_table(ranking: Ranking) -> Table:
    return _pairs(ranking, ranking.pairs, plain_p=True)


def _pairs(ranking: Ranking, pairs: Sequence[Pair], plain_p: bool) -> Table:
    metric = ranking.metric
    advised = any(pair.more_sessions for pair in pairs)

    def row(pair: Pair) -> list[str]:
        low, high = change(metric, pair.low), change(metric, pair.high)
        return [
            pair.a,
            pair.b,
            change(metric, pair.difference),
            "-" if pair.low is None else f"{low} to {high}",
            *[p_value(pair.p)] * plain_p,
            p_value(pair.p_corrected),
            VERDICTS.get(pair.verdict, f"a is {pair.verdict}"),
            *[more_sessions(ranking, pair)] * advised,
            *(change(metric, gap) for gap in pair.by_unit.values()),
        ]

    notes = list(filter(None, [too_few(ranking)]))
    if notes:
        notes.append("the last columns give each one's own difference")
        if ranking.units >= units_needed(1):
            notes.append("name just two systems to test them alone")
    elif any(pair.p <= LEVEL < pair.p_corrected for pair in pairs):
        notes.append(_UNCORRECTED)
    header = ["a", "b", "a - b", "95% interval", *["p"] * plain_p, "corrected p", "verdict"]
    scale = "points" if metric in METRICS else "speakers"
    return Table(
        f"Differences in {scale}: {ranking.test}",
        [*header, *["more sessions"] * advised, *pairs[0].by_unit],
        [row(pair) for pair in pairs],
        notes + [ADVICE] * advised,
    )
