"""Who is best: each ranking as bars with intervals, and what can be said of each gap."""

from collections.abc import Sequence
from itertools import zip_longest
from typing import NamedTuple

from whosaid.model.problems import some
from whosaid.report.cautions import Problems, cautions, with_best_labels
from whosaid.report.figures import figure, title
from whosaid.report.tags import listed
from whosaid.results.comparison import Pair, Ranking, Standing, Unranked
from whosaid.results.schema import Row
from whosaid.results.standings import Standings


class Line(NamedTuple):
    standing: Standing
    gap: Pair | None
    """To the next system or, among many, to the best."""
    has_outage: bool
    """Whether one of those two lacks sessions."""
    cautions: list[str]
    best_labels: list[str]
    tags: str


class Board(NamedTuple):
    ranking: Ranking
    lines: list[Line]
    unranked: list[Unranked]
    top: float
    """The rate at the right edge of the bars."""
    summary: str
    common: Ranking | None


def board(standings: Standings, scores: Sequence[Row], problems: Problems) -> Board:
    ranking = standings.ranking
    pairs = {(pair.a, pair.b): pair for pair in ranking.pairs}
    lines = []
    for one, following in zip_longest(ranking.systems, ranking.systems[1:]):
        own = [r for r in scores if r["system"] == one.system and r["corpus"] in ranking.corpora]
        found = [
            caution if ranking.corpus else f"{row['corpus']}: {caution}"
            for row in own
            for caution in cautions(row, problems)
        ]
        a, b = (one, following or one) if ranking.like_best is None else (ranking.systems[0], one)
        has_outage = bool(a.missing_sessions or b.missing_sessions)
        best = [line for row in own if ranking.corpus for line in with_best_labels(row)]
        lines.append(
            Line(one, pairs.get((a.name, b.name)), has_outage, found, best, listed(one.tags))
        )
    worst = ranking.systems[-1].rate
    # One very wide interval must not flatten every bar.
    top = min(max(one.high or one.rate for one in ranking.systems), 1.6 * worst) or 1.0
    common = standings.common.ranking if standings.common else None
    return Board(ranking, lines, standings.unranked, top, _summary(standings, scores), common)


def _summary(standings: Standings, scores: Sequence[Row]) -> str:
    failed = dict.fromkeys(
        row["system"]
        for row in scores
        if row["status"] != "ok" and row["corpus"] in standings.ranking.corpora
    )
    opening = f"{some(failed, 10)} failed. Of the rest, " if failed else ""
    if not standings.has_outage:
        return opening + _best(standings) + _lead(standings)
    summary = f"{opening}{_best(standings)} Missing sessions count as errors."
    if (common := standings.common) and common.ranking.pairs:
        summary += f" On the sessions that every system has, {_best(common)}{_lead(common)}"
    return summary


def _best(standings: Standings) -> str:
    ranking, (*tied, best) = standings.ranking, standings.lead.best
    place = f"on {ranking.corpus}" if ranking.corpus else "overall"
    name, rate = title(ranking.metric), figure(ranking.metric, ranking.systems[0].rate)
    if not ranking.pairs:
        return f"{best} has a {name} of {rate} {place}."
    who = f"{', '.join(tied)} and {best} share" if tied else f"{best} has"
    return f"{who} the lowest {name} {place}, {rate}."


def _lead(standings: Standings) -> str:
    _, *others = (one.name for one in standings.ranking.systems)
    everyone = "every other ranked system" if standings.unranked else "every other system"
    return {
        "none": "",
        "too few": " There is too little data to say whether that lead is real.",
        "unclear": f" Its lead over {some(standings.lead.close, 10)} could be chance.",
        "real": f" Its lead over {others[0] if len(others) == 1 else everyone} is real.",
    }[standings.lead.verdict]
