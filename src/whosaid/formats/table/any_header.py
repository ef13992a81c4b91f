"""A table whose columns may have any names, such as the user's metadata."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from whosaid.formats import binary, headers
from whosaid.formats.document import Document
from whosaid.formats.rows import plain
from whosaid.formats.table import delimited, excel, grid, parquet, records
from whosaid.formats.table.column import Column, Table
from whosaid.model.problems import quoted

MOST_CELLS = 3_000_000
"""The table is held whole, and travels with the job."""

Rows = list[tuple[int, list[Any]]]
"""Each row's line, and its cells."""


def read(document: Document) -> Table:
    """The columns that have a name and a value, without blank rows and totals."""
    if document.data.startswith(binary.PARQUET):
        table = parquet.read(document)
    elif document.json is not None:
        table = records.table_of(document, _objects(document))
    elif document.binary == binary.EXCEL:
        table = _of_workbook(document)
    else:
        table = _of_text(document)
    _expect(document, sum(len(column.values) for column in table.columns))
    return table._replace(columns=[c for c in table.columns if c.name and c.distinct])


def _expect(document: Document, cells: int) -> None:
    if cells > MOST_CELLS:
        raise document.error(
            f"has over {MOST_CELLS:,} cells, which is the limit; keep fewer columns"
        )


def _objects(document: Document) -> list[Any]:
    """The rows of a list, of `{id: {column: value}}`, or of `{column: [values]}`."""
    value = document.json
    if not isinstance(value, dict):
        return document.rows or list(value)
    if all(isinstance(row, dict) for row in value.values()):
        return [{"id": id} | row | {"id": id} for id, row in value.items()]
    if all(isinstance(cells, list) for cells in value.values()):
        if len(value) == 1:  # As in {"calls": [...]}.
            return list(*value.values())
        if len(set(map(len, value.values()))) == 1:
            return [dict(zip(value, row, strict=True)) for row in zip(*value.values(), strict=True)]
    return document.rows


def _of_workbook(document: Document) -> Table:
    sheets = {name: list(enumerate(rows, 1)) for name, rows in excel.sheets(document).items()}
    found = {name: rows[_header(rows) :] for name, rows in sheets.items() if _usual_width(rows) > 1}
    keyed = {name: rows for name, rows in found.items() if _names_a_key(rows[0][1])}
    first, *others = keyed or found or [""]
    if others:
        raise document.error(f"has {len(others) + 1} sheets that may be the table; keep one")
    return _table(document, found.get(first, []))


def _of_text(document: Document) -> Table:
    def opening(mark: str) -> Rows:
        return [(at, delimited.cells(line, mark)) for at, line in enumerate(document.head)]

    def regularity(mark: str) -> int:
        """Decimal commas part the rows as evenly as semicolons do, but not the header."""
        sizes = Counter(len(row) for _, row in opening(mark) if row[1:])
        return max(sizes.values(), default=0)

    if not document.text.strip():
        return Table([])
    delimiter = max("\t;|,", key=regularity)
    _expect(document, document.text.count("\n") + document.text.count(delimiter))
    first = document.head[_header(opening(delimiter))]
    skipped = next(at for at, line in enumerate(document.lines) if line[:2000] == first)
    rows = list(delimited.records(document, skipped, delimiter))
    width = len(rows[0][1])
    for line, row in (one for one in rows if len(one[1]) != width):
        # Editors trim the delimiter before an empty last cell; a shorter row has lost more.
        is_short = 0 < _width(row) <= len(row) < _width(rows[0][1]) - 1
        if _width(row) > width or (is_short and not grid.is_total(row)):
            advice = f"; put quotes around text with a {delimiter!r}" * (not is_short)
            cause = f"this row has {len(row)} cells and the header {width}{advice}"
            raise document.error(cause, line)
    table = _table(document, [(line, [" ".join(c.split()) for c in row]) for line, row in rows])
    delimited.plain_numbers([c.values for c in table.columns if c.is_number], delimiter)
    return table._replace(columns=[Column(c.name, c.values) for c in table.columns])


def _header(rows: Rows) -> int:
    """The position of the first row that is as wide as the table. A title is narrower."""
    width, top = _usual_width(rows), [row for _, row in rows[: grid.TITLE_ROWS]]
    filled = [at for at, row in enumerate(top) if sum(bool(str(c).strip()) for c in row) > 1]
    keyed = [at for at in filled if _names_a_key(top[at])]
    return next(iter(keyed or [at for at in filled if _width(top[at]) >= width] or filled), 0)


def _names_a_key(row: Sequence[Any]) -> bool:
    """Whether a cell is `session`, `speaker` or the like of `call_id`, as no value is."""
    return any(
        plain(name) in ("id", "session", "speaker")
        or (
            plain(name).endswith(("id", "name")) and headers.fields([name]) & {"session", "speaker"}
        )
        for name in row
    )


def _usual_width(rows: Rows) -> int:
    widths = Counter(filter(None, (_width(row) for _, row in rows[:200])))
    return max(widths, key=lambda width: (widths[width], width), default=0)


def _width(row: Sequence[Any]) -> int:
    width = len(row)
    while width and not str(row[width - 1]).strip():
        width -= 1
    return width


def _table(document: Document, rows: Rows) -> Table:
    """Of rows that start with the header."""
    if not rows:
        return Table([])
    (top, header), *rest = rows
    kept = [(line, row) for line, row in rest if _width(row) and row != header]
    while kept and grid.is_total(kept[-1][1]):
        kept.pop()
    names = [" ".join(str(name).split()) for name in header]
    for name, count in Counter(filter(None, names)).items():
        if count > 1:
            raise document.error(f"has {count} columns named {quoted(name)}; rename one", top)
    columns = [
        Column(name, [row[at] if at < len(row) else "" for _, row in kept])
        for at, name in enumerate(names)
    ]
    return Table(columns, [line for line, _ in kept].__getitem__, typed=True)
