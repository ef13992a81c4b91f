"""Scores and comparisons as plain rows, for JSON and CSV. Rates and gaps are fractions."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING

from whosaid.metrics import METRICS, RATES
from whosaid.model.terms import TERM_RATE
from whosaid.report.cautions import by_corpus
from whosaid.report.ranking import ranked
from whosaid.results import tags
from whosaid.results.pooling import official
from whosaid.results.schema import COUNTS, Row
from whosaid.results.tables import Results

if TYPE_CHECKING:  # The score of one system starts sooner without it.
    from whosaid.results.comparison import Comparison, Ranking

MOST_SLICES = 100
"""A slicing with more gets no columns, or a spreadsheet might not open the file."""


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
    rows, parts = [], _by_category_and_slice(results)
    for own, doubts in by_corpus(results):
        for rank, row in ranked(own):
            rates = [column for name in RATES for column in (official(name, row["protocol"]), name)]
            found = {"corpus": row["corpus"], "rank": rank}
            found |= {name: row[name] for name in ("system", "status", "headline")}
            found |= {name: row[name] for name in (*rates[2:], *rates[:2])}
            for ranking in tested:
                if ranking.corpus == row["corpus"]:
                    found |= _against_best(ranking, row)
            found |= {f"tag:{name}": value for name, value in tags.of(row).items()}
            found |= {name: row[name] for name in COUNTS}
            found |= parts.get((row["corpus"], row["system"]), {})
            rows.append((found, "; ".join(doubts[row["system"]]), row["signature"]))
    used = {name for found, *_ in rows for name, value in found.items() if value is not None}
    columns = dict.fromkeys(name for found, *_ in rows for name in found if name in used)
    return [
        {name: found.get(name) for name in columns} | {"cautions": doubt, "signature": signature}
        for found, doubt, signature in rows
    ]


def _by_category_and_slice(results: Results) -> dict[tuple[str, str], Row]:
    """Each score's rates, under titles such as `term_error_rate[drugs]` and `wer[accent=Irish]`."""
    found: dict[tuple[str, str], Row] = defaultdict(dict)
    headlines = {(r["corpus"], r["system"]): r["headline"] for r in results.each_row("corpora")}
    for row in results.each_row("terms"):
        if row["term"] is None:
            found[row["corpus"], row["system"]][f"{TERM_RATE}[{row['category']}]"] = row[TERM_RATE]
    sliced = [row for row in results.each_row("slices") if row["source"]]
    sizes = Counter(slicing for slicing, _ in {(row["slicing"], row["slice"]) for row in sliced})
    for row in sliced:
        key = row["corpus"], row["system"]
        # A slicing of speakers or of segments may lack the headline.
        names = [name for name in (headlines[key], *METRICS) if row.get(name) is not None]
        if names and sizes[row["slicing"]] <= MOST_SLICES:
            found[key][f"{names[0]}[{row['slicing']}={row['slice']}]"] = row[names[0]]
    return found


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
    tagged = dict.fromkeys(name for row in rows for name in row if name.startswith("tag:"))
    return [{name: row.get(name) for name in (*_COMPARED, *tagged)} for row in rows]


def _of_ranking(ranking: Ranking) -> Iterator[Row]:
    shared = vars(ranking)
    for one in ranking.systems:
        note = None if one.proved else "not proved, so the exact rate may be lower"
        own = vars(one) | {f"tag:{name}": value for name, value in one.tags.items()}
        yield shared | own | {"row": "system", "system": one.name, "note": note}
    for pair in ranking.pairs:
        yield shared | vars(pair) | {"row": "pair", "system": pair.a, "against": pair.b}
