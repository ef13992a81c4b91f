"""Exit 1 if the latest run is worse than those that passed before it, incomplete or stale."""

import argparse
from dataclasses import asdict

from whosaid.pipelines.gate_options import add_gate_arguments, verdict_from
from whosaid.report.gate import tables
from whosaid.report.terminal import print_json, print_tables
from whosaid.results.history import History


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("results", metavar="RESULTS", help="the output folder of `whosaid run`")
    add("--run", metavar="RUN", help="check this run (default: the latest)")
    either = parser.add_mutually_exclusive_group().add_argument
    either("--json", action="store_true", help="print the verdict as JSON")
    either("--markdown", action="store_true", help="print it for a CI summary or a chat")
    add_gate_arguments(parser)


def main(args: argparse.Namespace) -> int:
    verdict = verdict_from(args, History.read(args.results), args.run)
    if args.json:
        print_json(asdict(verdict))
    elif args.markdown:
        print("\n\n".join(table.as_markdown() for table in tables(verdict)))
    else:
        print_tables(tables(verdict))
    return int(not verdict.passed)
