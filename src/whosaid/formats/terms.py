"""The user's list of terms: one a line, or a table with a category, as spreadsheets save them."""

# ruff: noqa: SIM905

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate, chain, islice
from typing import Any

from rapidfuzz import fuzz

from whosaid import files
from whosaid.formats import binary, fields, objects
from whosaid.formats.document import Document
from whosaid.formats.rows import plain
from whosaid.formats.table import delimited, excel, grid
from whosaid.model import limits
from whosaid.model.problems import InputError, redact, storable
from whosaid.model.terms import TermList

Rows = list[tuple[int, list[str]]]
Entry = tuple[str, str, int | None]
"""A term, its category and its line."""

MOST_COLUMNS = 100
"""The terms and their categories are among so many."""

_SURELY_TERMS = set(
    """term terms keyword keywords keyterm keyterms word words phrase phrases vocabulary termlist
    wordorphrase begriff terme termino término""".split()
)
_TERMS = _SURELY_TERMS | {"text", "name", "entity", "entry", "item", "value"}
_SURELY_CATEGORIES = """category categories kategorie categorie catégorie categoria categoría type
    entitytype termtype""".split()
_CATEGORIES = [*_SURELY_CATEGORIES, "class", "kind", "group", "label", "tag"]
_QUOTED = re.compile(r'"(?:[^"]|"")*+"')
_TOO_MANY = f"has over {limits.TERMS:,} terms, which is the limit"
_ADD_HEADER = "put the header term,category above them, or term alone for a plain list"


def read(location: str) -> TermList:
    document = Document(location, files.read_bytes(location))
    if len(document.data) > limits.TERMS_BYTES:
        raise document.error(f"is over the limit of {limits.TERMS_BYTES >> 20} MiB for terms")
    if document.binary == binary.EXCEL:
        entries = _of_workbook(document)
    elif document.json is not None:
        return of_values(document.json, location)
    else:
        entries = _of_rows(document, _rows(document))
    return _checked(entries, location)


def of_values(given: Any, file: str | None = None) -> TermList:
    """From a list, a table, a mapping of each category to its terms, or of each term to one."""
    if hasattr(given, "columns"):
        given = objects.as_json(given, "terms")
    if isinstance(given, list) and given and all(isinstance(row, dict) for row in given):
        names = list(dict.fromkeys(chain.from_iterable(given)))
        cells = [names, *([row.get(name) for name in names] for row in given)]
        rows = _filled([(0, list(map(fields.cell, row))) for row in cells])
        if _header(rows):
            found = _of_rows(Document(file or "terms"), rows)
            return _checked([(term, category, None) for term, category, _ in found], file)
    entries: list[Entry] = []
    for key, value in given.items() if isinstance(given, Mapping) else [("", given)]:
        several = isinstance(value, list | tuple | set | frozenset)
        for term, category in [(one, key) for one in value] if several else [(key, value)]:
            if not (isinstance(term, str) and isinstance(category, str)):
                cause = 'terms must be a file, a list of texts, or such as {"drugs": ["aspirin"]}'
                raise InputError(cause, file)
            entries.append((storable(term), storable(category), None))
    return _checked([entry for entry in entries if entry[0].strip()], file)


def _checked(entries: Sequence[Entry], file: str | None) -> TermList:
    if not entries:
        raise InputError("has no terms" if file else "the list of terms is empty", file)
    if len(entries) > limits.TERMS:
        raise InputError(_TOO_MANY, file)
    for term, category, line in entries:
        if not term.strip():
            raise InputError("this row has a category and no term", file, line)
        if max(len(term), len(category)) > limits.TERM_CHARACTERS:
            cause = f"a term or category is over the limit of {limits.TERM_CHARACTERS} characters"
            raise InputError(f"{cause}; give one term a line", file, line)
    return TermList.of((entry[:2] for entry in entries), file and storable(redact(file)))


def _of_workbook(document: Document) -> list[Entry]:
    """The sheets with a header, or else the only one with any content."""
    sheets = []
    for cells in excel.sheets(document).values():
        if rows := _filled([(at, list(map(str, row))) for at, row in enumerate(cells, 1)]):
            sheets.append(rows)
    if not (headed := [rows for rows in sheets if _header(rows)]) and sheets[1:]:
        raise document.error("has several sheets, and none with a column named term")
    return [entry for rows in headed or sheets for entry in _of_rows(document, rows)]


def _rows(document: Document) -> Rows:
    filled = (
        (at, line.strip(" ")) for at, line in enumerate(document.each_line(), 1) if line.strip()
    )
    lines = list(islice(filled, 2 * limits.TERMS))
    if next(filled, None):
        raise document.error(_TOO_MANY)
    skipped = {at for at, line in lines if re.match(r"#(\s|#|$)|sep=.$", line)}
    lines = [(at, line) for at, line in lines if at not in skipped]
    if mark := _delimiter(document, lines):
        return _filled(
            [row for row in delimited.records(document, 0, mark) if row[0] not in skipped]
        )
    return _filled([(at, [_unquoted(line.strip())]) for at, line in lines])


def _delimiter(document: Document, lines: Sequence[tuple[int, str]]) -> str | None:
    """What parts the columns, if there are any. A comma may as well belong to a phrase."""
    for _, line in lines[: grid.TITLE_ROWS]:
        for mark in "\t;,|":
            if mark in line and _header([(0, list(map(_unquoted, line.split(mark))))]):
                return mark
    if not lines or plain(lines[0][1]) in _SURELY_TERMS:
        return None
    bare, is_table = (
        [_QUOTED.sub("_", line) for _, line in lines],
        delimited.is_named_as_table(document),
    )
    if any("\t" in line.strip() for line in bare):
        return "\t"
    for mark in ";|,":
        # Prose has a space after a comma, but for those in "1,000" and "2,4-D".
        tight = sum(bool(re.search(rf"(?<!\d)[{mark}](?! )|[{mark}](?![ \d])", x)) for x in bare)
        rest = [line.partition(mark)[2] for line in bare if mark in line]
        everywhere = len(rest) == len(bare)
        if 2 * tight > len(bare) or (is_table and (tight or everywhere)):
            return mark
        if everywhere and (mark != "," or (len(bare) == 1 and mark in rest[0])):
            return mark
        if everywhere and len(set(rest)) < len(rest):
            cause = f"each line may be one phrase, or a term and its category; {_ADD_HEADER}"
            raise document.error(cause, lines[0][0])
    return None


def _unquoted(cell: str) -> str:
    return cell[1:-1].replace('""', '"') if _QUOTED.fullmatch(cell) else cell


def _filled(rows: Rows) -> Rows:
    """Without empty rows and columns, and all of one width."""
    rows = [(line, [cell.strip() for cell in cells[:MOST_COLUMNS]]) for line, cells in rows]
    used = sorted({at for _, cells in rows for at, cell in enumerate(cells) if cell})
    return [
        (line, [cells[at] if at < len(cells) else "" for at in used])
        for line, cells in rows
        if any(cells)
    ]


def _header(rows: Rows) -> tuple[int, int | None, int | None] | None:
    """Which row names the columns, and where it has the terms and the categories."""
    for at, (_, cells) in enumerate(rows[: grid.TITLE_ROWS]):
        names = list(map(plain, cells))
        category = next((names.index(name) for name in _CATEGORIES if name in names), None)
        if category is None and len(names) == 2 and fuzz.ratio(names[1], "category") > 80:
            category = 1
        others = [column for column, name in enumerate(names) if name and column != category]
        surely = [column for column in others if names[column] in _SURELY_TERMS]
        term = next(iter(surely or [column for column in others if names[column] in _TERMS]), None)
        if category is not None and term is not None:
            return at, term, category
        if category is not None and names[category] in _SURELY_CATEGORIES:
            if others:
                return at, None if others[1:] else others[0], category
            if at == 0 and names[category] == "category":
                return at, None, category
        # Further down a plain list, "word" is a term like any other.
        if surely and (at == 0 or (at < 4 and others[1:] and not any(rows[at - 1][1][1:]))):
            return at, term, None
    return None


def _of_rows(document: Document, rows: Rows) -> list[Entry]:
    header = _header(rows)
    # A plain list may begin with the name of a program.
    is_plain = not (document.binary or delimited.is_named_as_table(document))
    if header is None or (is_plain and rows[0][1] in (["word"], ["Word"], ["WORD"])):
        return list(_without_header(document, rows))
    at, term, category = header
    line, names = rows[at]
    if term is None:
        raise document.error("does not show which column has the terms; name it term", line)
    entries: list[Entry] = []
    last = max(column for column, name in enumerate(names) if name)
    for line, cells in rows[at + 1 :]:
        if any(cells[last + 1 :]):
            cause = "this row has more cells than the header; put quotes around a term with a comma"
            raise document.error(cause, line)
        kind = "" if category is None else cells[category]
        is_total = line == rows[-1][0] and grid.is_total(cells) and not any(map(str.isalpha, kind))
        if cells != names and (cells[term] or kind) and not (is_total and cells[1:]):
            entries.append((cells[term], kind, line))
    return _filled_down(entries)


def _filled_down(entries: list[Entry]) -> list[Entry]:
    """Merged cells give each category once, on the first of its rows."""
    kinds = [kind for _, kind, _ in entries if kind]
    if not (1 < len(kinds) == len(set(kinds)) <= len(entries) / 2 and entries[0][1]):
        return entries
    return list(accumulate(entries, lambda above, own: (own[0], own[1] or above[1], own[2])))


def _without_header(document: Document, rows: Rows) -> Iterator[Entry]:
    for line, cells in rows:
        if any(cells[2:]):
            cause = "this row has over two cells; give one term a line, or name the columns term"
            raise document.error(f"{cause} and category in a header", line)
    pairs = [(line, cells[0], "".join(cells[1:])) for line, cells in rows]
    if kinds := [kind for _, _, kind in pairs if kind]:
        # Categories are words, and fewer than their terms.
        terms, distinct = {term for _, term, kind in pairs if kind}, len(set(kinds))
        has_headings = kinds[2:] and kinds[0][0].isupper() and not any(map(str.istitle, kinds[1:]))
        if (
            distinct > len(terms) + 1
            or (distinct == len(kinds) and (distinct > 5 or has_headings))
            or not any(map(str.isalpha, "".join(kinds)))
        ):
            cause = "the second column does not look like categories; give each term a row of"
            raise document.error(f"{cause} its own, under the header term,category", rows[0][0])
    return ((term, kind, line) for line, term, kind in pairs)
