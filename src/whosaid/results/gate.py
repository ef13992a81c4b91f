"""The regression gate: is a run worse than the best that came before it?"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import cache
from typing import Literal

from whosaid.metrics import RATES
from whosaid.model.problems import Problem, UsageError, some
from whosaid.results.causes import causes_in
from whosaid.results.history import History, Key, differences, rate_name
from whosaid.results.pooling import pool
from whosaid.results.schema import Row

SPEAKERS = "speaker_count_error"

Sessions = Callable[[Row, str], dict[str, Row]]
"""The sessions behind a row of `corpora`, with the counts of one metric."""


@dataclass(frozen=True)
class Limits:
    max_increase: float = 0.005
    max_speaker_increase: float = 0.1
    max_missing: int = 0
    max_age: timedelta | None = None


@dataclass(frozen=True)
class Blame:
    session: str
    before: float | None
    after: float | None
    share: float
    """What this session adds to the corpus's rate."""


@dataclass(frozen=True)
class Measure:
    """One figure beside its baseline, both over the sessions that the two runs have."""

    corpus: str
    system: str
    metric: str
    rate: float
    baseline_run: str
    baseline: float
    increase: float
    limit: float
    passed: bool
    sessions: int
    blame: list[Blame]
    causes: dict[str, float]
    """The increase in parts, such as wrong words and wrong speaker, where the metric has any."""


@dataclass(frozen=True)
class Finding:
    severity: Literal["failure", "note"]
    kind: str
    corpus: str | None
    system: str | None
    cause: str


@dataclass(frozen=True)
class Verdict:
    passed: bool
    run_id: str
    run_at: datetime
    measures: list[Measure]
    findings: list[Finding]


def check(
    history: History,
    limits: Limits,
    *,
    run: str | None = None,
    since: str | None = None,
    baseline: str | None = None,
    metric: str | None = None,
) -> Verdict:
    """Judge a run, by default the latest, against the runs before it."""
    ids, metric = list(history.runs), metric and rate_name(metric)
    run_id = ids[-1] if run is None else history.find(run)
    start = ids[0] if since is None else history.find(since)
    if ids.index(start) > ids.index(run_id):
        raise UsageError(f"the run {run_id} came before {start}, which --since names")
    earlier = ids[ids.index(start) : ids.index(run_id)]
    pinned = {} if baseline is None else history.runs[history.find(baseline)]
    past: dict[Key, list[Row]] = {}
    for id in earlier:
        for key, row in history.runs[id].items():
            past.setdefault(key, []).append(row)

    read = cache(lambda id, name: history.sessions(id, [name]))

    def sessions(row: Row, name: str) -> dict[str, Row]:
        return read(row["run_id"], name).get((row["corpus"], row["system"]), {})

    def accept(last: Row) -> str:
        # --since forgets every system's best, so it must go no further than it has to.
        after = run_id if baseline else ids[ids.index(last["run_id"]) + 1]
        return f"if that is meant, accept it with --{'baseline' if baseline else 'since'} {after}"

    problems = cache(lambda: history.table("problems", run_id).to_pylist())
    current, run_at = history.runs[run_id], history.stamp(run_id)["run_at"]
    found: list[Measure | Finding] = [*_staleness(run_at, limits.max_age)]
    if not earlier and not baseline:
        cause = "this is the first run" + (f" since {start}" if since else "")
        found.append(Finding("note", "first_run", None, None, f"{cause}: nothing to compare with"))
    if pinned is current:
        found.append(Finding("note", "own_baseline", None, None, "this run is its own baseline"))
    for key, row in current.items():
        if row["status"] != "ok":
            found.append(_failure(row, "failed", _why_failed(row, problems())))
            continue
        found += _missing(row, limits, sessions)
        name = metric or row["headline"]
        if row.get(name) is None:
            found.append(_failure(row, "no_figure", f"has no {name} in this run"))
        elif earlier or baseline:
            # A system that came after the pinned run must not go unwatched.
            rivals = [pinned[key]] if key in pinned else _scored(past.get(key, []))
            found += _against(row, rivals, name, limits, sessions, accept)
            found += _unchanged(row, _scored(past.get(key, [])))
    for key, row in (pinned or {key: rows[-1] for key, rows in past.items()}).items():
        if key not in current:
            cause = f"was in the run {row['run_id']} but is not in this one; {accept(row)}"
            found.append(Finding("failure", "vanished", *key, cause))

    measures = [one for one in found if isinstance(one, Measure)]
    findings = [one for one in found if isinstance(one, Finding)]
    passed = all(m.passed for m in measures) and all(f.severity == "note" for f in findings)
    return Verdict(passed, run_id, run_at, measures, findings)


def _staleness(run_at: datetime, limit: timedelta | None) -> Iterator[Finding]:
    age = timedelta(seconds=round((datetime.now(UTC) - run_at).total_seconds()))
    if limit is not None and age > limit:
        yield Finding("failure", "stale", None, None, f"the run is {age} old; the limit is {limit}")


def _why_failed(row: Row, problems: Sequence[Row]) -> str:
    for one in problems:
        own = one["corpus"] == row["corpus"] and one["system"] in (None, row["system"])
        if own and one["severity"] == "error":
            return f"could not be scored: {Problem(*(one[name] for name in Problem._fields))}"
    return "could not be scored"


def _missing(row: Row, limits: Limits, sessions: Sessions) -> Iterator[Finding]:
    if count := row["missing_sessions"]:
        names = some(id for id, session in sessions(row, SPEAKERS).items() if session["missing"])
        finding = _failure if count > limits.max_missing else _note
        yield finding(
            row, "missing_sessions", f"lacks {count} of {row['sessions']} sessions: {names}"
        )


def _against(
    row: Row,
    rivals: Sequence[Row],
    metric: str,
    limits: Limits,
    sessions: Sessions,
    accept: Callable[[Row], str],
) -> Iterator[Measure | Finding]:
    alike = [old for old in _scored(rivals) if not differences(old, row)]
    usable = [old for old in alike if old.get(metric) is not None]
    # A system that stops sending words is scored by DER, and its DER may well be fine.
    lost = [old for old in alike if row.get(old["headline"]) is None]
    if not rivals:
        yield _note(row, "first_score", "has no earlier score to compare with")
    elif not usable:
        last = (alike or rivals)[-1]
        if last["status"] != "ok":
            why = "could not score it"
        else:
            why = (
                f"has no {metric}"
                if alike
                else f"differs in {' and '.join(differences(last, row))}"
            )
        cause = f"has no comparable history: the run {last['run_id']} {why}; {accept(rivals[-1])}"
        yield _failure(row, "not_comparable", cause)
    else:
        if lost:
            cause = f"no longer has {lost[-1]['headline']}, its headline; {accept(lost[-1])}"
            yield _failure(row, "no_figure", cause)
        allowed = {metric: limits.max_increase, SPEAKERS: limits.max_speaker_increase}
        for name, limit in allowed.items():
            # A reference without speakers gives no speaker count error.
            having = [old for old in usable if None not in (old[name], row[name])]
            best = _best(having, row, name) if having else []
            tried = (_measure(row, old, name, limit, sessions) for old in best)
            if measures := list(filter(None, tried)):
                yield max(measures, key=lambda measure: measure.increase)
            elif name != SPEAKERS:
                cause = f"has no scored session in common with the run {usable[-1]['run_id']}"
                yield _failure(row, "not_comparable", cause)


def _best(rivals: Sequence[Row], row: Row, metric: str) -> list[Row]:
    """The best of the runs as complete as this one, and the best in spite of what it lacks."""
    floor, newest = row["missing_sessions"], rivals[::-1]
    whole = min(newest, key=lambda old: (max(old["missing_sessions"], floor), old[metric]))
    # A missing session costs nothing in WDER, so there a low rate may be a few sessions' luck.
    lowest = whole if metric == "wder" else min(newest, key=lambda old: old[metric])
    return [whole] if lowest is whole else [whole, lowest]


def _measure(row: Row, best: Row, metric: str, limit: float, sessions: Sessions) -> Measure | None:
    # An outage in either run must neither pose as a regression nor hide one.
    old, new = sessions(best, metric), sessions(row, metric)
    common = [id for id in new if id in old and not (old[id]["missing"] or new[id]["missing"])]
    before, after = (pool([side[id] for id in common]) for side in (old, new))
    if metric not in before or metric not in after:
        return None
    increase = after[metric] - before[metric]
    passed = increase <= limit + 1e-12  # Exactly the limit passes, whatever the rounding.
    errors, total = RATES[metric]
    shares = {id: new[id][errors] / after[total] - old[id][errors] / before[total] for id in common}
    worst = [] if passed else sorted(shares, key=lambda id: -shares[id])[:3]
    blame = [
        Blame(id, pool([old[id]]).get(metric), pool([new[id]]).get(metric), shares[id])
        for id in worst
        if shares[id] > 0
    ]
    return Measure(
        corpus=row["corpus"],
        system=row["system"],
        metric=metric,
        rate=after[metric],
        baseline_run=best["run_id"],
        baseline=before[metric],
        increase=increase,
        limit=limit,
        passed=passed,
        sessions=len(common),
        blame=blame,
        causes={
            cause: after[column] / after[total] - before[column] / before[total]
            for cause, column in causes_in([before, after], metric).items()
        },
    )


def _unchanged(row: Row, past: Sequence[Row]) -> Iterator[Finding]:
    first = None
    for old in reversed(past):
        if old["hypothesis_digest"] != row["hypothesis_digest"]:
            break
        first = old["run_id"]
    if first:
        yield _note(row, "unchanged", f"its hypothesis has not changed since the run {first}")


def _scored(rows: Sequence[Row]) -> list[Row]:
    return [row for row in rows if row["status"] == "ok"]


def _failure(row: Row, kind: str, cause: str) -> Finding:
    return Finding("failure", kind, row["corpus"], row["system"], cause)


def _note(row: Row, kind: str, cause: str) -> Finding:
    return Finding("note", kind, row["corpus"], row["system"], cause)
