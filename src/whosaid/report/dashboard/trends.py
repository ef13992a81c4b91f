"""What changed since each system's last score, and its line over the runs."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from whosaid.report.dashboard.chart import Chart, Point, lay_out
from whosaid.report.figures import change, count
from whosaid.results.comparison import Pair, compare
from whosaid.results.gate import Limits
from whosaid.results.history import History, differences
from whosaid.results.schema import Row

MOST_POINTS = 50_000
"""Over all charts. A longer history is drawn from its newest runs."""
COLOURS = 6
"""As many as the style sheet has."""

_VERDICTS = {"better": "really better", "worse": "really worse", "unclear": "could be chance"}


class Change(NamedTuple):
    system: str
    rate: float | None
    previous: float | None
    """None unless the last score is comparable."""
    notes: list[str]
    verdict: str = ""


class Trend(NamedTuple):
    corpus: str
    metric: str
    changes: list[Change]
    colours: list[int]
    """Of the changes' lines. A system has the same one on every corpus."""
    chart: Chart | None
    runs: int
    breaks: list[tuple[Row, str]]
    """The first score after each break, and what differs."""


def trends(history: History, run_id: str) -> list[Trend]:
    if len(history.runs) < 2:
        return []
    latest = history.runs[run_id]
    ids = list(history.runs)[-max(2, MOST_POINTS // len(latest)) :]
    tested = {
        (ranking.corpus, pair.a, pair.b): pair
        for ranking in compare(history, runs=ids[-2:]).rankings
        for pair in ranking.pairs
    }
    panels: dict[tuple[str, str], list[Row]] = {}
    for key, row in latest.items():
        # A system that failed tonight keeps its line, under the metric that it last had.
        past = (history.runs[id].get(key, {}).get("headline") for id in reversed(ids))
        if metric := next(filter(None, past), None):
            panels.setdefault((row["corpus"], metric), []).append(row)

    found = []
    for (corpus, metric), rows in panels.items():
        rows.sort(key=lambda row: (row[metric] is None, row[metric]))
        lines = [_scores(history, ids, row, metric) for row in rows]
        tests = [
            tested.get((corpus, f"{row['system']}@{run_id}", f"{row['system']}@{ids[-2]}"))
            for row in rows
        ]
        changes = [_change(*own, metric, ids[-2]) for own in zip(rows, lines, tests, strict=True)]
        found.append(_trend(history, ids, corpus, metric, changes, lines))
    return found


def _scores(history: History, ids: Sequence[str], row: Row, metric: str) -> list[Row]:
    rows = (history.runs[id].get((row["corpus"], row["system"])) for id in ids)
    return [one for one in rows if one and one[metric] is not None]


def _change(row: Row, line: Sequence[Row], test: Pair | None, metric: str, before: str) -> Change:
    last = next((one for one in reversed(line) if one is not row), None)
    if row[metric] is None:
        return Change(row["system"], None, last[metric] if last else None, ["no score in this run"])
    if last is None:
        return Change(row["system"], row[metric], None, ["first score"])
    if differences(last, row, metric):
        return Change(row["system"], row[metric], None, ["not comparable with its last score"])
    notes = [] if last["run_id"] == before else [f"against {last['run_at']:%Y-%m-%d}"]
    verdict = ""
    if last["hypothesis_digest"] == row["hypothesis_digest"]:
        notes.append("same hypothesis")
    elif last["missing_sessions"] or row["missing_sessions"]:
        now = count(row["missing_sessions"], "session")
        notes.append(f"{now} missing now, {last['missing_sessions']} before")
    elif test and test.verdict in _VERDICTS:
        verdict = test.verdict
        notes.append(_VERDICTS[verdict])
    # The last score alone would hide a slow drift, or a regression of some runs ago.
    alike = [
        one
        for one in reversed(line)
        if not (one["missing_sessions"] or differences(one, row, metric))
    ]
    best = min(alike, key=lambda one: one[metric], default=last)
    rise = row[metric] - best[metric]
    if best is not last and not row["missing_sessions"] and rise > Limits.max_increase + 1e-12:
        notes.append(f"{change(metric, rise)} since its best, on {best['run_at']:%Y-%m-%d}")
    return Change(row["system"], row[metric], last[metric], notes, verdict)


def _trend(
    history: History,
    ids: Sequence[str],
    corpus: str,
    metric: str,
    changes: list[Change],
    lines: Sequence[Sequence[Row]],
) -> Trend:
    used = {row["run_id"] for line in lines for row in line}
    shown = ids[next((at for at, id in enumerate(ids) if id in used), len(ids)) :]
    place = {id: at for at, id in enumerate(shown)}
    breaks = {
        place[new["run_id"]]: (new, " and ".join(found))
        for line in lines
        for old, new in pairwise(line)
        if (found := differences(old, new, metric))
    }

    def points(line: Sequence[Row]) -> Iterator[Point]:
        for old, row in pairwise([None, *line]):
            assert row is not None
            at = place[row["run_id"]]
            joined = old and place[old["run_id"]] == at - 1 and not differences(old, row, metric)
            yield Point(at, 100 * row[metric], bool(joined), bool(row["missing_sessions"]))

    times = [history.stamp(id)["run_at"] for id in shown]
    systems = sorted({system for _, system in history.runs[ids[-1]]})
    colours = [systems.index(one.system) % COLOURS for one in changes]
    drawn = [list(points(line)) for line in lines]
    chart = lay_out(drawn, times, breaks) if len(shown) > 1 else None
    broken = [breaks[at] for at in sorted(breaks)]
    return Trend(corpus, metric, changes, colours, chart, len(shown), broken)
