"""Write one self-contained page about the latest run and its history."""

import argparse
import sys

from whosaid import files
from whosaid.model.problems import redact
from whosaid.pipelines.gate_options import add_gate_arguments, verdict_from
from whosaid.report import dashboard, pages
from whosaid.report.escapes import printable
from whosaid.results.history import History


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("results", metavar="RESULTS", help="the output folder of `whosaid run`")
    add("--output", metavar="FILE.html", default="report.html", help="default: %(default)s")
    add_gate_arguments(parser)


def main(args: argparse.Namespace) -> int:
    pages.check_name("--output", args.output)
    history = History.read(args.results)
    files.write_bytes(args.output, dashboard.render(history, verdict_from(args, history)).encode())
    print(printable(f"Wrote {redact(args.output)}"), file=sys.stderr)
    return 0
