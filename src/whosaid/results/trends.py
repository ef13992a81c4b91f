"""Each system's figure over the runs, and what has changed since its last score."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from whosaid.model.terms import TERM_RATE
from whosaid.results import changes
from whosaid.results.changes import Change
from whosaid.results.history import History, differences, other_settings
from whosaid.results.pooling import pool
from whosaid.results.schema import Row

MOST_POINTS = 50_000
"""Over all trends. A longer history is taken from its newest runs."""


class Point(NamedTuple):
    score: Row
    rate: float
    """On the sessions that are unchanged along its stretch of comparable scores."""
    sessions: int
    differs: str
    """What keeps it from being compared with the point before, if anything."""


class Line(NamedTuple):
    score: Row
    """The latest run's, which may have failed."""
    points: list[Point]
    last: Row | None
    """Its last score before that."""
    change: Change | None
    """None unless the two can be compared."""


class Trend(NamedTuple):
    corpus: str
    metric: str
    lines: list[Line]
    """The best first."""
    runs: list[str]


def trends(history: History) -> list[Trend]:
    if len(history.runs) < 2:
        return []
    latest = history.runs[history.find("latest")]
    ids = list(history.runs)[-max(2, MOST_POINTS // len(latest)) :]
    panels: dict[tuple[str, str], list[Line]] = {}
    for key, score in latest.items():
        scores = [history.runs[id][key] for id in ids if key in history.runs[id]]
        # A system that failed, or lost its speakers, keeps its line under the metric that it had.
        headlines = [row["headline"] for row in scores if row["headline"]]
        terms = [TERM_RATE] * (score[TERM_RATE] is not None)
        for metric in dict.fromkeys([*reversed(headlines), *terms]):
            panels.setdefault((key[0], metric), []).append(_line(history, score, scores, metric))

    found = []
    for (corpus, metric), lines in panels.items():
        lines.sort(key=lambda line: (line.score[metric] is None, line.score[metric]))
        used = {point.score["run_id"] for line in lines for point in line.points}
        first = next((at for at, id in enumerate(ids) if id in used), len(ids))
        found.append(Trend(corpus, metric, lines, ids[first:]))
    return found


def _line(history: History, score: Row, scores: Sequence[Row], metric: str) -> Line:
    scores = [row for row in scores if row[metric] is not None]
    last = next((row for row in reversed(scores) if row is not score), None)
    change = None
    if last and score[metric] is not None and not other_settings(last, score, metric):
        change = changes.change(history, [last], score, metric, by_cause=True)
    points = [
        point
        for stretch, kept, differs in reversed(list(_stretches(history, scores, metric)))
        for row in stretch
        if (point := _point(history, row, metric, kept, differs * (row is stretch[0])))
    ]
    return Line(score, points, last, change)


def _stretches(
    history: History, scores: Sequence[Row], metric: str
) -> Iterator[tuple[list[Row], set[str] | None, str]]:
    """Scores that can be compared, newest stretch first, with their unchanged sessions (None for
    all) and what parts them from the scores before."""
    stretch, kept = list(scores[-1:]), None
    for new, old in pairwise(reversed(scores)):
        shared = kept
        if old["reference_digest"] != new["reference_digest"]:
            same = history.digests(old).items() & history.digests(new).items()
            shared = {id for id, _ in same if kept is None or id in kept}
        if shared == set() or other_settings(old, new, metric):
            yield stretch[::-1], kept, " and ".join(differences(old, new, metric))
            stretch, shared = [], None
        stretch.append(old)
        kept = shared
    if stretch:
        yield stretch[::-1], kept, ""


def _point(
    history: History, score: Row, metric: str, kept: set[str] | None, differs: str
) -> Point | None:
    if kept is None or len(kept) == score["sessions"]:
        return Point(score, score[metric], score["sessions"], differs)
    rows = history.sessions_of(score, metric)
    rate = pool([rows[id] for id in kept]).get(metric)
    return None if rate is None else Point(score, rate, len(kept), differs)
