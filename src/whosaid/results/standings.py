"""Who is best in the latest run, and how sure that is."""

from typing import Literal, NamedTuple

from whosaid.results.comparison import Comparison, Ranking, Unranked, compare
from whosaid.results.history import History


class Lead(NamedTuple):
    best: list[str]
    """Several if they tie."""
    verdict: Literal["none", "too few", "unclear", "real"]
    """There is none to give without a rival, or with a tie."""
    close: list[str]
    """The systems that cannot be told from the best."""


class Standings(NamedTuple):
    ranking: Ranking
    lead: Lead
    unranked: list[Unranked]
    has_outage: bool
    common: "Standings | None"
    """After an outage, the same on the sessions that every system has, if there are any."""


def standings(history: History, comparison: Comparison) -> list[Standings]:
    """Of one run's comparison: the mean across corpora first, then each corpus."""
    found = [_of(ranking, comparison) for ranking in comparison.rankings]
    found.sort(key=lambda one: one.ranking.corpus is not None)
    if not any(one.has_outage for one in found):
        return found
    # Missing sessions must not read as poor accuracy, nor make a rival's lead look real.
    again = compare(history, runs=comparison.runs, common_sessions=True)
    common = {(one.corpus, one.metric): _of(one, again) for one in again.rankings}
    return [
        one._replace(common=common.get((one.ranking.corpus, one.ranking.metric)))
        if one.has_outage
        else one
        for one in found
    ]


def lead_of(ranking: Ranking) -> Lead:
    best = [one.name for one in ranking.systems if one.rank == 1]
    own = [pair for pair in ranking.pairs if pair.a == best[0]]
    close = [pair.b for pair in own if pair.verdict != "better"]
    if not own or best[1:]:
        return Lead(best, "none", close)
    if own[0].verdict == "too few":
        return Lead(best, "too few", close)
    return Lead(best, "unclear" if close else "real", close)


def _of(ranking: Ranking, comparison: Comparison) -> Standings:
    unranked = [one for one in comparison.unranked if one.corpus == ranking.corpus]
    has_outage = any(one.missing_sessions for one in ranking.systems)
    return Standings(ranking, lead_of(ranking), unranked, has_outage, None)
