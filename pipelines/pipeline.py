"""Assembling a job's pipeline and running it."""

from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from dataclasses import replace
from itertools import chain
from typing import TYPE_CHECKING, Any

from whosaid.model.problems import InputError, UsageError
from whosaid.pipelines import clusters, local, quiet, runners
from whosaid.pipelines.job import Job
from whosaid.pipelines.runners import Runner
from whosaid.results.run import Run
from whosaid.results.tables import Results
from whosaid.scoring import listing
from whosaid.scoring.listing import Bundle
from whosaid.scoring.plan import Corpus

if TYPE_CHECKING:
    import apache_beam as beam
    from apache_beam.options.pipeline_options import PipelineOptions

SMALL_JOB_BYTES = 200_000
"""Below this much input, starting processes costs more than it saves."""


def execute(job: Job, run: Run, beam_options: Sequence[str], processes: int | None) -> Results:
    """Run a job and read its tables back. A dry run or a template ends the program instead."""
    with quiet.one_line_errors():
        runner = runners.choose(beam_options)
        run = replace(run, runner=runner.name)
        if runner.in_process:
            _run_here(job, run, runner, processes)
        elif processes is not None:
            raise UsageError("--workers is only for the default runner, with Beam's one worker")
        else:
            _run_elsewhere(job, run, runner)
    from whosaid.results import store

    return store.read_run(job.output, run.id)


def _run_here(job: Job, run: Run, runner: Runner, processes: int | None) -> None:
    """Beam's runner uses one core and holds all text in memory, so it gets only a small job whole.

    Of any other it sums and commits what the pool has scored.
    """
    is_large, bundles = local.size_up(_bundles(job.corpora), SMALL_JOB_BYTES)
    on_pool = local.scoring(job.corpora, bundles, job.settings, processes)
    with on_pool if is_large or processes else nullcontext((None, None)) as (folder, scored):
        quiet.import_beam()  # While the workers are busy.
        import apache_beam as beam

        from whosaid.transforms import ScoreCorpora, SumTotals

        _check_output(job, run)
        if folder:
            totals = beam.Create([folder]) | beam.FlatMap(local.Folder.totals) | SumTotals()
        else:
            totals = beam.Create(list(bundles), reshuffle=False) | ScoreCorpora(job.settings)
        options = runner.options()
        if scored:
            scored.result()  # First, or a failure would leave the pipeline's temporary folder.
        assemble(totals, job, run, options).run().wait_until_finish()


def _run_elsewhere(job: Job, run: Run, runner: Runner) -> None:
    import apache_beam as beam

    from whosaid.results import store
    from whosaid.transforms import ListInputs, ScoreCorpora

    locations = _locations(job)
    runner.refuse_local(locations)
    # The Dask runner spreads only what it is given at the start.
    bundles = [] if runner.name == runners.DATAFLOW else list(_bundles(job.corpora))
    start = beam.Create(bundles) if bundles else ListInputs(job.corpora)
    scored = start | ScoreCorpora(job.settings, store.staging(job.output, run))
    inputs = sum(len(bundle.inputs) for bundle in bundles)
    with clusters.options(runner, run, locations, inputs) as options:
        pipeline = assemble(scored, job, run, options)
        if not clusters.is_dry_run(options):
            if not bundles:  # A missing reference should not take a cluster to find.
                _bundles(job.corpora)
            _check_output(job, run)
        clusters.finish(pipeline, runner)


def assemble(
    scored: "beam.PTransform[Any, Any]", job: Job, run: Run, options: "PipelineOptions"
) -> "beam.Pipeline":
    """The whole pipeline, from a transform that starts one and gives every side's totals."""
    import apache_beam as beam

    from whosaid.transforms import WriteResults

    try:
        pipeline = beam.Pipeline(options=options)
    except ValueError as error:
        cause = str(error).removeprefix("Pipeline has validations errors:")
        raise UsageError(f"in Beam's options: {' '.join(cause.split())}") from None
    _ = pipeline | "Score" >> scored | WriteResults(job.output, run, job.settings)
    return pipeline


def _bundles(corpora: Sequence[Corpus]) -> Iterator[Bundle]:
    """Each reference and UEM is looked for at once, and each system's files as they are needed."""
    listings = list(map(listing.bundles, corpora))
    try:
        return chain(list(map(next, listings)), *listings)
    except InputError as error:
        raise UsageError(error.problem.cause, error.problem.file, error.problem.line) from None


def _check_output(job: Job, run: Run) -> None:
    from whosaid.results import store

    store.refuse_unwritable(job.output)
    store.refuse_finished(job.output, run.id)


def _locations(job: Job) -> list[str]:
    """What the workers read and write. The job file and the replacements are read here."""
    found: list[str | None] = []
    for corpus in job.corpora:
        found += [source.location for source in (corpus.reference, *corpus.systems.values())]
        found.append(corpus.uem)
    return [*filter(None, found), job.output]
