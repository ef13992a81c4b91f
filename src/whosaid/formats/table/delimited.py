"""CSV and TSV, as programs and spreadsheets save them."""

import csv
import re
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain, islice, repeat, takewhile

from whosaid.formats import headers, load
from whosaid.formats.document import Document
from whosaid.formats.table import grid
from whosaid.formats.table.column import Table
from whosaid.model import limits

_NAMED_AS_TABLE = re.compile(r"\.([ct]sv|nlp)\b", re.IGNORECASE)
_COMMA_DECIMALS = re.compile(r"-?(?:\d+|[1-9]\d{0,2}(?:[.\s]\d{3})+)(?:,\d+)?")
_POINT_DECIMALS = re.compile(r"-?(?:\d+|[1-9]\d{0,2}([,\s’'])\d{3}(?:\1\d{3})*)(?:\.\d+)?")


def is_named_as_table(document: Document) -> bool:
    return _NAMED_AS_TABLE.search(document.name.rpartition("/")[2]) is not None


def find_header(document: Document) -> tuple[str | None, str] | None:
    """The line that names the columns, which may stand under a title, and the delimiter."""
    head, sure = document.head[: grid.TITLE_ROWS], is_named_as_table(document)
    tried = [(line, mark) for line in head for mark in "\t,;|" if mark in line]
    at = grid.find_header(document, [cells(*pair) for pair in tried], surely_a_table=sure)
    if at is not None:
        return tried[at]
    if tried and grid.has_numbered_columns(document):
        return None, max("\t|;,", key=lambda mark: sum(mark in line for line in head))
    return None


def read(document: Document, opening: str | None, delimiter: str) -> Table:
    last_line = document.text.count("\n") + 1
    title = list(takewhile(lambda line: not line.startswith(opening or ""), document.each_line()))
    found = records(document, len(title), delimiter)
    line, first = next(found, (1, []))
    if words := sum(len(text.split()) for text in title):
        document.leave_out("a title above the header", words)
    header = [name.strip() for name in first] if opening else grid.numbers(len(first))
    known = [at for at, name in enumerate(header) if headers.fields([name])]
    needed = max(known, default=len(header) - 1)

    def check(line: int, row: list[str]) -> bool:
        # Editors trim the delimiter before an empty last cell, but leave the line's end.
        short = len(row) < needed + (line == last_line)
        too_long = "".join(row[len(header) :]).strip()
        if too_long or (short and "".join(row).strip() and not grid.is_total(row)):
            cause = f"this row has {len(row)} cells and the header {len(header)}"
            advice = f'; put quotes around text with a "{delimiter}"' if too_long else ""
            raise document.error(cause + advice, line)
        return True

    width = len(header)
    rows = (one for one in found if one[1] != first) if opening else chain([(line, first)], found)
    table = grid.table_of(document, header, (r for r in rows if len(r[1]) == width or check(*r)))
    given = [document.columns.get(field) for field in headers.TIMES]
    times = [c.values for c in table.columns if c.meaning.field in headers.TIMES or c.name in given]
    plain_numbers(times, delimiter)
    return table


def cells(line: str, delimiter: str) -> list[str]:
    return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))


def records(document: Document, skipped: int, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    """The rows after the first `skipped` lines, each with the number of its line."""
    document.expect(load.CELL, document.text.count("\n") + document.text.count(delimiter))
    lines = partial(_lines_from, document, skipped)
    if delimiter in "\t|" and '"' in document.text and _is_unquoted(lines, delimiter):
        yield from enumerate(map(str.split, lines(), repeat(delimiter)), skipped + 1)
        return
    csv.field_size_limit(max(csv.field_size_limit(), 2 * limits.SESSION_CHARACTERS))
    # A space after a closing quote is harmless, but the strict parser would refuse it.
    ended = ((re.sub(r'" ++$', '"', one) if one[-1:] == " " else one) + "\n" for one in lines())
    reader = csv.reader(ended, delimiter=delimiter, skipinitialspace=True, strict=True)
    line = skipped + 1
    try:
        for row in reader:
            yield line, row
            line = skipped + reader.line_num + 1
    except csv.Error as error:
        if "field limit" in str(error):
            cause = f"a cell has over {csv.field_size_limit():,} characters, which is the limit"
            raise document.error(f"{cause}; is a quote left open?", line) from None
        cause = "a quote that opens a cell does not close it; double any quote inside a cell"
        raise document.error(cause, line) from None


def _lines_from(document: Document, skipped: int) -> Iterator[str]:
    return islice(document.each_line(), skipped, None)


def _is_unquoted(lines: Callable[[], Iterator[str]], delimiter: str) -> bool:
    """Whether quotes are just text, as in the TSV that scripts write: a row is then a line."""
    counts = {line.count(delimiter) for line in lines() if line.strip()}
    cells = (cell for line in lines() if '"' in line for cell in line.split(delimiter))
    return len(counts) == 1 and any(
        cell.startswith('"') and not re.fullmatch(r'"(?:[^"]|"")*+" *', cell) for cell in cells
    )


def plain_numbers(columns: list[list[str]], delimiter: str) -> None:
    """Rewrite times that have decimal commas or grouped thousands, if the file shows which."""
    if not any(
        "," in cells or " " in cells or not cells.isascii() for cells in map("".join, columns)
    ):
        return
    values = {cell.strip() for column in columns for cell in column}
    commas = {value for value in values if _COMMA_DECIMALS.fullmatch(value)}
    points = {value for value in values if _POINT_DECIMALS.fullmatch(value)}
    if commas <= points and (points - commas or delimiter == ";"):
        decimal = "." if points - commas else ","
    elif points < commas:
        decimal = ","
    else:
        return
    for column in columns:
        for at, cell in enumerate(column):
            if cell.strip() in (points if decimal == "." else commas):
                column[at] = re.sub(rf"[^-\d{decimal}]", "", cell).replace(",", ".")
