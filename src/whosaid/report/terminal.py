"""Printing results and problems."""

import json
import re
import sys
from array import array
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime

import numpy as np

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


@dataclass
class _Cause:
    """The problems of one cause. A run may have millions, so only the first is kept whole."""

    first: Problem
    hashes: "array[int]" = field(default_factory=lambda: array("q"))
    systems: dict[str, None] = field(default_factory=dict)

    def line(self) -> str:
        more = len(np.unique(self.hashes)) - 1
        where = f", in {some(self.systems, 10)}" if len(self.systems) > 1 else ""
        rest = f" (and {more:,} more like it{where})" if more else ""
        return f"{self.first.severity}: {self.first}{rest}"


def summarize(problems: Iterable[Problem | Row]) -> list[str]:
    """One line for each cause, however many files and systems share it, with errors last."""
    causes: dict[tuple[str, str], _Cause] = {}
    for item in problems:
        row = item._asdict() if isinstance(item, Problem) else item
        problem = Problem(*(row[name] for name in Problem._fields))
        # Errors are all of one kind, and so are failed jobs, whatever the provider's reason.
        by_text = problem.severity == "error" or problem.kind == "failed_job"
        key: tuple[str, str]
        key = problem.severity, _PARTICULARS.sub("", problem.cause) if by_text else problem.kind
        cause = causes.get(key) or causes.setdefault(key, _Cause(problem))
        cause.hashes.append(hash(problem))
        cause.systems[row.get("system") or "the reference"] = None
    return [causes[key].line() for key in sorted(causes, key=lambda key: _ORDER[key[0]])]
