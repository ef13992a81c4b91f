"""What changed: the trends as charts and tables."""

from collections.abc import Iterator, Mapping
from itertools import pairwise
from typing import NamedTuple

from whosaid.report.dashboard import chart
from whosaid.report.figures import by_cause, count, figure, run_name
from whosaid.report.table import Table
from whosaid.results.history import History
from whosaid.results.trends import Line, Point, Trend
from whosaid.results.verdict import Verdict

COLOURS = 6
"""As many as the style sheet has."""
MOST_LINES = 16
"""With more, their numbers would not fit beside the chart."""


class Entry(NamedTuple):
    system: str
    colour: int
    """A system has the same one on every corpus."""
    before: float | None
    now: float | None
    increase: float | None
    fails: bool
    notes: list[str]


class Panel(NamedTuple):
    trend: Trend
    entries: list[Entry]
    chart: chart.Chart | None
    notes: list[str]
    points: Table


def panels(history: History, trends: list[Trend], verdict: Verdict) -> list[Panel]:
    tags = history.tags(list(dict.fromkeys(id for trend in trends for id in trend.runs)))
    names = {id: run_name(id, own) for id, own in tags.items()}
    systems, failing = sorted({name for _, name in history.runs[verdict.run_id]}), verdict.failing

    def entry(line: Line, metric: str) -> Entry:
        corpus, system = line.score["corpus"], line.score["system"]
        figures: tuple[float | None, float | None, float | None] = None, line.score[metric], None
        if line.change:
            figures = line.change.before, line.change.after, line.change.increase
        elif line.last and line.score[metric] is None:
            figures = line.last[metric], None, None
        colour, notes = systems.index(system) % COLOURS, list(_notes(line, metric, names))
        return Entry(system, colour, *figures, (corpus, system) in failing, notes)

    return [
        Panel(
            trend,
            [entry(line, trend.metric) for line in trend.lines],
            _chart(history, trend, names),
            list(_about(trend, names)),
            _points(history, trend, names),
        )
        for trend in trends
    ]


def _notes(line: Line, metric: str, names: Mapping[str, str]) -> Iterator[str]:
    score, last, change = line.score, line.last, line.change
    if score[metric] is None:
        yield "no score in this run"
    elif last is None:
        yield "first score"
    elif change is None:
        yield "not comparable with its last score"
    else:
        if last["hypothesis_digest"] == score["hypothesis_digest"]:
            yield "same hypothesis"
        elif any(change.causes.values()):
            yield by_cause(metric, change.causes)
        if change.sessions != score["sessions"]:
            yield f"on the {count(change.sessions, 'unchanged session')} that both runs have"
    if last:
        yield f"before: {names[last['run_id']]}"


def _about(trend: Trend, names: Mapping[str, str]) -> Iterator[str]:
    points = [point for line in trend.lines for point in line.points]
    breaks = {one.score["run_id"]: one for one in points if one.differs}
    for id in [id for id in trend.runs if id in breaks][-5:]:
        when = f"{breaks[id].score['run_at']:%Y-%m-%d %H:%M}"
        yield f"Changed on {when}, in the run {names[id]}: {breaks[id].differs}."
    if fewer := [one.sessions for one in points if one.sessions < one.score["sessions"]]:
        kept = count(min(fewer), "session")
        yield f"The reference has changed, so lines are drawn on the {kept} that did not."
    if len(trend.lines) > MOST_LINES:
        yield f"The chart shows the best {MOST_LINES} systems."


def _chart(history: History, trend: Trend, names: Mapping[str, str]) -> chart.Chart | None:
    place = {id: at for at, id in enumerate(trend.runs)}

    def drawn(old: Point | None, point: Point) -> chart.Point:
        id, system = point.score["run_id"], point.score["system"]
        joined = bool(old and place[old.score["run_id"]] == place[id] - 1 and not point.differs)
        label = f"{system}: {figure(trend.metric, point.rate)} in the run {names[id]}"
        incomplete = bool(point.score["missing_sessions"])
        return chart.Point(place[id], 100 * point.rate, joined, incomplete, label)

    if len(trend.runs) < 2:
        return None
    shown = [line.points for line in trend.lines[:MOST_LINES]]
    lines = [[drawn(old, new) for old, new in pairwise([None, *own]) if new] for own in shown]
    breaks = {place[one.score["run_id"]] for own in shown for one in own if one.differs}
    runs = [(history.stamp(id)["run_at"], names[id]) for id in trend.runs]
    return chart.lay_out(lines, runs, sorted(breaks))


def _points(history: History, trend: Trend, names: Mapping[str, str]) -> Table:
    rates = [{one.score["run_id"]: one.rate for one in line.points} for line in trend.lines]
    rows = [
        [
            names[id],
            f"{history.stamp(id)['run_at']:%Y-%m-%d %H:%M:%S}",
            *(figure(trend.metric, own.get(id)) for own in rates),
        ]
        for id in reversed(trend.runs)
    ]
    systems = [line.score["system"] for line in trend.lines]
    return Table("The newest first", ["run", "started, UTC", *systems], rows)
