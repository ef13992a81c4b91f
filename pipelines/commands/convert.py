"""Say what was read from each file, and write it as a Lhotse manifest, SegLST, STM or RTTM."""

import argparse
import os
import sys
from collections.abc import Iterator

from whosaid import files
from whosaid.formats import writers
from whosaid.model.problems import InputError, UsageError, redact, some
from whosaid.report.escapes import printable
from whosaid.report.figures import count
from whosaid.report.terminal import print_problems
from whosaid.scoring.plan import Source
from whosaid.scoring.reading import Reading
from whosaid.scoring.sessions import read_sessions


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("input", metavar="INPUT", help="a file, a folder or a glob")
    parser.add_argument(
        "output",
        metavar="OUTPUT",
        nargs="?",
        help="a .jsonl (Lhotse), .json (SegLST), .stm or .rttm file, or -; add .gz to compress",
    )
    parser.add_argument(
        "--to", help=f"the output's format, whatever its name: {', '.join(writers.WRITERS)}"
    )
    parser.add_argument("--format", help="the input's format, if it is not told from the content")
    parser.add_argument("--columns", metavar="FIELD=NAME,...", help="which column holds what")
    parser.add_argument(
        "--session-pattern", metavar="REGEX", help="what to keep of each session's id"
    )


def main(args: argparse.Namespace) -> int:
    source = Source(args.input, args.format, args.session_pattern, args.columns)
    args.output = "/dev/stdout" if args.output == "-" else args.output
    format = args.output and writers.choose(args.output, args.to)
    if format and any(_is_same_file(file.url, args.output) for file in files.find(args.input)):
        raise UsageError("is an input, which is never overwritten; name another file", args.output)
    sessions, read, problems = read_sessions(source)
    if not sessions:
        print_problems(problems)
        raise InputError("holds no session to convert", args.input)
    if format:
        data, changes = writers.write(sessions, args.output, format)
        files.write_bytes(args.output, data)
        problems += changes
    stream = sys.stderr if format else sys.stdout  # The output may be the standard output.
    for file in read:
        print(*map(printable, _account(file)), sep="\n", file=stream)
    print_problems(problems)
    return 0


def _account(file: Reading) -> Iterator[str]:
    """What was understood of one file."""
    parts = file.summary.parts
    speakers = dict.fromkeys(name for part in parts.values() for name in part.speakers)
    texts = (segment.text or "" for part in file.parts.values() for segment in part.segments)
    words = count(sum(len(text.split()) for text in texts), "word")
    last = max((part.end for part in parts.values() if part.end is not None), default=None)
    yield f"{redact(file.summary.file)}: {file.summary.format}"
    if columns := file.summary.columns:
        yield "  columns: " + ", ".join(map("=".join, columns))
    yield f"  {count(len(parts), 'session')}: {redact(some(parts))}"
    yield f"  {count(len(speakers), 'speaker')}: {some(speakers, 8) or 'no labels'}"
    yield f"  {words}, " + ("no times" if last is None else f"up to {last:,.2f} s")
    for reason, unit, number in file.summary.left_out:
        yield f"  left out: {reason} ({count(number, unit)})"


def _is_same_file(first: str, second: str) -> bool:
    if files.is_url(first) or files.is_url(second):
        from fsspec.core import url_to_fs

        with files.explained(second):
            (system, first), (other_system, second) = url_to_fs(first), url_to_fs(second)
        if "local" not in system.protocol or system != other_system:
            return system == other_system and first == second
    first, second = os.path.expanduser(first), os.path.expanduser(second)
    return os.path.exists(second) and os.path.samefile(first, second)
