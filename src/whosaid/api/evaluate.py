"""`whosaid.evaluate`: several systems on a corpus, with every table."""

import warnings
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Unpack

from whosaid.api.options import OPTIONS, Options, plan, tagged, with_keywords
from whosaid.model.problems import InputError, Problem
from whosaid.report import records
from whosaid.report.ranking import rankings
from whosaid.report.spreadsheet import as_csv
from whosaid.report.table import as_markdown
from whosaid.report.terminal import summarize
from whosaid.results import tables
from whosaid.results.run import Run
from whosaid.results.schema import Row
from whosaid.results.tags import Tags
from whosaid.scoring import flow, tabulating
from whosaid.scoring.aggregating import Totals
from whosaid.scoring.counting import Pair
from whosaid.settings import Settings

if TYPE_CHECKING:  # The score of one system starts sooner without it.
    from whosaid.results.comparison import Comparison, Ranking


class Results(tables.Results):
    """The result tables, which display as the ranking.

    Each attribute is a `pyarrow.Table`; `rows` gives plain dicts.
    """

    def __repr__(self) -> str:
        return "\n\n".join(table.as_text() for table in rankings(self, self.tested))

    def _repr_html_(self) -> str:
        return "\n".join(table.as_html() for table in rankings(self, self.tested))

    def as_markdown(self) -> str:
        return as_markdown(rankings(self, self.tested))

    def as_csv(self) -> str:
        """A row for each corpus and system, best first."""
        return as_csv(records.of_scores(self, self.tested))

    def compare(
        self, *, metric: str | None = None, by_session: bool = False, seed: int = 0
    ) -> "Comparison":
        """What `whosaid.compare` would give if these results were stored."""
        from whosaid.results.comparison import compare_entries
        from whosaid.results.entries import in_memory
        from whosaid.results.history import rate_name

        runs = self.rows("runs")
        ids, protocol = [run["run_id"] for run in runs], runs[0]["protocol"]
        metric = metric and rate_name(metric)
        return compare_entries(in_memory(self), ids, protocol, metric, by_session, False, seed)

    @cached_property
    def tested(self) -> "list[Ranking]":
        """The rankings of `compare`, if there are several systems to compare."""
        systems = {row["system"] for row in self.each_row("corpora") if row["status"] == "ok"}
        return self.compare().rankings if len(systems) > 1 else []


@with_keywords(OPTIONS)
def evaluate(
    reference: object,
    hypotheses: object,
    *,
    common_sessions: bool = False,
    tags: Mapping[str, Tags] | None = None,
    **options: Unpack[Options],
) -> Results:
    """Score systems against a reference.

    `hypotheses` maps each system's name to its transcript; it may also be one path or a list of
    paths. The keywords are the settings and input options. A reference that cannot be read
    raises `WhosaidError`; a system that cannot has the status "failed", and a warning says why.
    With `common_sessions`, a session that any system lacks is left out for all of them.
    `tags` gives facts of each system under its name, to be shown beside its score.

    >>> results = evaluate({"A": "did it ship"}, {"alpha": {"1": "did it"}}, normalizer="none")
    >>> results.corpora.select(["system", "cp_errors", "ref_words"]).to_pylist()
    [{'system': 'alpha', 'cp_errors': 1, 'ref_words': 3}]
    """
    corpus, settings = plan(reference, hypotheses, options)
    corpus = replace(corpus, common_sessions=common_sessions)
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
