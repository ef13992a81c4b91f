"""Write any transcript that whosaid reads as a Lhotse manifest, SegLST, STM or RTTM."""

import argparse
import os

from whosaid import files
from whosaid.formats import writers
from whosaid.model.problems import InputError, UsageError
from whosaid.report.terminal import print_problems
from whosaid.scoring.plan import Source
from whosaid.scoring.sessions import read_sessions


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("input", metavar="INPUT", help="a file, a folder or a glob")
    parser.add_argument(
        "output",
        metavar="OUTPUT",
        help="a file named .jsonl (Lhotse), .json (SegLST), .stm or .rttm; add .gz to compress",
    )
    parser.add_argument(
        "--to", help=f"the output's format, whatever its name: {', '.join(writers.WRITERS)}"
    )
    parser.add_argument("--format", help="the input's format, if it is not told from the content")
    parser.add_argument(
        "--session-pattern", metavar="REGEX", help="what to keep of each session's id"
    )


def main(args: argparse.Namespace) -> int:
    format = writers.choose(args.output, args.to)
    if any(_is_same_file(file.url, args.output) for file in files.find(args.input)):
        raise UsageError("is an input, which is never overwritten; name another file", args.output)
    sessions, problems = read_sessions(Source(args.input, args.format, args.session_pattern))
    if not sessions:
        print_problems(problems)
        raise InputError("holds no session to convert", args.input)
    data, changes = writers.write(sessions, args.output, format)
    files.write_bytes(args.output, data)
    print_problems([*problems, *changes])
    return 0


def _is_same_file(first: str, second: str) -> bool:
    if files.is_url(first) or files.is_url(second):
        from fsspec.core import url_to_fs

        with files.explained(second):
            (system, first), (other_system, second) = url_to_fs(first), url_to_fs(second)
        if "local" not in system.protocol or system != other_system:
            return system == other_system and first == second
    first, second = os.path.expanduser(first), os.path.expanduser(second)
    return os.path.exists(second) and os.path.samefile(first, second)
