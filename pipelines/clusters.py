"""What the runners outside this process need besides the pipeline, and waiting for them."""

import io
import logging
import math
import re
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, redirect_stderr, suppress
from typing import Any

from whosaid.model.problems import WhosaidError, redact
from whosaid.pipelines.runners import DASK, DATAFLOW, Runner
from whosaid.results.run import Run


@contextmanager
def options(runner: Runner, run: Run, locations: Sequence[str], inputs: int) -> Iterator[Any]:
    """The user's options, after ours so that theirs count. Valid while the context is open."""
    ours = []
    with tempfile.TemporaryDirectory() as folder:
        if runner.name == DASK:
            # Left alone, the runner gives a job of under 128 files to one worker.
            if not any(flag.startswith("--dask_partition_size") for flag in runner.flags):
                ours.append(f"--dask_npartitions={max(4, min(math.isqrt(inputs), 64))}")
        elif runner.remote and not _has_image(runner):
            from whosaid.pipelines.staging import build_wheel

            ours.append(f"--extra_package={build_wheel(folder, locations)}")
        if runner.name == DATAFLOW:
            name = "-".join(["whosaid", *re.findall("[a-z0-9]+", run.id.lower())])
            ours.append(f"--job_name={name[:63].rstrip('-')}")
        yield runner._replace(flags=(*ours, *runner.flags)).options()


def _has_image(runner: Runner) -> bool:
    """Beam would install a staged wheel over the image's, and its requirements from an index."""
    given = runner.options().get_all_options()
    in_docker = given["environment_type"] in (None, "DOCKER")
    configured = given["environment_config"] or given["environment_options"]
    return bool(given["sdk_container_image"] or (in_docker and configured))


def is_dry_run(options: Any) -> bool:
    from apache_beam.options.pipeline_options import TestOptions

    return bool(options.view_as(TestOptions).dry_run)


def finish(pipeline: Any, runner: Runner) -> None:
    """Run the pipeline to its end."""
    import grpc  # type: ignore[import-untyped]

    terminal = sys.stderr
    # A worker inside this process prints the traceback of each error that it also reports.
    with redirect_stderr(io.StringIO()), ExitStack() as stack:
        try:
            result = pipeline.run()
        except grpc.FutureTimeoutError:
            raise WhosaidError("the job server does not answer; check --job_endpoint") from None
        if runner.name == DASK:
            stack.callback(result.client.close)
            _watch_workers(result)
        if runner.name == DATAFLOW:
            line, submitted = _submission(result, pipeline.options)
            print(line, file=terminal)
            if not submitted:
                raise SystemExit(0)  # As after --help: all is well, and there are no results.
        state = result.wait_until_finish()
    if state != "DONE":
        raise WhosaidError(f"the pipeline ended in the state {state}")


def _watch_workers(result: Any) -> None:
    """Wait for a job on Dask, which is silent when it has no worker or loses one."""
    from distributed import wait

    log, nudge = logging.getLogger("whosaid"), None
    before: set[str] | None = None
    while not all(future.done() for future in result.futures):
        workers = set(result.client.nthreads())
        lost = sorted((before or set()) - workers)
        for address in lost:
            log.warning("Dask lost the worker %s, and does its work again", address)
        if lost or (nudge and nudge.done()):
            # The scheduler queues that work, but looks at its queue only when some task ends. If
            # the other workers are idle by then, it would wait for ever.
            nudge = result.client.submit(int, pure=False, priority=1)
        if not workers and workers != before:
            log.warning("the Dask scheduler has no worker; waiting for one")
        before = workers
        with suppress(TimeoutError):
            wait(result.futures, timeout=1)  # type: ignore[no-untyped-call]


def _submission(result: Any, options: Any) -> tuple[str, bool]:
    """What became of a job for Dataflow, and whether it is running."""
    from apache_beam.options.pipeline_options import GoogleCloudOptions

    cloud = options.view_as(GoogleCloudOptions)
    if is_dry_run(options):
        return "Dry run: the options and the graph are valid, and nothing was submitted", False
    if cloud.template_location:
        return f"Staged the job in {redact(cloud.template_location)}", False
    page = f"dataflow/jobs/{cloud.region}/{result.job_id()}?project={cloud.project}"
    return f"Submitted https://console.cloud.google.com/{page}", True
