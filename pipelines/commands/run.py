"""Run a job file on Beam and add its results to the Parquet tables. Options after -- go to Beam."""

import argparse
import sys
from dataclasses import replace

from whosaid.model.problems import UsageError, redact
from whosaid.pipelines import job, pipeline
from whosaid.pipelines.retelling import retold
from whosaid.report import pages
from whosaid.report.escapes import printable
from whosaid.report.ranking import rankings
from whosaid.report.terminal import print_problems, print_tables
from whosaid.results.run import Run


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("job", metavar="JOB.toml", help="the job file")
    add("--output", metavar="URL", help="the results' folder, in place of the job's")
    add("--run-id", metavar="ID", help="this run's name; an unfinished one may be used again")
    add("--tag", metavar="KEY=VALUE", action="append", default=[], help="stored with the run")
    add("--workers", metavar="N", type=int, help="local processes (default: one a core, up to 8)")
    parser.set_defaults(beam_options=[])


def main(args: argparse.Namespace) -> int:
    if args.workers is not None and args.workers < 1:
        raise UsageError("--workers must be 1 or more")
    run = Run.start(args.run_id, tags=dict(map(_tag, args.tag)))
    loaded = job.load(args.job, run)
    loaded = replace(loaded, output=args.output or loaded.output)
    if loaded.report:
        pages.check_name(f"{args.job}: report", loaded.report)
    results = pipeline.execute(loaded, run, args.beam_options, args.workers)
    print_problems(retold(results.each_row("problems"), loaded.corpora))
    print_tables(rankings(results))
    print(printable(f"Stored run {run.id} in {redact(loaded.output)}"), file=sys.stderr)
    if loaded.report:
        from whosaid.report import dashboard

        dashboard.write(loaded.output, loaded.report)
        print(printable(f"Wrote {redact(loaded.report)}"), file=sys.stderr)
    return int(results.failed)


def _tag(argument: str) -> tuple[str, str]:
    key, equals, value = argument.partition("=")
    if not key or not equals:
        raise UsageError(f'--tag takes KEY=VALUE, not "{argument}"')
    return key, value
