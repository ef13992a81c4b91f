"""Rank stored results with 95% intervals, and test which gaps are real."""

import argparse
from dataclasses import asdict

from whosaid.model.problems import InputError, Problem, UsageError
from whosaid.pipelines.output_options import add_output_arguments
from whosaid.report import records
from whosaid.report.cautions import counted
from whosaid.report.comparison import tables
from whosaid.report.own_slices import compared_tables
from whosaid.report.spreadsheet import as_csv
from whosaid.report.table import as_markdown
from whosaid.report.terminal import print_json, print_problems, print_tables
from whosaid.results.comparison import compare
from whosaid.results.history import History


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("results", metavar="RESULTS", help="the output folder of `whosaid run`")
    add("systems", metavar="SYSTEM", nargs="*", default=[], help="only these (default: all)")
    add(
        "--run",
        metavar="RUN",
        action="append",
        default=[],
        help="an id, latest (default) or previous; give it twice to compare two runs",
    )
    add("--corpus", metavar="NAME", action="append", default=[], help="only this; may be repeated")
    add("--metric", metavar="NAME", help="rank by this (default: the headline metric)")
    add("--common-sessions", action="store_true", help="rank on the sessions that every system has")
    add("--by-session", action="store_true", help="resample sessions even where there are groups")
    add("--seed", metavar="N", type=int, default=0, help="for the permutations (default: 0)")
    add_output_arguments(parser, "json", "csv", "markdown")


def main(args: argparse.Namespace) -> int:
    if args.seed < 0:
        raise UsageError("--seed must be 0 or more")
    history = History.read(args.results)
    comparison = compare(
        history,
        args.systems,
        runs=args.run,
        corpora=args.corpus,
        metric=args.metric,
        by_session=args.by_session,
        common_sessions=args.common_sessions,
        seed=args.seed,
    )
    if args.json:
        print_json(asdict(comparison))
    elif args.csv:
        print(as_csv(records.of_comparison(comparison)), end="")
    else:
        problems = {
            id: counted(history.table("problems", id).to_pylist()) for id in comparison.runs
        }
        shown = tables(comparison, problems, compared_tables(history, comparison))
        if args.markdown:
            print(as_markdown(shown))
        else:
            print_tables(shown)
    print_problems(Problem("error", cause, cause) for cause in comparison.refusals)
    if not comparison.rankings and not comparison.refusals:
        raise InputError("has no score to rank", args.results)
    return int(bool(comparison.refusals))
