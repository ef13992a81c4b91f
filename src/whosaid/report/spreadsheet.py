"""Writing rows as CSV, in which users' text stays text."""

import csv
import io
import re
from collections.abc import Sequence

from whosaid.report.escapes import printable
from whosaid.results.schema import Row

# Some spreadsheets skip leading spaces, and take the full-width signs for the plain ones.
_FORMULA = re.compile(r"(?!-[0-9]+(\.[0-9]+)?\Z)\s*[-=+@\uff0d\uff1d\uff0b\uff20]")


def as_csv(rows: Sequence[Row], columns: Sequence[str] = ()) -> str:
    """A header and the rows. The columns are those given, and then any others that a row has.

    >>> print(as_csv([{"name": "=1+1", "gap": -0.5}, {"name": "a, b", "gap": None}]), end="")
    name,gap
    '=1+1,-0.5
    "a, b",
    """
    names = list(dict.fromkeys([*columns, *(name for row in rows for name in row)]))
    written = io.StringIO()
    writer = csv.writer(written, lineterminator="\n")
    writer.writerow(map(_cell, names))
    writer.writerows([_cell(row.get(name)) for name in names] for row in rows)
    return written.getvalue()


def _cell(value: object) -> object:
    if isinstance(value, bool):
        return str(value).lower()
    if not isinstance(value, str):
        return value
    text = printable(value)
    return f"'{text}" if _FORMULA.match(text) else text
