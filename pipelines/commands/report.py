"""Write one self-contained page about the latest run and its history."""

import argparse
import sys

from whosaid.model.problems import redact
from whosaid.report import dashboard, pages
from whosaid.report.escapes import printable


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("results", metavar="RESULTS", help="the output folder of `whosaid run`")
    add("--output", metavar="FILE.html", default="report.html", help="default: %(default)s")


def main(args: argparse.Namespace) -> int:
    pages.check_name("--output", args.output)
    dashboard.write(args.results, args.output)
    print(printable(f"Wrote {redact(args.output)}"), file=sys.stderr)
    return 0
