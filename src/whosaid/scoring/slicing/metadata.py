"""The option `metadata`: the user's table, read where the job starts so that no worker needs it."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from statistics import median

from whosaid import files
from whosaid.formats import fields, headers, objects
from whosaid.formats.document import Document
from whosaid.formats.rows import plain
from whosaid.formats.table import any_header
from whosaid.formats.table.column import Column
from whosaid.model.problems import InputError, Problem, UsageError

MOST_COLUMNS = 200
SPEECH = "may hold speech"

_SENTENCE = 8
"""A column whose usual cell has so many words is no label, and may be a transcript."""


@dataclass(frozen=True)
class Metadata:
    file: str
    columns: dict[str, list[str]] = field(repr=False)
    lines: list[int | None] = field(repr=False)
    """Each row's, if the file has lines."""
    problems: Sequence[Problem] = ()
    corpora: Sequence[str] = ()
    """The names of a job's corpora, if several share the table."""

    def problem(self, kind: str, cause: str, row: int | None = None) -> Problem:
        line = None if row is None else self.lines[row]
        place = "" if line or row is None else f"in row {row + 1}: "
        return Problem("warning", kind, place + cause, self.file, line)

    def error(self, cause: str, row: int | None = None) -> InputError:
        problem = self.problem("", cause, row)
        return InputError(problem.cause, problem.file, problem.line)

    def place(self, row: int) -> str:
        return f"line {self.lines[row]}" if self.lines[row] else f"row {row + 1}"


def read(given: object) -> Metadata:
    """From a path, or from a table in memory."""
    if isinstance(given, Metadata):
        return given
    if isinstance(given, str | os.PathLike):
        if not (name := os.path.expanduser(given)):
            raise UsageError("metadata must be the path of a table")
        document = Document(name, files.read_bytes(name))
    else:
        try:
            document = Document.of("metadata", objects.as_json(given, "metadata"))
        except InputError:
            raise UsageError("metadata must be a path, a data frame or a list of dicts") from None
    table = any_header.read(document)
    if len(table.columns) > MOST_COLUMNS:
        raise document.error(f"has over {MOST_COLUMNS} columns, which is the limit")
    columns = {}
    for column in table.columns:
        if column.is_nested or _may_be_speech(column):
            document.problems.append(left_out(document.name, column.name, SPEECH))
        else:
            columns[fields.cell(column.name)] = fields.cells_of(column.values)
    if len(columns) < 2:
        raise document.error(
            "is not a table to slice by: it needs a header, and under it a column of sessions or "
            "speakers and at least one more"
        )
    lines = list(map(table.line_of, range(len(table.columns[0].values))))
    return Metadata(document.name, columns, lines, document.problems)


def left_out(file: str, column: str, why: str) -> Problem:
    cause = f"the column {fields.shown(column)} {why}, so it is left out"
    return Problem("warning", "column_left_out", cause, file)


def _may_be_speech(column: Column) -> bool:
    """A dataset's metadata often has the transcripts too, which must not be stored."""
    if column.is_number or column.holds_ids:
        return False
    if median(len(cell.split()) for cell in column.sample) >= _SENTENCE:
        return True
    # A name such as `content`, `speech` or `context` may as well stand over a few kinds.
    sure = headers.fields([column.name]) == {"text"} and column.meaning.rank < 2
    sure &= not plain(column.name).startswith("content")
    return sure or (column.meaning.field == "text" and column.is_prose and _is_varied(column))


def _is_varied(column: Column) -> bool:
    return 2 * len(column.distinct) > len(column.values)
