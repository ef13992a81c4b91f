"""A table with named columns: CSV, TSV, Excel, Parquet, JSON Lines or a JSON list of objects."""

import re
from collections.abc import Mapping, Sequence
from itertools import compress, pairwise, zip_longest
from typing import Any

from msgspec.structs import replace

from whosaid import files
from whosaid.formats import binary, choices, fields, headers, load, names, repeats, text
from whosaid.formats.document import Document, UnknownFormatError
from whosaid.formats.rows import Row, plain, read_columns, seconds
from whosaid.formats.table import (
    delimited,
    excel,
    parquet,
    partials,
    records,
    retellings,
    turn_lists,
)
from whosaid.formats.table.choosing import choose
from whosaid.formats.table.column import Column, Table
from whosaid.formats.table.selection import Chosen
from whosaid.formats.times import settle_unit
from whosaid.model.problems import quoted
from whosaid.model.segments import Segment

_OWN_RESULTS = {"run_id", "attempt", "format_version"}
_RANGE = re.compile(r"\W?([\d:.,]++)s?\s*+(?:-->|->|[-–—]|to)\s*+([\d:.,]++)s?\W?")


def detect(document: Document) -> bool:
    if document.data.startswith(binary.PARQUET):
        # whosaid's own results may lie in an input folder, and have columns such as `words`.
        return not set(parquet.header(document)) >= _OWN_RESULTS
    if document.json is not None:
        return records.is_table(document)
    if document.binary:
        return document.binary == binary.EXCEL
    return delimited.is_named_as_table(document) or delimited.find_header(document) is not None


def read(document: Document) -> list[Segment]:
    if document.data.startswith(binary.PARQUET):
        return _segments(document, parquet.read(document))
    if document.json is not None:
        return _segments(document, records.read(document))
    if document.binary == binary.EXCEL:
        if sheets := excel.read(document):
            return _of_sheets(document, sheets)
    elif found := delimited.find_header(document):
        return _segments(document, delimited.read(document, *found))
    cause = (
        "is a table without a header that names a speaker, text or session column; add one, or "
        f'set {document.option} by name or by number, as in "speaker=1,text=2"'
    )
    raise UnknownFormatError(cause, document.name)


def read_rows(document: Document, rows: Sequence[Row], **columns: str) -> list[Segment]:
    """Segments from the rows of a known tool, which says what its `columns` hold."""
    table = records.table_of(document, rows)
    present = {column.name for column in table.columns} | set(choices.PER_SECOND)
    known = dict.fromkeys(choices.FIELDS, "") | {f: n for f, n in columns.items() if n in present}
    document.columns = known
    return _segments(document, table)


def find_speakers(document: Document, segments: list[Segment]) -> list[Segment]:
    """Look for the speakers of JSON that gave none: in a list of their own, or in the text."""
    if "speaker" not in document.columns:
        turn_lists.give_speakers(document, segments, records.lists_in(document.json))
    unlabelled = document.data and not any(segment.speaker for segment in segments)
    return text.named_in_cells(document, segments) if unlabelled else segments


def _of_sheets(document: Document, sheets: Mapping[str, Table]) -> list[Segment]:
    read, refusals = {}, []
    for name, table in sheets.items():
        try:
            read[name] = _segments(document, table)
        except UnknownFormatError as error:
            refusals.append(error)
            document.warn(
                "sheet_skipped", f"the sheet {quoted(name)} has no words, and is left out"
            )
    if not read:
        raise refusals[0]
    for name, segments in read.items():
        for segment in segments if len(read) > 1 else ():
            segment.session = segment.session or name
    return [segment for segments in read.values() for segment in segments]


def _segments(document: Document, table: Table) -> list[Segment]:
    if not table.columns or not table.columns[0].values:
        return []
    table = _with_ranges_split(partials.final_rows(document, table))
    chosen = choose(document, table.columns)
    document.used |= {field: column.name for field, column in chosen.items()}
    values = {field: list(column.values) for field, column in chosen.items()}
    used = [*chosen.values(), *_attach_punctuation(values, table)]
    unused = [column for column in table.columns if column not in used]
    for column in unused:
        document.leave_out(f'the column "{column.name:.30}"', len(column.values), "cell")
    if table.typed:
        _fill_down(document, table, chosen, values)
    session = chosen.get("session")
    if session and (session.holds_files or session.meaning[:2] == ("session", 2)):
        document.ids_are_paths = True
        values["session"] = [_as_path(value) for value in values["session"]]
    for field in headers.TIMES:
        if (
            field in chosen
            and chosen[field].meaning.in_milliseconds
            and "unit" not in document.columns
        ):
            values[field] = list(map(_from_milliseconds, values[field]))
    if "duration" in values and "start" not in values and document.ids_are_paths:
        values["start"] = [0.0] * len(values["duration"])  # As in NeMo's manifests.
    segments = read_columns(document, values, table.line_of)
    if document.slice_by:
        fields.attach(document, segments, ((c.name, c.values) for c in table.columns))
    is_word = "text" in chosen and chosen["text"].meaning[:2] == ("text", 3)
    for index, segment in enumerate(segments):
        segment.is_word = is_word
        segment.text = segment.text or ("" if "text" in chosen else None)
        segment.line = table.line_of(index) if table.typed else None
    if again := retellings.rows_to_drop(document, chosen, unused):
        document.leave_out("a row given again with another code", len(again), "row")
        segments = [segment for at, segment in enumerate(segments) if at not in again]
    if "speaker" in chosen:
        segments = _with_a_label_a_word(document, segments)
    settle_unit(document, segments)
    if document.data and "speaker" not in chosen and "speaker" not in document.columns:
        segments = text.named_in_cells(document, segments)
    if table.typed:
        names.unify(document, segments)
    return repeats.said_once(document, segments)


def _with_a_label_a_word(document: Document, rows: list[Segment]) -> list[Segment]:
    """Split rows whose speaker is a list as long as their words, as in "1 1 2 2"."""
    labels = [(row.speaker or "").split() for row in rows[:20]]
    sizes = [len((row.text or "").split()) for row in rows[:20]]
    if list(map(len, labels)) != sizes or all(len(set(one)) == len(one) for one in labels):
        return rows
    document.expect(load.ROW, sum((row.text or "").count(" ") for row in rows), more=True)
    return [
        replace(row, speaker=label, text=word, is_word=True)
        for row in rows
        for word, label in zip_longest((row.text or "").split(), (row.speaker or "").split())
        if word
    ]


def _with_ranges_split(table: Table) -> Table:
    """Two columns for one of cells such as "00:05 - 00:09"."""
    columns = []
    for column in table.columns:
        vague = column.meaning[:2] == ("start", 2) and not column.is_nested and column.distinct
        if vague and all(map(_RANGE.fullmatch, column.distinct)):
            spans = [_RANGE.findall(cell) or [("", "")] for cell in column.cells]
            columns += [
                Column(f, [s[0][at] for s in spans]) for at, f in enumerate(("start", "end"))
            ]
        else:
            columns.append(column)
    return table._replace(columns=columns)


def _attach_punctuation(values: dict[str, list[Any]], table: Table) -> list[Column]:
    """Put marks that have a column of their own, as in Rev's `.nlp`, on their words."""
    marks = [c for c in table.columns if plain(c.name) in ("prepunctuation", "punctuation")]
    marks = [c for c in marks if "text" in values and not any(map(plain, c.distinct))]
    for column in marks:
        form = "{1}{0}" if plain(column.name) == "prepunctuation" else "{0}{1}"
        values["text"] = list(map(form.format, [v or "" for v in values["text"]], column.cells))
    return marks


def _fill_down(
    document: Document, table: Table, chosen: Chosen, values: dict[str, list[Any]]
) -> None:
    """Fill the blanks of a session or speaker that is given only where it changes."""
    runs_on = [True] * len(table.columns[0].values)
    for field in ("session", "speaker"):
        cells = chosen[field].cells if field in chosen else [""]
        given_again = (a and a == b for a, b in pairwise(cells))
        if cells[0] and "" in cells and not any(compress(given_again, runs_on)):
            for index, cell in enumerate(cells):
                if not cell and runs_on[index - 1]:
                    values[field][index] = values[field][index - 1]
            cause = f"blank cells of the {field} column were taken to repeat the cell above"
            document.warn("cells_filled", cause, table.line_of(cells.index("")))
        if field in values:  # A speaker does not run on into the next session.
            runs_on = [a == b for a, b in pairwise(values[field])]


def _as_path(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    path = value.strip().partition("?")[0] if files.is_url(value) else value.strip()
    return files.without_extensions(path.replace("\\", "/").removeprefix("./"))


def _from_milliseconds(value: Any) -> Any:
    try:
        time = seconds(value)
    except ValueError:
        return value  # `read_columns` says where it is.
    return time and time / 1000
