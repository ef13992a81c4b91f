"""The log of a streaming recognizer, in which a column tells final rows from partial ones."""

import re
from itertools import compress

from whosaid.formats.document import Document
from whosaid.formats.rows import plain
from whosaid.formats.table.column import Column, Table

_PARTIAL = re.compile("partial|interim", re.IGNORECASE)
_FLAG = re.compile("(?:is)?(?:(final|endofturn)|partial|interim)")
_TRUTH = {"true": True, "1": True, "false": False, "0": False}


def final_rows(document: Document, table: Table) -> Table:
    keep = next(filter(None, map(_finals, table.columns)), None)
    if not keep or all(keep):
        return table
    if not any(keep):
        raise document.error("holds partial results and no final one, so it may be cut off")
    document.leave_out("partial results", keep.count(False), "row")
    positions = list(compress(range(len(keep)), keep))
    columns = [Column(c.name, list(compress(c.values, keep))) for c in table.columns]
    return Table(columns, lambda index: table.line_of(positions[index]), table.typed)


def _finals(column: Column) -> list[bool] | None:
    """For each row whether it is final, if the column says so."""
    name = plain(column.name)
    if (flag := _FLAG.fullmatch(name)) and all(c.lower() in _TRUTH for c in column.distinct):
        return [_TRUTH.get(cell.lower()) is not (not flag[1]) for cell in column.cells]
    is_kind = name.endswith(("type", "event", "status", "kind"))
    if is_kind and any(map(_PARTIAL.search, column.distinct[:10])):
        return [not _PARTIAL.search(cell) for cell in column.cells]
    return None
