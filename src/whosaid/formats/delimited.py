"""CSV and TSV, as programs and spreadsheets save them."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import compress, pairwise

from whosaid.formats import columns
from whosaid.formats.document import Document
from whosaid.model import limits

NO_HEADER = "has no header that names its columns, such as session, speaker, start, end and text"

_TOTAL = re.compile(r"\s*+(grand total|totals?|sum):?\s*+", re.IGNORECASE)
_COMMA_DECIMALS = re.compile(r"-?(?:\d+|[1-9]\d{0,2}(?:[.\s]\d{3})+)(?:,\d+)?")
_POINT_DECIMALS = re.compile(r"-?(?:\d+|[1-9]\d{0,2}(?:[,\s’']\d{3})+)(?:\.\d+)?")


def find_header(document: Document) -> tuple[str, str] | None:
    """The line that names the columns, which may stand under a title, and its delimiter."""
    for line in document.head[:20]:
        for delimiter in "\t,;|":
            if delimiter in line and columns.choose(_cells(line, delimiter)):
                return line, delimiter
    return None


def read(document: Document) -> tuple[list[str], list[list[str]], list[int]]:
    """The header, the rows under it, each as long as the header, and their line numbers."""
    found = find_header(document)
    if not found:
        raise document.error(NO_HEADER)
    opening, delimiter = found
    skipped = next(at for at, line in enumerate(document.lines) if line.startswith(opening))
    records = _records(document, skipped, delimiter)
    _, header = next(records)
    chosen = columns.choose(header)
    needed = max((column.position for column in chosen.values()), default=0)
    rows: list[list[str]] = []
    lines = []
    for line, row in records:
        if row == header or not "".join(row).strip():
            continue
        if _is_furniture(row, chosen, is_first=not rows):
            continue
        # Editors trim the delimiter before an empty last cell, but leave the line's end.
        trimmed = len(row) == needed and line < len(document.lines)
        if (len(row) <= needed and not trimmed) or "".join(row[len(header) :]).strip():
            cause = f"this row has {len(row)} cells and the header {len(header)}"
            advice = f'; put quotes around text with a "{delimiter}"' if row[len(header) :] else ""
            raise document.error(cause + advice, line)
        rows.append(row if len(row) > needed else [*row, ""])
        lines.append(line)
    positions = [chosen[field].position for field in columns.TIMES if field in chosen]
    _plain_numbers(rows, positions, delimiter)
    _fill_down(document, rows, lines, chosen)
    return header, rows, lines


def _fill_down(
    document: Document, rows: list[list[str]], lines: list[int], chosen: dict[str, columns.Column]
) -> None:
    """Fill the blanks of a session or speaker that is given only where it changes."""
    keys = [chosen[field].position for field in ("session", "speaker") if field in chosen]
    for at in keys:
        blanks = [index for index, row in enumerate(rows) if not row[at].strip()]
        if not blanks or blanks[0] == 0:
            continue
        outer = keys[: keys.index(at)]  # A speaker does not run on into the next session.
        runs_on = [all(a[key] == b[key] for key in outer) for a, b in pairwise(rows)]
        repeats = (a[at].strip() and a[at] == b[at] for a, b in pairwise(rows))
        if any(compress(repeats, runs_on)):
            continue
        for index in blanks:
            if runs_on[index - 1]:
                rows[index][at] = rows[index - 1][at]
        cause = f"blank cells in column {at + 1} were taken to repeat the cell above"
        document.warn("cells_filled", cause, lines[blanks[0]])


def _is_furniture(row: list[str], chosen: dict[str, columns.Column], is_first: bool) -> bool:
    """Whether a row is a spreadsheet's totals, or units or a rule under the header."""
    if not (is_first or _TOTAL.fullmatch(row[0])):
        return False
    cells = {field: "".join(row[at.position : at.position + 1]) for field, at in chosen.items()}
    if _TOTAL.fullmatch(row[0]):
        return not cells.get("text", "").strip()
    times = "".join(cells.get(field, "") for field in columns.TIMES)
    units = times.strip() and not any(map(str.isdigit, times))
    said = cells.get("speaker", "") + cells.get("text", "")
    return bool(units and not said.strip()) or not "".join(row).strip(" -:")


def _cells(line: str, delimiter: str) -> list[str]:
    return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))


def _records(document: Document, skipped: int, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    lines = document.lines[skipped:]
    if delimiter in "\t|" and _is_unquoted(lines, delimiter):
        yield from enumerate((line.split(delimiter) for line in lines), skipped + 1)
        return
    csv.field_size_limit(max(csv.field_size_limit(), limits.FILE_BYTES))
    # A space after a closing quote is harmless, but the strict parser would refuse it.
    text = re.sub(r'" ++$', '"', "\n".join(lines), flags=re.MULTILINE)
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True)
    line = skipped + 1
    try:
        for row in reader:
            yield line, row
            line = skipped + reader.line_num + 1
    except csv.Error:
        cause = "a quote that opens a cell does not close it; double any quote inside a cell"
        raise document.error(cause, line) from None


def _is_unquoted(lines: list[str], delimiter: str) -> bool:
    """Whether quotes are just text, as in the TSV that scripts write: a row is then a line."""
    counts = {line.count(delimiter) for line in lines if line.strip()}
    cells = (cell for line in lines if '"' in line for cell in line.split(delimiter))
    return len(counts) == 1 and any(
        cell.startswith('"') and not re.fullmatch(r'"(?:[^"]|"")*+" *', cell) for cell in cells
    )


def _plain_numbers(rows: list[list[str]], positions: list[int], delimiter: str) -> None:
    """Rewrite times that have decimal commas or grouped thousands, if the file shows which."""
    values = {row[at].strip() for row in rows for at in positions}
    if not any("," in value or " " in value or not value.isascii() for value in values):
        return
    commas = {value for value in values if _COMMA_DECIMALS.fullmatch(value)}
    points = {value for value in values if _POINT_DECIMALS.fullmatch(value)}
    if commas <= points and (points - commas or delimiter == ";"):
        decimal = "." if points - commas else ","
    elif points < commas:
        decimal = ","
    else:
        return
    for row in rows:
        for at in positions:
            if row[at].strip() in (points if decimal == "." else commas):
                row[at] = re.sub(rf"[^-\d{decimal}]", "", row[at]).replace(",", ".")
