"""Which Beam runner the options after `--` ask for, and whether they make sense."""

import argparse
import difflib
import re
from collections.abc import Sequence
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any, NamedTuple, NoReturn

from whosaid import files
from whosaid.model.problems import UsageError, unknown
from whosaid.pipelines import quiet

if TYPE_CHECKING:
    from apache_beam.options.pipeline_options import PipelineOptions

LOCAL, DATAFLOW, DASK = "FnApiRunner", "DataflowRunner", "DaskRunner"
_JOB_SERVERS = ("PortableRunner", "FlinkRunner", "SparkRunner", "PrismRunner")
_NAMES = {name: name for name in (LOCAL, DATAFLOW, DASK, *_JOB_SERVERS)}
# Beam's direct runners first try to download Prism, with no timeout.
_NAMES |= {f"{kind}DirectRunner": LOCAL for kind in ("", "Switching", "BundleBased", "Test")}
_NEEDS = {
    DASK: ("distributed", '"dask[distributed]"'),
    DATAFLOW: ("apitools", '"apache-beam[gcp]" gcsfs'),
}
_LOOPBACK = re.compile(r"(\w+://)?(localhost|127(\.\d+){3}|\[::1\])(:\d+)?/?")


class Runner(NamedTuple):
    name: str
    flags: tuple[str, ...] = ()
    in_process: bool = True
    """Whether every step runs in this process, on one thread."""
    remote: bool = False
    """Whether steps may run on another machine."""

    def options(self) -> "PipelineOptions":
        from apache_beam.options.pipeline_options import PipelineOptions

        # Beam knows the Dask runner only by its path. Of two values, the later one counts.
        path = "apache_beam.runners.dask.dask_runner." * (self.name == DASK) + self.name
        # Checking types before a run spares a cluster a failure, but here it is only time lost.
        unchecked = ["--no_pipeline_type_check"] * self.in_process
        return PipelineOptions([*unchecked, *self.flags, f"--runner={path}"])

    def refuse_local(self, locations: Sequence[str]) -> None:
        """On a cluster, file:// says that every worker has the path. On Dataflow none can."""
        for location in locations if self.remote else ():
            shared = self.name != DATAFLOW and location.startswith("file://")
            if files.is_local(location) and not shared:
                cause = f"is on this machine, where {self.name}'s workers cannot reach it; "
                cause += "use a bucket, such as gs://BUCKET/..."
                if self.name != DATAFLOW:
                    cause += ", or file:///... if every worker has the same path"
                raise UsageError(cause, location)


def choose(flags: Sequence[str]) -> Runner:
    """Check Beam's options. With none, Beam is not imported."""
    if not flags:
        return Runner(LOCAL)
    name = _name(flags)
    if name in _NEEDS and not find_spec(_NEEDS[name][0]):
        raise UsageError(f"{name} needs more packages: pip install {_NEEDS[name][1]}")
    quiet.import_beam()
    parser = option_parser(name)
    given, rest = parser.parse_known_args(flags)
    _refuse_unknown(rest, re.findall(r"--[\w-]+", parser.format_usage()), name)
    if name == LOCAL:
        alone = given.direct_running_mode == "in_memory" and given.direct_num_workers == 1
        return Runner(name, tuple(flags), in_process=alone)
    if name == DASK:
        remote = given.scheduler_file or not _LOOPBACK.fullmatch(given.address or "localhost")
    else:
        usual = "LOOPBACK" if name == "PrismRunner" else ""
        remote = name == DATAFLOW or (given.environment_type or usual) != "LOOPBACK"
    if name == DATAFLOW:
        _check_buckets(given)
    return Runner(name, tuple(flags), in_process=False, remote=bool(remote))


def option_parser(runner: str) -> argparse.ArgumentParser:
    """Beam parses one group of options at a time, and so overlooks those that are in none."""
    from apache_beam.options.pipeline_options import PipelineOptions

    if runner == DASK:
        import apache_beam.runners.dask.dask_runner  # noqa: F401  It defines its options.

    # Beam shows its parser of all groups to whoever wants to add an argument.
    parsers: list[argparse.ArgumentParser] = []
    PipelineOptions([]).get_all_options(add_extra_args_fn=parsers.append)
    return _Parser(parents=parsers[:1], add_help=False, allow_abbrev=False)


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UsageError(f"in Beam's options: {message}")


def _name(flags: Sequence[str]) -> str:
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    parser.add_argument("--runner", nargs="?", const="", default=LOCAL)
    given = parser.parse_known_args(flags)[0].runner
    short = given.rpartition(".")[2] if given.startswith("apache_beam.") else given
    for name, meant in _NAMES.items():
        if name.lower() in (short.lower(), f"{short.lower()}runner"):
            return meant
    if "." in short:  # A runner of the user's own.
        return str(given)
    raise UsageError(unknown("runner", given, ("DirectRunner", DATAFLOW, DASK, *_JOB_SERVERS)))


def _refuse_unknown(arguments: Sequence[str], known: Sequence[str], runner: str) -> None:
    for argument in arguments:
        flag = argument.partition("=")[0]
        nearest = difflib.get_close_matches(flag, known, n=1, cutoff=0.8)
        if flag in ("--output", "--run-id", "--tag", "--workers", "--verbose"):
            raise UsageError(f"{flag} is whosaid's option, not Beam's: put it before --")
        if flag.startswith("--dask_") and runner != DASK:
            raise UsageError(f"{flag} needs --runner={DASK}")
        # A job server adds options that only it knows, such as Flink's --parallelism.
        if nearest or runner not in _JOB_SERVERS:
            advice = f'; did you mean "{nearest[0]}"?' if nearest else ""
            raise UsageError(f'unknown Beam option "{flag}"{advice}')


def _check_buckets(given: Any) -> None:
    """Beam would pass over a bad location, and go and create a bucket of its own choosing."""
    if not (given.temp_location or given.staging_location):
        raise UsageError(f"{DATAFLOW} needs --temp_location=gs://BUCKET/FOLDER")
    for name in ("temp_location", "staging_location"):
        location = getattr(given, name)
        if location and not re.fullmatch(r"gs://[a-z0-9][-_a-z0-9.]+[a-z0-9]/.*", location):
            raise UsageError(f'--{name} must be gs://BUCKET/FOLDER, not "{location}"')
