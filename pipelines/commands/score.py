"""Score one or more systems against a reference, and print the ranking."""

import argparse
from dataclasses import replace

from whosaid.api.evaluate import Results, results_of, tabulated
from whosaid.model.machine import cores
from whosaid.pipelines.options import add_scoring_arguments, plan_from
from whosaid.pipelines.output_options import add_output_arguments
from whosaid.report import records
from whosaid.report.own_slices import with_slices
from whosaid.report.terminal import print_json, print_problems
from whosaid.results.run import Run
from whosaid.scoring import flow, listing
from whosaid.scoring.aggregating import add_up_sides
from whosaid.scoring.gathering import gather
from whosaid.scoring.plan import Corpus
from whosaid.settings import Settings

SMALL_BYTES = 6_000_000
"""Up to this much input, one process is as quick as several."""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_scoring_arguments(parser)
    parser.add_argument(
        "--common-sessions", action="store_true", help="score the sessions that every system has"
    )
    add_output_arguments(parser, "json", "csv", "markdown")


def main(args: argparse.Namespace) -> int:
    corpus, settings = plan_from(args)
    results = _results(replace(corpus, common_sessions=args.common_sessions), settings)
    print_problems(results.rows("problems"))
    if args.json:
        rows = records.with_tests(results.rows("corpora"), results.tested)
        print_json(with_slices(rows, results.each_row("slices")))
    elif args.csv:
        print(results.as_csv(), end="")
    else:
        print(results.as_markdown() if args.markdown else results)
    return int(results.failed)


def _results(corpus: Corpus, settings: Settings) -> Results:
    bundles = list(listing.bundles(corpus))
    # Another process would not have this one's /dev/stdin.
    piped = any(one.file.url.startswith("/dev/") for bundle in bundles for one in bundle.inputs)
    if piped or cores() == 1 or sum(bundle.size for bundle in bundles) <= SMALL_BYTES:
        pairs = flow.paired(map(gather, flow.matched(bundles, settings)), settings)
        return results_of(pairs, settings)
    from whosaid.pipelines import local

    run = Run.start()
    with local.scoring([corpus], bundles, settings, None) as (folder, scored):
        scored.result()
        return tabulated(add_up_sides(folder.totals()), settings, run)
