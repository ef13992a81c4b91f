"""Scores and comparisons as plain rows, for JSON and CSV. Rates and gaps are fractions."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict

from whosaid.metrics import RATES
from whosaid.report.ranking import by_corpus, ranked
from whosaid.results.comparison import Comparison, Ranking
from whosaid.results.pooling import official
from whosaid.results.schema import COUNTS, Row
from whosaid.results.tables import Results


def with_tests(rows: Sequence[Row], tested: Sequence[Ranking]) -> list[Row]:
    """Rows of `corpora`, each with its intervals and the pairs in which it is ranked higher."""
    return [row | _tests(row, tested) for row in rows] if tested else list(rows)


def _tests(row: Row, tested: Sequence[Ranking]) -> Row:
    own = [
        (ranking, one)
        for ranking in tested
        for one in ranking.systems
        if (ranking.corpus, one.name) == (row["corpus"], row["system"])
    ]
    return {
        "rank": own[0][1].rank if own else None,
        "resampled": own[0][0].resampled if own else None,
        "units": own[0][0].units if own else None,
        "intervals": {ranking.metric: {"low": one.low, "high": one.high} for ranking, one in own},
        "pairs": [
            {"metric": ranking.metric} | asdict(pair)
            for ranking, one in own
            for pair in ranking.pairs
            if pair.a == one.name
        ],
    }


def of_scores(results: Results, tested: Sequence[Ranking]) -> list[Row]:
    """A row for each corpus and system, best first, without the figures that none of them has."""
    rows = []
    for own, doubts in by_corpus(results):
        for rank, row in ranked(own):
            rates = [column for name in RATES for column in (official(name, row["protocol"]), name)]
            found = {"corpus": row["corpus"], "rank": rank}
            found |= {name: row[name] for name in ("system", "status", "headline")}
            found |= {name: row[name] for name in (*rates[2:], *rates[:2])}
            for ranking in tested:
                if ranking.corpus == row["corpus"]:
                    found |= _against_best(ranking, row)
            found |= {name: row[name] for name in COUNTS}
            rows.append((found, "; ".join(doubts[row["system"]]), row["signature"]))
    used = {name for found, *_ in rows for name, value in found.items() if value is not None}
    columns = dict.fromkeys(name for found, *_ in rows for name in found if name in used)
    return [
        {name: found.get(name) for name in columns} | {"cautions": doubt, "signature": signature}
        for found, doubt, signature in rows
    ]


def _against_best(ranking: Ranking, row: Row) -> Row:
    """A system's interval, and what the test says of it beside the best system."""
    one = next((one for one in ranking.systems if one.name == row["system"]), None)
    best = ranking.systems[0].name
    pair = next((p for p in ranking.pairs if (p.a, p.b) == (best, row["system"])), None)
    found = {
        "low": one and one.low,
        "high": one and one.high,
        "behind_best": pair and abs(pair.difference),
        "p_corrected": pair and pair.p_corrected,
        "verdict": pair and {"better": "worse"}.get(pair.verdict, pair.verdict),
        "more_sessions": pair and pair.more_sessions,
    }
    column = official(ranking.metric, row["protocol"])
    return {f"{column}_{name}": value for name, value in found.items()}


_COMPARED = (
    *("row", "corpus", "metric", "rank", "system", "rate", "against", "difference", "low", "high"),
    *("p", "p_corrected", "verdict", "more_sessions", "sessions", "missing_sessions"),
    *("resampled", "units", "session_mean", "note", "run_id", "signature"),
)


def of_comparison(comparison: Comparison) -> list[Row]:
    """A row for each system of each ranking, then one for each pair. The mean has no corpus."""
    rows = [row for ranking in comparison.rankings for row in _of_ranking(ranking)]
    rows += [
        {"row": "unranked", "corpus": one.corpus, "system": one.name, "note": one.cause}
        for one in comparison.unranked
    ]
    return [{name: row.get(name) for name in _COMPARED} for row in rows]


def _of_ranking(ranking: Ranking) -> Iterator[Row]:
    shared = vars(ranking)
    for one in ranking.systems:
        note = None if one.proved else "not proved, so the exact rate may be lower"
        yield shared | vars(one) | {"row": "system", "system": one.name, "note": note}
    for pair in ranking.pairs:
        yield shared | vars(pair) | {"row": "pair", "system": pair.a, "against": pair.b}
