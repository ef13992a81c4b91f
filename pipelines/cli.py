"""The `whosaid` command: finds the subcommand, runs it, and turns mistakes into one line."""

import argparse
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

from whosaid import __version__
from whosaid.model.problems import UsageError, WhosaidError, unknown
from whosaid.report.escapes import printable

COMMANDS = {
    "score": "score systems against a reference and print the ranking",
    "run": "run a job file on Beam and store the results as Parquet",
    "prepare": "turn AMI's, DiPCo's or CHiME-6's annotations into Lhotse manifests and a job",
    "show": "show where the errors are, word by word",
    "sweep": "show how the scores move with the settings",
    "compare": "rank stored results, with intervals and paired tests",
    "check": "fail if the latest run is worse than earlier ones",
    "report": "write a dashboard page from stored results",
    "convert": "write a transcript as a Lhotse manifest, SegLST, STM or RTTM",
}


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        if message.startswith("unrecognized") and self.get_default("beam_options") is not None:
            message += "; Beam's options go after --"
        raise UsageError(f"{message} (see `{self.prog} --help`)")


def main(argv: Sequence[str] | None = None) -> int:
    try:
        status = _dispatch(list(sys.argv[1:] if argv is None else argv))
        sys.stdout.flush()
    except WhosaidError as error:
        print(f"whosaid: error: {printable(str(error))}", file=sys.stderr)
        return error.status
    except KeyboardInterrupt:
        print("whosaid: interrupted", file=sys.stderr)
        return 130
    except BrokenPipeError:  # As in `whosaid show ... | head`.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    return status


def _dispatch(argv: list[str]) -> int:
    name = argv[0] if argv else "--help"
    if name in ("-h", "--help"):
        print("usage: whosaid COMMAND [--help] ...\n\nScore who-said-what transcripts.\n")
        print("\n".join(f"  {command:9}{summary}" for command, summary in COMMANDS.items()))
        return 0 if argv else UsageError.status
    if name == "--version":
        print(f"whosaid {__version__}")
        return 0
    if name not in COMMANDS:
        raise UsageError(unknown("command", name, COMMANDS))

    # Only the chosen command is imported, so that none pays for another's libraries.
    command = import_module(f"whosaid.pipelines.commands.{name}")
    parser = Parser(prog=f"whosaid {name}", description=command.__doc__, allow_abbrev=False)
    command.add_arguments(parser)
    own, rest = argv[1:], []
    if parser.get_default("beam_options") is not None and "--" in own:
        own, rest = own[: own.index("--")], own[own.index("--") + 1 :]
    args = parser.parse_intermixed_args(own)
    args.beam_options = rest
    return int(command.main(args))
