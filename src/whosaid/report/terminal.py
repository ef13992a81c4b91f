"""Printing results and problems."""

import json
import sys
from collections.abc import Iterable
from datetime import datetime

from whosaid.model.problems import Problem
from whosaid.report.escapes import printable
from whosaid.report.table import Table
from whosaid.results.schema import Row

_ORDER = {"note": 0, "warning": 1, "error": 2}


def print_tables(tables: Iterable[Table]) -> None:
    print("\n\n".join(table.as_text() for table in tables))


def print_json(value: object) -> None:
    print(json.dumps(value, indent=2, default=datetime.isoformat, allow_nan=False))


def print_problems(problems: Iterable[Problem | Row]) -> None:
    for line in summarize(problems):
        print(f"whosaid: {printable(line)}", file=sys.stderr)


def summarize(problems: Iterable[Problem | Row]) -> list[str]:
    """One line for each kind of problem of each system, with errors last."""
    kinds: dict[tuple[object, ...], list[Problem]] = {}
    for item in problems:
        row = item._asdict() if isinstance(item, Problem) else item
        problem = Problem(*(row[field] for field in Problem._fields))
        # A provider's reason for a failed job is worth a line of its own.
        kind = problem.cause if problem.kind == "failed_job" else problem.kind
        kinds.setdefault((row.get("corpus"), row.get("system"), kind), []).append(problem)
    lines = [
        f"{first.severity}: {first}" + (f" (and {len(more)} more like it)" if more else "")
        for first, *more in sorted(kinds.values(), key=lambda found: _ORDER[found[0].severity])
    ]
    return list(dict.fromkeys(lines))
