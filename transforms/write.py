"""The pipeline's one sink."""

from collections.abc import Iterable
from dataclasses import dataclass

import apache_beam as beam
from apache_beam.pvalue import PCollection

from whosaid.model.problems import reporting
from whosaid.results import store
from whosaid.results.run import Run
from whosaid.scoring import tabulating
from whosaid.scoring.aggregating import Totals
from whosaid.settings import Settings
from whosaid.transforms.shell import Transform, from_anywhere


@dataclass(eq=False)
class WriteResults(Transform):
    """In: every side's totals. Stores them as one run, which appears whole or not at all.

    Out: the run's id.
    """

    output: str
    run: Run
    settings: Settings

    def expand(self, totals: PCollection[Totals]) -> PCollection[str]:
        return (
            totals
            | "Together" >> beam.Map(_under_one_key)
            | beam.GroupByKey()
            | "Commit" >> beam.Map(_commit, from_anywhere(self.output), self.run, self.settings)
        )


def _under_one_key(totals: Totals) -> tuple[str, Totals]:
    return "run", totals


def _commit(group: tuple[str, Iterable[Totals]], output: str, run: Run, settings: Settings) -> str:
    with reporting():
        # A step may run twice, and the first time has then removed the staged rows.
        if not store.is_committed(output, run):
            store.write(output, run, run.stamped(tabulating.blocks(group[1], settings), settings))
    store.clear_staging(output, run)
    return run.id
