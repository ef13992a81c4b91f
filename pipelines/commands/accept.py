"""Accept a system's change, so that `whosaid check` holds it to its new scores from now on."""

import argparse
import sys

from whosaid.model.problems import UsageError, redact
from whosaid.report.escapes import printable
from whosaid.report.gate import accepted_table
from whosaid.report.terminal import print_tables
from whosaid.results.accepting import accept
from whosaid.results.history import History


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("results", metavar="RESULTS", help="the output folder of `whosaid run`")
    add("systems", metavar="SYSTEM", nargs="*", default=[], help="whose change to accept")
    add("--all", action="store_true", help="every system's, as after new settings")
    add("--corpus", metavar="NAME", action="append", default=[], help="only this; may be repeated")
    add("--run", metavar="RUN", help="the run that shows the change (default: the latest)")


def main(args: argparse.Namespace) -> int:
    if args.all == bool(args.systems):
        raise UsageError("name the systems whose change to accept, or give --all")
    history = History.read(args.results)
    accepted = accept(history, args.systems or None, corpora=args.corpus, run=args.run)
    print_tables([accepted_table(accepted)])
    print(printable(f"Wrote {redact(accepted.url)}; remove it to undo this"), file=sys.stderr)
    return 0
