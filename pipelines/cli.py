"""The `whosaid` command: finds the subcommand, runs it, and turns mistakes into one line."""

import argparse
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

from whosaid import __version__
from whosaid.model.problems import ReaderGoneError, UsageError, WhosaidError, unknown
from whosaid.pipelines import streams
from whosaid.report.escapes import printable

COMMANDS = {
    "score": "score systems against a reference and print the ranking",
    "run": "run a job file on Beam and store the results as Parquet",
    "prepare": "turn AMI's, DiPCo's or CHiME-6's annotations into Lhotse manifests and a job",
    "show": "show where the errors are, word by word",
    "sweep": "show how the scores move with the settings",
    "compare": "rank stored results, with intervals and paired tests",
    "check": "fail if the latest run is worse than earlier ones",
    "accept": "accept a system's change, so that check no longer fails on it",
    "report": "write a dashboard page from stored results",
    "convert": "write a transcript as a Lhotse manifest, SegLST, STM or RTTM",
}


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message} (see `{self.prog} --help`)")


def main(argv: Sequence[str] | None = None) -> int:
    with streams.guarded() as out:
        try:
            status = _run(list(sys.argv[1:] if argv is None else argv), out)
            out.finish()
        except WhosaidError as error:
            if not isinstance(error, ReaderGoneError):
                print(f"whosaid: error: {printable(str(error))}", file=sys.stderr)
            return error.status
        except KeyboardInterrupt:
            print("whosaid: interrupted", file=sys.stderr)
            return 130
    return status


def _run(argv: list[str], out: streams.Stream) -> int:
    parser = Parser("whosaid", description="Score who-said-what transcripts.", allow_abbrev=False)
    parser.add_argument("--version", action="version", version=f"whosaid {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", dest="command")
    for name, summary in COMMANDS.items():
        commands.add_parser(name, help=summary, allow_abbrev=False)
    if not argv:
        parser.print_help()
        return UsageError.status
    if argv[0] not in (*COMMANDS, "-h", "--help", "--version"):
        raise UsageError(unknown("command", argv[0], COMMANDS))

    try:
        # The name is parsed alone, so that only this command's libraries are imported.
        name = parser.parse_args(argv[:1]).command
        if name in ("run", "score") and "numpy" not in sys.modules:
            # They multiply no matrices, and OpenBLAS's idle threads spin for a while when it loads.
            os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
        command = import_module(f"whosaid.pipelines.commands.{name}")
        commands.choices[name].description = command.__doc__
        command.add_arguments(commands.choices[name])
        verbose = "also print the logs of Beam and the stores' clients"
        commands.choices[name].add_argument("--verbose", action="store_true", help=verbose)
        args = _parse(commands.choices[name], argv[1:])
    except SystemExit:  # argparse has printed the help or the version.
        return 0
    if any(getattr(args, form, None) for form in ("csv", "markdown")):
        out.encode_as("utf-8")  # These are files for other programs, and have no escapes.
    if not (args.verbose or name == "run" or any("://" in argument for argument in argv)):
        return int(command.main(args))  # No store and no runner, so it need not import logging.
    from whosaid.pipelines import logs

    with logs.shown(args.verbose):
        return int(command.main(args))


def _parse(parser: Parser, argv: list[str]) -> argparse.Namespace:
    """A command whose parser has a default for `beam_options` gets there whatever follows "--"."""
    if parser.get_default("beam_options") is None:
        return parser.parse_intermixed_args(argv)
    end = argv.index("--") if "--" in argv else len(argv)
    args, others = parser.parse_known_intermixed_args(argv[:end])
    if others:
        parser.error(f"unrecognized arguments: {' '.join(others)}; Beam's options go after --")
    args.beam_options = argv[end + 1 :]
    return args
