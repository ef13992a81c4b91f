"""Excel workbooks. With several sheets of speech and no session column, each sheet is a session."""

import io
import warnings
from collections.abc import Iterator
from datetime import datetime, time, timedelta
from itertools import islice
from typing import Any

from whosaid.files import explained
from whosaid.formats import load
from whosaid.formats.document import Document
from whosaid.formats.table import grid
from whosaid.formats.table.column import Table


def read(document: Document) -> dict[str, Table]:
    """The sheets that have a header, by name."""
    tables = {}
    for title, rows in sheets(document).items():
        if table := _table(document, rows):
            tables[title] = table
        elif rows:
            document.leave_out(f'the sheet "{title}", which has no header', len(rows), "row")
    return tables


def sheets(document: Document) -> dict[str, list[list[Any]]]:
    """Every sheet's rows of cells, by its name."""
    import openpyxl

    document.expect_xml()
    found = {}
    with explained(document.name), warnings.catch_warnings():
        warnings.simplefilter("ignore")  # About styles and extensions, which are not read.
        book = openpyxl.load_workbook(io.BytesIO(document.data), read_only=True, data_only=True)
        for sheet in book.worksheets:
            sheet.reset_dimensions()  # Some writers state them wrongly.
            found[sheet.title] = list(_rows(document, sheet))
    return found


def _rows(document: Document, sheet: Any) -> Iterator[list[Any]]:
    """The XML does not show their size: it leaves out empty cells, and stores a text once."""
    rows = sheet.iter_rows(values_only=True)
    while some := [list(map(_value, row)) for row in islice(rows, 100)]:
        document.expect(load.CELL, len(some) + sum(map(len, some)), more=True)
        texts = (cell for row in some for cell in row if type(cell) is str)
        document.expect(load.BYTE, sum(map(len, texts)), more=True)
        yield from some


def _table(document: Document, rows: list[list[Any]]) -> Table | None:
    width = max(map(len, rows), default=0)
    texts = [
        [str(cell) for cell in row] + [""] * (width - len(row)) for row in rows[: grid.TITLE_ROWS]
    ]
    at = grid.find_header(document, texts, surely_a_table=True)
    if at is not None:
        return grid.table_of(document, texts[at], enumerate(rows[at + 1 :], at + 2))
    if rows and grid.has_numbered_columns(document):
        return grid.table_of(document, grid.numbers(width), enumerate(rows, 1))
    return None


def _value(cell: Any) -> Any:
    if isinstance(cell, time):  # What a spreadsheet makes of 0:01:05.
        return datetime.combine(datetime.min, cell) - datetime.min
    return "" if cell is None else cell if isinstance(cell, int | float | timedelta) else str(cell)
