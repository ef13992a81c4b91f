"""Who is best: each ranking as bars with intervals, and what can be said of each gap."""

from collections.abc import Sequence
from itertools import zip_longest
from typing import NamedTuple

from whosaid.report.figures import figure, title
from whosaid.report.ranking import cautions
from whosaid.results.comparison import Comparison, Pair, Ranking, Standing, Unranked, compare
from whosaid.results.history import History
from whosaid.results.schema import Row


class Line(NamedTuple):
    standing: Standing
    lead: Pair | None
    """Its gap to the next system."""
    cautions: list[str]


class Board(NamedTuple):
    ranking: Ranking
    lines: list[Line]
    unranked: list[Unranked]
    top: float
    """The rate at the right edge of the bars."""
    summary: str
    common: Ranking | None = None
    """The ranking on the sessions that every system has, if some are missing."""


def boards(history: History, comparison: Comparison) -> list[Board]:
    """The mean across corpora first, then each corpus."""
    rankings = sorted(comparison.rankings, key=lambda ranking: ranking.corpus is not None)
    scores = list(history.runs[comparison.runs[0]].values())
    found = [_board(ranking, comparison.unranked, scores) for ranking in rankings]
    if not any(row["missing_sessions"] for row in scores):
        return found
    rankings = compare(history, runs=comparison.runs, common_sessions=True).rankings
    common = {(ranking.corpus, ranking.metric): ranking for ranking in rankings}
    return [
        _with_common(one, common.get((one.ranking.corpus, one.ranking.metric))) for one in found
    ]


def _with_common(board: Board, common: Ranking | None) -> Board:
    """Missing sessions must not read as poor accuracy, nor make a rival's lead look real."""
    if not any(one.missing_sessions for one in board.ranking.systems):
        return board
    summary = f"{_best(board.ranking)} Missing sessions count as errors."
    if common and common.pairs:
        summary += f" On the sessions that every system has, {_summary(common)}"
    return board._replace(summary=summary, common=common)


def _board(ranking: Ranking, unranked: Sequence[Unranked], scores: Sequence[Row]) -> Board:
    pairs = {(pair.a, pair.b): pair for pair in ranking.pairs}
    lines = []
    for one, following in zip_longest(ranking.systems, ranking.systems[1:]):
        own = [r for r in scores if r["system"] == one.system and r["corpus"] in ranking.corpora]
        found = [
            caution if ranking.corpus else f"{row['corpus']}: {caution}"
            for row in own
            for caution in cautions(row)
        ]
        lines.append(Line(one, pairs[one.name, following.name] if following else None, found))
    worst = ranking.systems[-1].rate
    # One very wide interval must not flatten every bar.
    top = min(max(one.high or one.rate for one in ranking.systems), 1.6 * worst) or 1.0
    apart = [one for one in unranked if one.corpus == ranking.corpus]
    return Board(ranking, lines, apart, top, _summary(ranking))


def _best(ranking: Ranking) -> str:
    *tied, best = [one.name for one in ranking.systems if one.rank == 1]
    place = f"on {ranking.corpus}" if ranking.corpus else "overall"
    name, rate = title(ranking.metric), figure(ranking.metric, ranking.systems[0].rate)
    if not ranking.pairs:
        return f"{best} has a {name} of {rate} {place}."
    who = f"{', '.join(tied)} and {best} share" if tied else f"{best} has"
    return f"{who} the lowest {name} {place}, {rate}."


def _summary(ranking: Ranking) -> str:
    own = [pair for pair in ranking.pairs if pair.a == ranking.systems[0].name]
    if not all(pair.difference for pair in own) or not own:
        return _best(ranking)
    if own[0].verdict == "too few":
        verdict = "There is too little data to say whether that lead is real."
    elif close := [pair.b for pair in own if pair.verdict == "unclear"]:
        verdict = f"Its lead over {', '.join(close)} could be chance."
    else:
        verdict = f"Its lead over {own[0].b if len(own) == 1 else 'every other system'} is real."
    return f"{_best(ranking)} {verdict}"
