"""Reading the user's file of equivalences: product names, jargon, spellings."""

# ruff: noqa: SIM905

import json
import re
import tomllib
from collections import Counter
from collections.abc import Iterator
from itertools import accumulate, pairwise
from typing import Any

from whosaid import files
from whosaid.model.problems import InputError
from whosaid.text.equivalences import resolved

Entry = tuple[str, str, int | None]

_SEPARATORS = ("=>|->|→", r"(?<=\t)=|=(?=\t)", r"\t+", "=", ";", ",", r"\|", ":")
_QUOTED = re.compile(r'(?<![^\s,;=>|:])"(?:[^"]|"")*+"')
_COMMENT = re.compile(r"^\s*#(?!\d)|\s#(?!\d)")
_OLD = set(
    """from old source variant variants alias original wrong find search heard spoken said input
    term word phrase pattern before incorrect hypothesis hyp left key""".split()
)
_NEW = set(
    """to new target canonical replacement replace right correct written output after preferred
    standard normalized equivalent with reference ref value""".split()
)


def read(location: str) -> tuple[tuple[str, str], ...]:
    """The pairs in a file of two columns, or in a JSON or TOML mapping."""
    text = "\n".join(files.read_text(location).splitlines())
    if "\0" in text:
        raise InputError("is not a text file; save it as CSV", location)
    try:
        if re.match(r'\s*(\{|\[\s*[\[{"\]])', text) or location.lower().endswith(".json"):
            entries = list(_mapped(json.loads(text, object_pairs_hook=tuple), text, location))
        elif re.search(r"\.toml(\.\w+)?(\?|$)", location, re.IGNORECASE):
            entries = list(_mapped(tomllib.loads(text), text, location))
        else:
            entries = list(_listed(text, location))
    except json.JSONDecodeError as error:
        raise InputError(f"is not valid JSON: {error.msg}", location, error.lineno) from None
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"is not valid TOML: {error}", location) from None
    except RecursionError:
        raise InputError("is nested too deeply to be a mapping of words", location) from None
    for old, _, line in entries:
        if not old.strip():
            raise InputError("has nothing to replace on the left", location, line)
    resolved([(_folded(old), _folded(new), line) for old, new, line in entries], location)
    return tuple(
        dict.fromkeys((" ".join(old.split()), " ".join(new.split())) for old, new, _ in entries)
    )


def _folded(phrase: str) -> tuple[str, ...]:
    return tuple(phrase.casefold().split())


def _mapped(value: Any, text: str, file: str) -> Iterator[Entry]:
    """A key becomes its text; a list holds variants of its key; an inner mapping is a group."""
    items = value.items() if isinstance(value, dict) else value
    at, line = 0, 1
    for item in items if isinstance(value, dict | list | tuple) else [value]:
        if isinstance(item, tuple) and all(isinstance(field, tuple) for field in item):
            # One of a list of records, such as {"from": "k8s", "to": "Kubernetes"}.
            columns = _header([name for name, _ in item])
            item = [item[column][1] for column in columns or ()]
        if not (isinstance(item, list | tuple) and len(item) == 2 and isinstance(item[0], str)):
            raise InputError('is not a mapping such as {"k8s": "Kubernetes"}', file)
        key, new = item
        # The parsers give no positions, but keep the order.
        found = text.find(f'"{key}"', at, at + 4096)
        found = found if found >= 0 else text.find(key, at, at + 4096)
        if found >= 0:
            at, line = found + len(key), line + text.count("\n", at, found)
        place = line if found >= 0 else None
        if isinstance(new, dict | tuple):
            yield from _mapped(new, text, file)
        elif type(new) in (str, int):
            yield key, str(new), place
        elif isinstance(new, list) and all(isinstance(variant, str) for variant in new):
            yield from ((variant, key, place) for variant in new)
        else:
            raise InputError(f'the replacement for "{key[:60]}" is not text', file, place)


def _listed(text: str, file: str) -> Iterator[Entry]:
    rows = _rows(text)
    old, new, width = 0, 1, 2
    for index, (_, cells) in enumerate(rows[:4]):
        if header := _header(cells):
            (old, new), width, rows = header, len(cells), rows[index + 1 :]
            break
        if any(cells[1:]):  # Only a title may stand above the header.
            break
    for line, cells in rows:
        if len(cells) <= max(old, new) or any(cells[width:]):
            count = "one column" if len(cells) == 1 else f"{len(cells)} columns"
            advice = 'write "k8s => Kubernetes", and quote a phrase that holds a comma'
            raise InputError(f"has {count}, not two; {advice}", file, line)
        yield cells[old], cells[new], line


def _rows(text: str) -> list[tuple[int, list[str]]]:
    """Each line that says something, with its number, as cells."""
    lines = text.split("\n")
    masks = [_QUOTED.sub(lambda match: "_" * len(match[0]), line) for line in lines]
    masks = [_COMMENT.split(mask, maxsplit=1)[0] for mask in masks]
    # Lines may differ, but a sign inside a phrase must not win over the file's usual separator.
    counts = Counter(_separator(mask, _SEPARATORS) for mask in masks if mask.strip())
    order = (_SEPARATORS[0], *(usual for usual, _ in counts.most_common(1)), *_SEPARATORS)
    rows = []
    for number, (line, mask) in enumerate(zip(lines, masks, strict=True), 1):
        parts = re.split(f"({_separator(mask, order)})", mask)
        edges = [0, *accumulate(map(len, parts))]
        cells = [line[start:end].strip() for start, end in pairwise(edges)][::2]
        if any(cells) and not re.fullmatch("sep=.", line):  # A hint to spreadsheets.
            rows.append((number, list(map(_unquoted, cells))))
    filled = {index for _, cells in rows for index, cell in enumerate(cells) if cell}
    if len(filled) < 2:
        return rows
    return [(n, [cell for index, cell in enumerate(cells) if index in filled]) for n, cells in rows]


def _separator(mask: str, order: tuple[str, ...]) -> str:
    # A tab at either end is an indent, unless there is nothing else to part the columns.
    found = (sign for part in (mask.strip(), mask) for sign in order if re.search(sign, part))
    return next(found, "(?!)")


def _unquoted(cell: str) -> str:
    return cell[1:-1].replace('""', '"') if _QUOTED.fullmatch(cell) else cell


def _header(cells: list[str]) -> tuple[int, int] | None:
    """The places of the two columns, if this row names them."""
    names = [set(re.findall(r"[a-z]+", cell.lower())) - {"form", "text", "as"} for cell in cells]
    known = [index for index, name in enumerate(names) if name and name <= _OLD | _NEW]
    if len(known) != 2:
        return None
    first, second = known
    return (second, first) if names[first] & _NEW and not names[second] & _NEW else (first, second)
