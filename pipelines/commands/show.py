"""Show where one or two systems go wrong or, given three or more, where the reference may."""

import argparse
import os
import shutil
import sys

from whosaid import files
from whosaid.api.show import look_into
from whosaid.model.problems import redact
from whosaid.pipelines.options import add_scoring_arguments, plan_from
from whosaid.pipelines.output_options import add_output_arguments
from whosaid.report import pages
from whosaid.report.escapes import printable
from whosaid.report.terminal import print_json, print_problems


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--session", metavar="ID", help="show this session word by word")
    add("--speaker", metavar="ID", help="show one true speaker, or one label")
    add("--top", metavar="N", type=int, help="the length of the lists of errors and mistakes")
    either = add_output_arguments(parser, "json", "csv", of="every error or mistake")
    either.add_argument("--html", metavar="FILE", help="write one self-contained page")
    add_scoring_arguments(parser)


def main(args: argparse.Namespace) -> int:
    if args.html is not None:
        pages.check_name("--html", args.html)
    view, problems = look_into(*plan_from(args), args.session, args.speaker, args.top)
    print_problems(problems)
    if args.html:
        files.write_bytes(args.html, view.as_html().encode())
        print(printable(f"Wrote {redact(args.html)}"), file=sys.stderr)
    elif args.json:
        print_json(view.rows())
    elif args.csv:
        print(view.as_csv(), end="")
    else:
        wanted = not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
        width = shutil.get_terminal_size((100, 0)).columns
        print(view.as_text(colour=sys.stdout.isatty() and wanted, width=width))
    return 0
