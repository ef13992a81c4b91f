"""A table with named columns: CSV, TSV, Parquet, JSON Lines or a JSON list of objects."""

from collections.abc import Callable
from copy import copy
from typing import Any

from whosaid.files import stem
from whosaid.formats import binary, columns, delimited, names, parquet
from whosaid.formats.document import Document
from whosaid.formats.rows import Row, check_rows, plain, read_columns, seconds
from whosaid.formats.times import look_like_milliseconds
from whosaid.model.problems import some
from whosaid.model.segments import Segment

_LISTS = ("segments", "utterances", "turns", "transcript", "rows", "records", "data")


def detect(document: Document) -> bool:
    if document.data.startswith(binary.PARQUET):
        header = parquet.header(document)
        # whosaid's own results may lie in an input folder, and have columns such as `words`.
        return not {"run_id", "attempt", "format_version"} <= set(header) and bool(
            columns.choose(header)
        )
    if document.json is None:
        return delimited.find_header(document) is not None
    rows = _rows(document)
    if rows is document.rows and not isinstance(document.json, list):
        # One object alone is more often a run's settings than a table of one row.
        chosen = columns.choose(list(rows[0])) if rows else {}
        return "start" in chosen or any(c.name == "speaker" for c in chosen.values())
    first = rows[0] if rows else {}
    if any(isinstance(first.get(key), list) for key in ("utterances", "segments")):
        return False  # Each row is a whole response.
    flat = not any(isinstance(value, list | dict) for value in first.values())
    return bool(columns.choose(_header(rows[:20]))) or (flat and isinstance(first.get("text"), str))


def read(document: Document) -> list[Segment]:
    line_of: Callable[[int], int | None] = lambda _: None  # noqa: E731
    unused: list[str] = []
    if document.data.startswith(binary.PARQUET):
        chosen = _choose(document, parquet.header(document))
        values = parquet.read(document, chosen)
    elif document.json is None:
        header, rows, lines = delimited.read(document)
        chosen = _choose(document, header)
        values = {field: [row[at.position] for row in rows] for field, at in chosen.items()}
        line_of = lines.__getitem__
        used = {column.position for column in chosen.values()}
        unused = [f'"{name:.30}"' for at, name in enumerate(header) if name and at not in used]
    else:
        objects = _rows(document)
        line_of = document.line_of_row if objects is document.rows else line_of
        check_rows(document, objects, line_of)
        keys = _header(objects)
        chosen = _choose(document, keys, or_text=True)
        values = {
            field: [o.get(keys[at.position]) for o in objects] for field, at in chosen.items()
        }

    for field, column in chosen.items():
        if column.holds_file_names:
            values[field] = [stem(v) if isinstance(v, str) else v for v in values[field]]
        elif field in columns.TIMES:
            values[field] = _times(values[field], column.in_milliseconds)
    segments = read_columns(document, values, line_of)
    if look_like_milliseconds(segments):  # As in Whisper's TSV.
        document.warn("time_unit", "the times are too long for seconds: read as milliseconds")
        for segment in segments:
            segment.start, segment.end = _times([segment.start, segment.end], True)
    is_word = "text" in chosen and chosen["text"].name == "word"
    for index, segment in enumerate(segments):
        segment.is_word = is_word
        segment.text = segment.text or ("" if "text" in chosen else None)
        segment.line = line_of(index) if document.json is None else None
    if document.data and "speaker" not in chosen:
        segments = _named_in_text(document, segments)
    if document.json is None:
        names.unify(document, segments)
        unnamed = "speaker" not in chosen and not any(segment.speaker for segment in segments)
        lacking = "speaker" if unnamed else None if "text" in chosen else "text"
        if lacking and unused:
            cause = f'has no {lacking} column; if it is one of {some(unused)}, name it "{lacking}"'
            document.warn("column_missing", cause)
    return segments


def _named_in_text(document: Document, rows: list[Segment]) -> list[Segment]:
    """Split cells of `Name: words` into turns. A cell may hold a whole call."""
    if not rows or not names.candidate((rows[0].text or "").strip()):
        return rows
    lines = [(row, line.strip()) for row in rows for line in (row.text or "").strip().split("\n")]
    found = names.prefixes(document, [line for _, line in lines], [r.line or 1 for r, _ in lines])
    if not found[0] or sum(map(bool, found)) < max(2, len(rows) / 2):
        return rows
    turns: list[Segment] = []
    said: list[list[str]] = []
    for index, ((row, line), prefix) in enumerate(zip(lines, found, strict=True)):
        if not prefix and row is lines[index - 1][0]:
            said[-1].append(line)
            continue
        above = turns[-1].speaker if turns and turns[-1].session == row.session else None
        turns.append(copy(row))
        turns[-1].speaker = prefix.name if prefix else above
        said.append([prefix.rest if prefix else line])
    for turn, parts in zip(turns, said, strict=True):
        turn.text = " ".join(filter(None, parts))
    return turns


def _rows(document: Document) -> list[Row]:
    for key in _LISTS if isinstance(document.json, dict) else ():
        rows = document.json.get(key)
        if isinstance(rows, list) and rows and isinstance(rows[0], dict):
            return rows
    return document.rows


def _header(rows: list[Row]) -> list[str]:
    return list(dict.fromkeys(key for row in rows if isinstance(row, dict) for key in row))


def _choose(
    document: Document, header: list[str], or_text: bool = False
) -> dict[str, columns.Column]:
    chosen = columns.choose(header)
    if not chosen and or_text and "text" in header:
        return {"text": columns.Column(header.index("text"), "text")}
    if not chosen:
        raise document.error(delimited.NO_HEADER)
    plain_names = list(map(plain, header))
    for column in chosen.values():
        if plain_names.count(plain_names[column.position]) > 1:
            raise document.error(f'has two columns named "{column.name}"; remove or rename one')
    return chosen


def _times(values: list[Any], in_milliseconds: bool) -> list[Any]:
    return list(map(_from_milliseconds, values)) if in_milliseconds else values


def _from_milliseconds(value: Any) -> Any:
    try:
        time = seconds(value)
    except ValueError:
        return value  # `read_columns` says where it is.
    return time and time / 1000
