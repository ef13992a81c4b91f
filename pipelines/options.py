"""The arguments that the commands which score files directly have in common."""

import argparse
import os
import re
from collections.abc import Sequence

from whosaid import text
from whosaid.api.options import OPTIONS, names, plan
from whosaid.metrics import METRICS, SETTINGS
from whosaid.model.problems import UsageError
from whosaid.scoring.plan import Corpus
from whosaid.settings import PROTOCOLS, Settings


def add_scoring_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("reference", metavar="REF", help="a file, folder or glob; local or a URL")
    parser.add_argument("hypotheses", metavar="HYP", nargs="+", help="a system: PATH or NAME=PATH")

    add = parser.add_argument_group("settings").add_argument
    add("--protocol", metavar="NAME", help=f"a challenge's settings: {', '.join(PROTOCOLS)}")
    add(
        "--normalizer",
        metavar="NAME",
        help=f"{', '.join(text.NAMES)}, or MODULE:NAME (default: {text.DEFAULT})",
    )
    add("--language", metavar="CODE", help="for auto, such as de (default: the reference's)")
    add("--replacements", metavar="FILE", help="your own equivalences, applied to both sides")
    add("--terms", metavar="FILE", help="words or phrases to count apart; or just: numbers")
    add("--metrics", metavar="A,B", help=f"of {', '.join(METRICS)} (default: cpwer,wer)")
    add("--unit", metavar="UNIT", help="word (default) or char")
    for name, setting in SETTINGS.items():
        flag = f"--{name.replace('_', '-')}"
        if setting.default is False:
            add(flag, action="store_true", default=None, help=setting.help)
        else:
            add(flag, metavar=setting.metavar, help=setting.help)

    add = parser.add_argument_group("inputs").add_argument
    add("--uem", metavar="FILE", help="the regions to score")
    add("--session-pattern", metavar="REGEX", help="finds the session in each id or file name")
    add("--reference-session-pattern", metavar="REGEX", help="another for the reference, or ''")
    add("--group-pattern", metavar="REGEX", help="finds a session's group in its id")
    add("--format", metavar="NAME", help="the hypotheses' format (default: told from the content)")
    add("--reference-format", metavar="NAME", help="the same for the reference")
    add("--columns", metavar="FIELD=NAME,...", help="which column of a table holds what")
    add("--reference-columns", metavar="FIELD=NAME,...", help="the same for the reference")
    add("--metadata", metavar="FILE", help="a table of sessions or speakers; each column slices")
    add("--slice-by", metavar="FIELD,...", help="fields of the reference to slice by")
    add("--corpus", metavar="NAME", help="the corpus's name in the results")


def plan_from(args: argparse.Namespace) -> tuple[Corpus, Settings]:
    options = {name: getattr(args, name) for name in OPTIONS}
    return plan(args.reference, _systems(args.hypotheses, args.reference), options)


def _systems(arguments: Sequence[str], reference: str) -> dict[str, str]:
    split = [
        named.groups()
        if (named := re.fullmatch(r"([^=/\\]+)=(.*)", argument))
        and not os.path.exists(argument.partition("/")[0])
        else (None, argument)
        for argument in arguments
    ]
    made_up = iter(names([str(path) for name, path in split if name is None], reference))
    systems: dict[str, str] = {}
    for name, path in split:
        name = name or next(made_up)
        if name in systems:
            raise UsageError(f'two systems are named "{name}"; name them as NAME=PATH')
        systems[name] = os.path.expanduser(str(path))
    return systems
