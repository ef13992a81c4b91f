"""Assembling a job's pipeline and running it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from whosaid.model.machine import cores
from whosaid.model.problems import InputError, UsageError
from whosaid.pipelines import clusters, progress, quiet, runners
from whosaid.pipelines.job import Job
from whosaid.pipelines.runners import Runner
from whosaid.results.run import Run
from whosaid.results.tables import Results
from whosaid.scoring import flow, workers
from whosaid.scoring.flow import Element
from whosaid.scoring.plan import Corpus
from whosaid.scoring.reading import Input

SMALL_JOB_BYTES = 200_000
"""Below this much input, starting processes costs more than it saves."""


def execute(job: Job, run: Run, beam_options: Sequence[str], processes: int | None) -> Results:
    """Run a job and read its summary back. A dry run or a template ends the program instead."""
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

    return store.read_run(job.output, run.id, ("corpora", "problems", "runs", "roster"))


def _run_here(job: Job, run: Run, runner: Runner, processes: int | None) -> None:
    inputs = _list(job.corpora)
    sizes = [element.value.file.size for element in inputs if isinstance(element.value, Input)]
    if processes is None:
        processes = min(cores(), 8) if sum(sizes) > SMALL_JOB_BYTES else 1
    with progress.shown(len(sizes)) as report, workers.started(processes, job.settings, report):
        quiet.import_beam_for_local_run()
        import apache_beam as beam

        _check_output(job, run)
        # Not `Create`, which encodes and shuffles the inputs to spread them over machines.
        start = beam.Impulse() | beam.FlatMap(lambda _: inputs).with_output_types(Any)
        assemble(start, job, run, runner.options()).run().wait_until_finish()


def _run_elsewhere(job: Job, run: Run, runner: Runner) -> None:
    import apache_beam as beam

    from whosaid.transforms import ListInputs

    locations = _locations(job)
    runner.refuse_local(locations)
    inputs = []
    if runner.name == runners.DATAFLOW:
        start: Any = ListInputs(job.corpora)
    else:  # The Dask runner spreads only what it is given at the start.
        inputs = _list(job.corpora)
        start = beam.Create(inputs).with_output_types(Any)
    with clusters.options(runner, run, locations, len(inputs)) as options:
        pipeline = assemble(start, job, run, options)
        if not clusters.is_dry_run(options):
            if not inputs:  # A missing reference should not take a cluster to find.
                _list([replace(corpus, systems={}) for corpus in job.corpora])
            _check_output(job, run)
        clusters.finish(pipeline, runner)


def assemble(start: Any, job: Job, run: Run, options: Any) -> Any:
    """The whole pipeline, from a transform that gives the elements of `flow.list_inputs`."""
    import apache_beam as beam

    from whosaid.transforms import ScoreCorpora, WriteResults

    try:
        pipeline = beam.Pipeline(options=options)
    except ValueError as error:
        cause = str(error).removeprefix("Pipeline has validations errors:")
        raise UsageError(f"in Beam's options: {' '.join(cause.split())}") from None
    _ = (
        pipeline
        | "ListInputs" >> start
        | ScoreCorpora(job.settings)
        | WriteResults(job.output, run, job.settings)
    )
    return pipeline


def _list(corpora: Sequence[Corpus]) -> list[Element]:
    try:
        return [element for corpus in corpora for element in flow.list_inputs(corpus)]
    except InputError as error:
        raise UsageError(error.problem.cause, error.problem.file, error.problem.line) from None


def _check_output(job: Job, run: Run) -> None:
    from whosaid.results import store

    store.refuse_finished(job.output, run.id)
    store.refuse_unwritable(job.output)


def _locations(job: Job) -> list[str]:
    """What the workers read and write. The job file and the replacements are read here."""
    found: list[str | None] = []
    for corpus in job.corpora:
        found += [source.location for source in (corpus.reference, *corpus.systems.values())]
        found.append(corpus.uem)
    return [*filter(None, found), job.output]
