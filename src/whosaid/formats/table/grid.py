"""A table from rows of cells, as spreadsheets hold them: a title, a header, rows and totals."""

import re
from collections.abc import Iterable, Sequence
from operator import itemgetter
from typing import Any

from whosaid.formats import headers, load
from whosaid.formats.document import Document
from whosaid.formats.rows import plain
from whosaid.formats.table.column import Column, Table, expect_table

TITLE_ROWS = 20
"""The header is among this many rows."""

_NOT_A_NAME = re.compile(r"^\s*+\d++[.:]\d|(?:\S++\s++){7}")
_TOTAL = re.compile(r"\s*+(grand total|totals?|sum):?\s*+", re.IGNORECASE)


def find_header(
    document: Document, rows: Sequence[Sequence[str]], *, surely_a_table: bool
) -> int | None:
    """The row that names most fields. In a file that may be prose, one is not enough."""
    given = {plain(name) for name in document.columns.values() if not name.isdecimal()} - {""}

    def merit(cells: Sequence[str]) -> int:
        if any(len(cell) > 80 or _NOT_A_NAME.search(cell) for cell in cells):
            return 0
        found = headers.fields(cells)
        if not found & {"text", "speaker", "session", "start"}:
            found = set()
        return len(found) + 2 * len(given.intersection(map(plain, cells)))

    merits = list(map(merit, rows))
    best = max(merits, default=0)
    if best > 1:
        return merits.index(best)
    # One known name may as well be a cell, unless no row above it is as full.
    sizes = [sum(map(bool, cells)) for cells in rows]
    at = merits.index(best) if best and surely_a_table else None
    return at if at is not None and max(sizes[:at], default=0) < sizes[at] else None


def numbers(width: int) -> list[str]:
    """The header of a table that has none."""
    return [str(number) for number in range(1, width + 1)]


def has_numbered_columns(document: Document) -> bool:
    """Whether the user has given columns by number, as for a table without a header."""
    return any(name.isdecimal() for name in document.columns.values())


def table_of(document: Document, header: list[str], rows: Iterable[tuple[int, list[Any]]]) -> Table:
    """`rows` come with their line numbers, and are no longer than the header."""
    fields = [headers.meaning(name).field for name in header]
    kept: list[list[Any]] = []
    lines = []
    expect_table(document, 0, len(header))
    for line, row in rows:
        first = str(row[0]).strip() if row else ""
        if not first and not "".join(map(str, row)).strip():
            continue
        if (not kept or _TOTAL.fullmatch(first)) and _is_no_data(row, fields):
            document.leave_out("a row of units or totals", 1, "row")
            continue
        if len(row) != len(header):
            document.expect(load.CELL, max(len(header) - len(row), 0), more=True)
            row = [*row, *[""] * len(header)][: len(header)]
        kept.append(row)
        lines.append(line)
    columns = [Column(name, list(map(itemgetter(at), kept))) for at, name in enumerate(header)]
    return Table(columns, lines.__getitem__, typed=True)


def is_total(row: Sequence[Any]) -> bool:
    return _TOTAL.fullmatch(str(row[0])) is not None


def _is_no_data(row: Sequence[Any], fields: Sequence[str | None]) -> bool:
    """Whether a row is a spreadsheet's totals, or units or a rule under the header."""

    def under(*wanted: str) -> str:
        pairs = zip(fields, row, strict=False)
        return "".join(str(cell or "").strip() for field, cell in pairs if field in wanted)

    if is_total(row):
        return under("text") in ("", str(row[0]).strip()) and fields[0] != "text"
    times = under(*headers.TIMES)
    units = times and not any(map(str.isdigit, times)) and not under("speaker", "text")
    return bool(units) or not "".join(map(str, row)).strip(" -:")
