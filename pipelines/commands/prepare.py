"""Turn a corpus's annotations into Lhotse manifests and a job file. No audio is needed."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path
from shlex import quote

from whosaid.corpora import CORPORA
from whosaid.corpora.prepare import load_recipe, prepare
from whosaid.corpora.source import fetch, locate
from whosaid.files import is_url
from whosaid.model.problems import UsageError, unknown
from whosaid.report.escapes import printable
from whosaid.report.figures import count
from whosaid.report.terminal import print_problems


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("corpus", choices=CORPORA, type=str.lower)
    add("source", metavar="SOURCE", help="the annotations' archive, or a folder that holds them")
    add("out_dir", metavar="OUT_DIR", help="the folder to write to")
    add("--splits", default="", metavar="A,B", help="such as dev,test (default: all in SOURCE)")
    add("--download", action="store_true", help="fetch the archive to SOURCE if it is not there")
    add("--url", help="download from this address instead of the publisher's")


def main(args: Namespace) -> int:
    for location in (args.source, args.out_dir):
        if is_url(location):
            raise UsageError("SOURCE and OUT_DIR are local; to download, use --url", location)
    source, out_dir = Path(args.source).expanduser(), Path(args.out_dir).expanduser()
    recipe = load_recipe(args.corpus)
    splits = args.splits.replace(",", " ").split()
    for split in splits:
        if split not in recipe.splits:
            raise UsageError(unknown(f"{recipe.title} split", split, recipe.splits))

    if (args.download or args.url) and not locate(recipe, source):
        source = fetch(recipe, source, args.url)
        print(printable(f"Downloaded {source}"), flush=True)
    prepared = prepare(recipe, source, out_dir, splits, _show_progress)

    print_problems(prepared.problems)
    for path, sessions in prepared.files.items():
        print(printable(f"{path} ({count(sessions, 'session')})"))
    job = quote(str(prepared.job))
    print(printable(f"Name your systems in the job file, then: whosaid run {job}"))
    return 0


def _show_progress(done: int, total: int) -> None:
    if sys.stderr.isatty():
        line = f"Reading sessions: {done} of {total}" if done < total else ""
        print(f"\x1b[K{line}", end="\r", file=sys.stderr, flush=True)
