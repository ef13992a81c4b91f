"""`whosaid.evaluate`: several systems on a corpus, with every table."""

import warnings
from collections.abc import Iterable, Mapping
from typing import Unpack

from whosaid.api.options import OPTIONS, Options, plan, tagged, with_keywords
from whosaid.model.problems import InputError, Problem
from whosaid.report.ranking import rankings
from whosaid.report.terminal import summarize
from whosaid.results import tables
from whosaid.results.run import Run
from whosaid.results.schema import Row
from whosaid.results.tags import Tags
from whosaid.scoring import flow, tabulating
from whosaid.scoring.aggregating import Totals
from whosaid.scoring.counting import Pair
from whosaid.settings import Settings


class Results(tables.Results):
    """The result tables, which display as the ranking.

    Each attribute is a `pyarrow.Table`; `rows` gives plain dicts.
    """

    def __repr__(self) -> str:
        return "\n\n".join(table.as_text() for table in rankings(self))

    def _repr_html_(self) -> str:
        return "\n".join(table.as_html() for table in rankings(self))


@with_keywords(OPTIONS)
def evaluate(
    reference: object,
    hypotheses: object,
    *,
    tags: Mapping[str, Tags] | None = None,
    **options: Unpack[Options],
) -> Results:
    """Score systems against a reference.

    `hypotheses` maps each system's name to its transcript; it may also be one path or a list of
    paths. The keywords are the settings and input options. A reference that cannot be read
    raises `WhosaidError`; a system that cannot has the status "failed", and a warning says why.
    `tags` gives facts of each system under its name, to be shown beside its score.

    >>> results = evaluate({"A": "did it ship"}, {"alpha": {"1": "did it"}}, normalizer="none")
    >>> results.corpora.select(["system", "cp_errors", "ref_words"]).to_pylist()
    [{'system': 'alpha', 'cp_errors': 1, 'ref_words': 3}]
    """
    corpus, settings = plan(reference, hypotheses, options)
    corpus = corpus if tags is None else tagged(corpus, tags)
    results = results_of(flow.paired(flow.gathered(corpus, settings), settings), settings)
    warn(results.rows("problems"))
    return results


def results_of(pairs: Iterable[Pair], settings: Settings) -> Results:
    run = Run.start()
    return tabulated(flow.totalled(pairs, settings), settings, run)


def tabulated(totals: Iterable[Totals], settings: Settings, run: Run) -> Results:
    """One corpus's tables. An error in its reference is raised."""
    results = Results.of(run.stamped(tabulating.blocks(totals, settings), settings))
    raise_first_error(row for row in results.each_row("problems") if row["system"] is None)
    return results


def raise_first_error(problems: Iterable[Row]) -> None:
    for row in problems:
        if row["severity"] == "error":
            raise InputError(row["cause"], row["file"], row["line"])


def warn(problems: Iterable[Problem | Row]) -> None:
    """Pass problems on as Python warnings to whoever called the library."""
    for line in summarize(problems):
        if not line.startswith("note: "):
            warnings.warn(line.removeprefix("warning: "), stacklevel=3)
