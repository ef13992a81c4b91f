"""The arguments of the gate, which `check` and `report` share so that they can agree."""

import argparse
import re
from datetime import timedelta

from whosaid.results.gate import Limits, Verdict, check
from whosaid.results.history import History
from whosaid.results.verdict import MAX_INCREASE, MAX_SPEAKER_INCREASE

_UNITS = {"s": "seconds", "m": "minutes", "h": "hours", "d": "days", "w": "weeks"}
_AMOUNT = r"(\d{1,6}(?:\.\d*)?|\.\d+)"


def add_gate_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--metric", metavar="NAME", help="watch this (default: the headline metric)")
    either = parser.add_mutually_exclusive_group().add_argument
    either("--since", metavar="RUN", help="forget the runs before this one, for every system")
    either("--baseline", metavar="RUN", help="compare with this run")

    add = parser.add_argument_group("limits").add_argument
    wider = "or more for a system that varies"
    add(
        "--max-increase",
        metavar="RATE",
        type=_rate,
        help=f"of the metric, absolute (default: {MAX_INCREASE}, the same as 0.5%%, {wider})",
    )
    add(
        "--max-speaker-increase",
        metavar="N",
        type=_number,
        help=f"of speaker count error, a session (default: {MAX_SPEAKER_INCREASE}, {wider})",
    )
    add(
        "--max-term-increase",
        metavar="RATE",
        type=_rate,
        help=f"of the term error rate (default: {MAX_INCREASE}, {wider})",
    )
    add("--max-missing", metavar="N", type=_number, default=0, help="sessions a system may lack")
    add("--max-age", metavar="TIME", type=_age, help="of the run, such as 90m, 36h or 2d")


def verdict_from(args: argparse.Namespace, history: History, run: str | None = None) -> Verdict:
    limits = Limits(
        args.max_increase,
        args.max_speaker_increase,
        args.max_missing,
        args.max_age,
        args.max_term_increase,
    )
    return check(
        history, limits, run=run, since=args.since, baseline=args.baseline, metric=args.metric
    )


def _number(text: str) -> float:
    if not re.fullmatch(rf"{_AMOUNT}([eE][-+]?\d\d?)?", text.strip()):
        raise argparse.ArgumentTypeError(f'must be a number, 0 or more, not "{text}"')
    return float(text)


def _rate(text: str) -> float:
    return _number(text[:-1]) / 100 if text.endswith("%") else _number(text)


def _age(text: str) -> timedelta:
    found = re.fullmatch(rf"{_AMOUNT} ?([a-z]+)", text.strip().lower())
    # "ms" and "months" must not pass for minutes.
    if not found or not (unit := _UNITS.get(found[2][0], "")).startswith(found[2]):
        raise argparse.ArgumentTypeError(f'needs a unit, as in 90m, 36h, 2d or 1w, not "{text}"')
    return timedelta(**{unit: float(found[1])})
