"""Tables in JSON and in Python: a list of objects, or rows that each hold a recording's lists."""

from collections.abc import Iterator, Sequence
from itertools import chain, repeat
from typing import Any

from whosaid.formats import headers, load
from whosaid.formats.document import Document, UnknownFormatError
from whosaid.formats.rows import DEVICES, Row, check_rows, plain
from whosaid.formats.table.column import Column, Table, expect_table
from whosaid.model.problems import quoted, some


def is_table(document: Document) -> bool:
    return bool(_candidates(document))


def has_own_speakers(document: Document) -> bool:
    """Whether rows have labels under another name than `speaker`."""
    return any(
        isinstance(value, str | int) and key != "speaker" and "speaker" in headers.fields([key])
        for rows in _candidates(document).values()
        for key, value in rows[0].items()
        if not plain(key).startswith("channel")
    )


def read(document: Document) -> Table:
    found = _candidates(document)
    if not found:
        raise document.error("holds no list of objects with a speaker or a text")
    (name, rows), *others = sorted(found.items(), key=lambda item: _merit(item[1]), reverse=True)
    # A response lists its words again as sentences, or some of them as entities: with other keys.
    rivals = [
        other
        for other, theirs in others
        if (theirs[0].keys() == rows[0].keys() and _said(theirs) != _said(rows))
        or len(_said(theirs)) > 1.1 * len(_said(rows))
    ]
    if rivals:
        cause = (
            f"holds several lists that may be the transcript ({some(map(quoted, [name, *rivals]))})"
        )
        raise UnknownFormatError(f"{cause}; save one list with a session column", document.name)
    for other, theirs in others:
        document.leave_out(f'the list "{other:.30}"', len(theirs), "row")
    return table_of(document, rows)


def table_of(document: Document, rows: Sequence[Row]) -> Table:
    line_of = document.line_of_row if rows is document.rows else lambda _: None
    check_rows(document, rows, line_of)
    if words := _words_of_turns(document, rows):
        return table_of(document, words)
    keys = dict.fromkeys(chain.from_iterable(rows))
    expect_table(document, len(rows), len(keys))
    columns = [Column(str(key), list(map(dict.get, rows, repeat(key)))) for key in keys]
    return with_lists_unrolled(
        document, Table([*chain.from_iterable(map(_flat, columns))], line_of)
    )


def _words_of_turns(document: Document, rows: Sequence[Row]) -> list[Row]:
    """A row for each word, if the rows are turns that hold their text only as a list of objects."""
    first = next((row for row in rows[:50] if any(lists_in(row, depth=1))), {})
    lists = [(key, items) for key, items in lists_in(first, depth=1) if _is_text(key)]
    cells = (cell for row in rows for key, cell in row.items() if _is_text(key))
    if len(lists) != 1 or any(isinstance(cell, str) for cell in cells):
        return []
    [(key, items)] = lists
    own = headers.fields(items[0])
    if "text" not in own or document.columns.get("text", key) not in (key, *items[0]):
        return []
    if document.columns.get("text") == key and key not in items[0]:
        document.columns = {name: c for name, c in document.columns.items() if name != "text"}
    own |= {*headers.TIMES} if "start" in own else set()
    words: list[Row] = []
    for number, row in enumerate(rows, 1):
        said = row.get(key) or []
        if not isinstance(said, list) or not all(isinstance(word, dict) for word in said):
            raise document.error(f"{quoted(key)} in row {number} is not a list of objects")
        turn = {name: value for name, value in row.items() if not headers.fields([name]) & own}
        expect_table(document, len(words) + len(said), len(turn) + len(items[0]))
        words += [turn | word for word in said]
    return words


def _is_text(key: object) -> bool:
    return headers.fields([key]) == {"text"}


def with_lists_unrolled(document: Document, table: Table) -> Table:
    """A row for each item, if each row is a recording with lists of speakers, times or texts."""
    lists = [c for c in table.columns if all(isinstance(v, list) for v in c.values)]
    lists = [c for c in lists if c.meaning.rank != headers.RELATED and c.meaning.field]
    speakers = [c for c in lists if c.meaning.field == "speaker"]

    def parallel(speaker: Column) -> list[Column]:
        sizes = list(map(len, speaker.values))
        return [c for c in lists if list(map(len, c.values)) == sizes]

    lists = max(map(parallel, speakers), key=_completeness, default=[])
    if len(lists) < 2:
        return table
    sizes = list(map(len, lists[0].values))
    document.expect(load.LINE, sum(sizes))
    about = [c for c in table.columns if c.is_unique and not c.is_nested and not c.is_prose]
    named = [c for c in about if c.name in document.columns.values() or plain(c.name) == "id"]
    named += [c for c in about if c.meaning.field == "session" or c.holds_files]
    if named or sizes[1:]:
        ids = named[0] if named else Column("row number", list(range(len(sizes))))
        document.columns = {"session": ids.name} | document.columns
        ids = Column(ids.name, [[id] * size for id, size in zip(ids.values, sizes, strict=True)])
        lists = [ids, *(c for c in lists if c.meaning.field != "session")]
    if not any(column.meaning.field == "text" for column in lists):
        for column in table.columns:
            if column.is_prose and column.meaning.field in (None, "text") and not column.is_nested:
                cause = f"has words in {quoted(column.name)} that do not line up with its speakers"
                raise UnknownFormatError(cause, document.name)
    return Table([Column(c.name, list(chain.from_iterable(c.values))) for c in lists])


def _flat(column: Column) -> Iterator[Column]:
    """An object's fields as columns of their own, and a pair of times as two."""
    first = next(filter(None, column.values), None)
    if isinstance(first, dict) and DEVICES.isdisjoint(first) and len(first) < 20:
        for key in first:
            values = [v.get(key) if isinstance(v, dict) else None for v in column.values]
            yield Column(f"{column.name}.{key}", values)
    elif plain(column.name) in ("timestamp", "time", "times", "span") and _is_pair(first):
        for at, name in enumerate(("start", "end")):
            values = [v[at] if _is_pair(v) else None for v in column.values]
            yield Column(f"{column.name}.{name}", values)
    else:
        yield column


def _is_pair(value: Any) -> bool:
    return isinstance(value, list | tuple) and len(value) == 2 and not isinstance(value[0], list)


def _candidates(document: Document) -> dict[str, list[Row]]:
    """The lists of objects that may be a transcript's rows, by their place in the JSON."""
    value = document.json
    if isinstance(value, list):
        return {"": document.rows} if _are_rows(document, document.rows) else {}
    if rows := _keyed_rows(document, value):
        return {"": rows}
    lists = dict(lists_in(value))
    found = {name: rows for name, rows in lists.items() if _are_rows(document, rows)}
    # One object alone is a row only if it plainly is, since settings look much the same.
    if (
        not lists
        and headers.fields(value or ()) & {"text", "start"}
        and _are_rows(document, [value])
    ):
        document.loose = "speaker" not in headers.fields(value)
        return {"": document.rows}
    return found


def _keyed_rows(document: Document, value: Any) -> list[Row]:
    """The rows of an object that has a key for each column, or for each recording."""
    if not isinstance(value, dict):
        return []
    cells = [list(v.values()) if isinstance(v, dict) else v for v in value.values()]
    sizes = {len(one) if isinstance(one, list) else 0 for one in cells}
    is_flat = 0 not in sizes and not any(isinstance(one[0], dict | list) for one in cells)
    if is_flat and len(sizes) == 1 and "text" in headers.fields(value):
        document.expect(load.LINE, len(cells[0]))
        return [dict(zip(value, row, strict=True)) for row in zip(*cells, strict=True)]
    if all(isinstance(v, dict) and "text" in headers.fields(v) for v in value.values()):
        return [{"id": id} | row for id, row in value.items()] if value and is_flat else []
    if document.is_format_given and all(isinstance(v, str) for v in value.values()):
        rows = [{"session": id, "text": text} for id, text in value.items()]
        return [] if "text" in headers.fields(value) else rows
    return []


def lists_in(value: Any, place: str = "", depth: int = 3) -> Iterator[tuple[str, list[Row]]]:
    if isinstance(value, dict) and depth:
        for key, inner in value.items():
            yield from lists_in(inner, f"{place}.{key}".removeprefix("."), depth - 1)
    elif isinstance(value, list) and value and isinstance(value[0], dict):
        yield place, value


def _are_rows(document: Document, rows: Sequence[Row]) -> bool:
    sample = [row for row in rows[:50] if isinstance(row, dict)]
    found = headers.fields({key for row in sample for key in row})
    for row in sample:
        for _, inner in lists_in(row, depth=2):
            # Each row is then a whole response, whose speakers its own text would lose.
            if ("speaker" not in found and "speaker" in headers.fields(inner[0])) or (
                "start" not in found and any(map(_has_phrase, inner[:5]))
            ):
                return False
    texts = (v for row in sample for k, v in row.items() if _is_text(k))
    has_text = any(isinstance(value, str | list | int | float) for value in texts)
    has_prose = any(map(_has_phrase, sample))
    return bool(sample) and bool(
        has_text or document.columns or "speaker" in found or (has_prose and found)
    )


def _has_phrase(row: object) -> bool:
    cells = row.values() if isinstance(row, dict) else ()
    return any(isinstance(cell, str) and " " in cell.strip() for cell in cells)


def _merit(rows: Sequence[Row]) -> tuple[bool, ...]:
    found = headers.fields(rows[0])
    phrases = _has_phrase({key: cell for key, cell in rows[0].items() if not headers.fields([key])})
    return ("text" in found or phrases) and "speaker" in found, "text" in found, "start" in found


def _said(rows: Sequence[Row]) -> str:
    """The letters of a list's longest text column."""
    keys = [key for key, cell in rows[0].items() if isinstance(cell, str)]
    meanings = {key: headers.meaning(str(key)).field for key in keys}
    keys = [key for key in keys if meanings[key] == "text"] or [k for k in keys if not meanings[k]]
    texts = ("".join(str(r.get(key) or "") for r in rows if isinstance(r, dict)) for key in keys)
    return max(map(plain, texts), key=len, default="")


def _completeness(columns: Sequence[Column]) -> tuple[bool, int]:
    found = headers.fields(column.name for column in columns)
    return "text" in found, len(found)
