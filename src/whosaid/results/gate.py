"""The regression gate: is a run worse than the nights that passed before it?

Nothing is stored of earlier verdicts. Each system's nights are judged again in order, anew from
each accepted change, so the answer depends only on the results and on the limits that are given.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from functools import cache

from whosaid.metrics import METRICS
from whosaid.model.problems import Problem, UsageError, some
from whosaid.results import acceptances
from whosaid.results.history import History, Key, rate_name
from whosaid.results.pooling import unproved
from whosaid.results.schema import Row
from whosaid.results.slice_changes import to_blame
from whosaid.results.term_history import TermTables
from whosaid.results.verdict import Finding, Limits, Measure, Verdict
from whosaid.results.watch import SPEAKERS, Watch, failure, note

__all__ = ["Finding", "Limits", "Measure", "Verdict", "check"]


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
    ids = ids[: ids.index(run_id) + 1]
    baseline = None if baseline is None else history.find(baseline)
    restarts, pinned = _accepted(history), history.runs[baseline] if baseline else {}
    accepted = {key: at for at, id in enumerate(ids) for key in restarts.get(id, ())}
    place = {id: at for at, id in enumerate(history.runs)}
    pinned = {k: row for k, row in pinned.items() if accepted.get(k, 0) <= place[row["run_id"]]}

    terms = TermTables(history)

    @cache
    def watch(key: Key) -> Watch:
        # A system that came after the pinned run must not go unwatched.
        return Watch(history, limits, metric, pinned.get(key), terms)

    past: dict[Key, list[Row]] = {}
    for id in ids[place[start] :]:
        for key in restarts.get(id, ()):
            past.pop(key, None)
            if key not in pinned:
                watch(key).restart()
        if id == run_id:
            break
        for key, row in history.runs[id].items():
            past.setdefault(key, []).append(row)
            if key not in pinned or place[id] > place[pinned[key]["run_id"]]:
                watch(key).follow(row)

    problems = cache(lambda: history.table("problems", run_id).to_pylist())
    current, run_at = history.runs[run_id], history.stamp(run_id)["run_at"]
    is_first = start == run_id and not baseline
    found: list[Measure | Finding] = [*_staleness(run_at, limits.max_age)]
    if is_first:
        cause = "this is the first run" + (f" since {start}" if since else "")
        found.append(Finding("note", "first_run", None, None, f"{cause}: nothing to compare with"))
    if baseline == run_id:
        found.append(Finding("note", "own_baseline", None, None, "this run is its own baseline"))
    for key, row in current.items():
        if row["status"] != "ok":
            found.append(failure(row, "failed", _why_failed(row, problems())))
            continue
        judged = list(watch(key).judge(row))
        found += [*_missing(history, row, limits), *judged]
        measures = [one for one in judged if isinstance(one, Measure)]
        found += _not_proved(row, measures, [pinned[key]] if key in pinned else watch(key).passed)
        if accepted.get(key) == place[run_id]:
            found.append(note(row, "accepted", "the change in this run was accepted"))
        elif not (is_first or watch(key).passed or key in pinned):
            found.append(note(row, "first_score", "has no earlier score to compare with"))
        found += _unchanged(row, past.get(key, []))
    expected = {key: rows[-1] for key, rows in past.items() if not baseline or key in accepted}
    for key, row in (expected | pinned).items():
        if key not in current:
            # --since forgets every system's history, so it must go no further than it has to.
            after = (
                f"--baseline {run_id}" if baseline else f"--since {ids[place[row['run_id']] + 1]}"
            )
            cause = f"was in the run {row['run_id']} but is not in this one"
            found.append(
                failure(row, "vanished", f"{cause}; if that is meant, accept it or give {after}")
            )
    return _verdict(history, run_id, found)


def _accepted(history: History) -> dict[str, set[Key]]:
    """For each run, the scores whose change in it was accepted."""
    found: dict[str, set[Key]] = {}
    for one in acceptances.read(history.url):
        found.setdefault(one.run_id, set()).add((one.corpus, one.system))
    return found


def _verdict(history: History, run_id: str, found: Sequence[Measure | Finding]) -> Verdict:
    measures = [_with_slices(history, run_id, one) for one in found if isinstance(one, Measure)]
    findings = [one for one in found if isinstance(one, Finding)]
    passed = all(m.passed for m in measures) and all(f.severity == "note" for f in findings)
    named = {id for m in measures for id in (m.baseline_run, m.last_passed_run, m.first_failed_run)}
    tags = history.tags([id for id in history.runs if id in named or id == run_id])
    return Verdict(passed, run_id, history.stamp(run_id)["run_at"], measures, findings, tags)


def _with_slices(history: History, run_id: str, measure: Measure) -> Measure:
    if measure.passed or measure.category is not None:
        return measure
    key = measure.corpus, measure.system
    old, new = (history.runs[id][key] for id in (measure.last_passed_run, run_id))
    return replace(measure, slices=to_blame(history, old, new, measure.metric))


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


def _missing(history: History, row: Row, limits: Limits) -> Iterator[Finding]:
    if count := row["missing_sessions"]:
        sessions = history.sessions_of(row, SPEAKERS)
        names = some(id for id, session in sessions.items() if session["missing"])
        finding = failure if count > limits.max_missing else note
        yield finding(
            row, "missing_sessions", f"lacks {count} of {row['sessions']} sessions: {names}"
        )


def _not_proved(row: Row, measures: Sequence[Measure], before: Sequence[Row]) -> Iterator[Finding]:
    for name in (measure.metric for measure in measures):
        if name in unproved(row):
            which = "is"
        elif any(name in unproved(old) for old in before):
            which = "of an earlier run is"
        else:
            continue
        cause = f"{METRICS[name].title} {which} not proved, so the exact rate may be lower"
        yield note(row, "not_proved", cause)


def _unchanged(row: Row, past: Sequence[Row]) -> Iterator[Finding]:
    first = None
    for old in reversed(past):
        if old["status"] != "ok":
            continue
        if old["hypothesis_digest"] != row["hypothesis_digest"]:
            break
        first = old["run_id"]
    if first:
        yield note(row, "unchanged", f"the hypothesis has not changed since the run {first}")
