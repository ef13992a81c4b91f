"""Printing results and problems."""

import json
import re
import sys
from collections.abc import Iterable
from datetime import datetime

from whosaid.model.problems import Problem, some
from whosaid.report.escapes import printable
from whosaid.report.table import Table
from whosaid.results.schema import Row

_ORDER = {"note": 0, "warning": 1, "error": 2}
_PARTICULARS = re.compile(r'\([^()]*\)|"[^"]*"|\S*[\d/]\S*')
"""What differs between two messages of one cause: lists, values, numbers and paths."""


def print_tables(tables: Iterable[Table]) -> None:
    print("\n\n".join(table.as_text() for table in tables))


def print_json(value: object) -> None:
    print(json.dumps(value, indent=2, default=datetime.isoformat, allow_nan=False))


def print_problems(problems: Iterable[Problem | Row]) -> None:
    for line in summarize(problems):
        print(f"whosaid: {printable(line)}", file=sys.stderr)


def summarize(problems: Iterable[Problem | Row]) -> list[str]:
    """One line for each cause, however many files and systems share it, with errors last."""
    causes: dict[tuple[str, str], list[Problem]] = {}
    systems: dict[tuple[str, str], dict[str, None]] = {}
    for item in problems:
        row = item._asdict() if isinstance(item, Problem) else item
        problem = Problem(*(row[field] for field in Problem._fields))
        # Errors are all of one kind, and so are failed jobs, whatever the provider's reason.
        by_text = problem.severity == "error" or problem.kind == "failed_job"
        key: tuple[str, str]
        key = problem.severity, _PARTICULARS.sub("", problem.cause) if by_text else problem.kind
        causes.setdefault(key, []).append(problem)
        systems.setdefault(key, {})[row.get("system") or "the reference"] = None
    lines = []
    for key in sorted(causes, key=lambda key: _ORDER[key[0]]):
        first, *more = dict.fromkeys(causes[key])
        where = f", in {some(systems[key], 10)}" if len(systems[key]) > 1 else ""
        rest = f" (and {len(more):,} more like it{where})" if more else ""
        lines.append(f"{first.severity}: {first}{rest}")
    return lines
