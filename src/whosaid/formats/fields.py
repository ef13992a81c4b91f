"""The option `slice_by`: the fields of a reference's rows that the user names."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import datetime, time
from itertools import chain, islice
from typing import Any

from rapidfuzz.distance import LCSseq

from whosaid.formats.document import Document
from whosaid.model.problems import UsageError, quoted, redact, storable
from whosaid.model.segments import Segment

SPEAKER = "speaker"
"""The field that every reference has, whatever its format calls it."""

_STRETCH = 12
"""So many words of a longer text are speech; a few of them may be a name."""

_NOT_PLAIN = re.compile(r"[^\w.]+|_")


def parse(given: object) -> tuple[str, ...]:
    """
    >>> parse("gender, custom.accent"), parse(["City, State"])
    (('gender', 'custom.accent'), ('City, State',))
    """
    names = given.split(",") if isinstance(given, str) else () if given is None else given
    if not isinstance(names, list | tuple) or not all(
        isinstance(name, str) and name.strip() for name in names
    ):
        raise UsageError('slice_by must name fields of the reference, as in "gender,accent"')
    return tuple(dict.fromkeys(name.strip() for name in names))


def cell(value: Any) -> str:
    """A value as the name of a slice, the same from every kind of file; "" for a blank.

    >>> [cell(one) for one in (16000.0, " New\\nYork", True, "TRUE", None, ["a", 1])]
    ['16000', 'New York', 'true', 'true', '', 'a, 1']
    """
    if isinstance(value, float):
        return "" if value != value else f"{value:.15g}"
    if isinstance(value, list | tuple):
        return ", ".join(map(cell, value))
    if isinstance(value, datetime) and value.time() == time():
        value = value.date()
    text = "" if value is None else " ".join(str(value).split()).removesuffix(" 00:00:00")
    if text.lower() in ("true", "false"):
        return text.lower()
    return storable(redact(text)) if "://" in text or not text.isascii() else text


def cells_of(values: Sequence[Any]) -> list[str]:
    if set(map(type, values)) <= {str, type(None)}:  # Most columns have few distinct values.
        return list(map({value: cell(value) for value in set(values)}.__getitem__, values))
    return list(map(cell, values))


def columns_of(rows: Sequence[Any], prefix: str = "") -> Iterator[tuple[str, list[Any]]]:
    """Each key's values. Those of an object inside the rows follow, as in `custom.accent`."""
    rows = [row if isinstance(row, dict) else {} for row in rows]
    for key in dict.fromkeys(chain.from_iterable(rows)):
        values = [row.get(key) for row in rows]
        if dict not in set(map(type, values)):
            yield f"{prefix}{key}", values
        elif key != "alignment" and prefix.count(".") < 3:
            yield from columns_of(values, f"{prefix}{key}.")


def attach(
    document: Document, segments: Sequence[Segment], columns: Iterable[tuple[str, list[Any]]]
) -> None:
    """Give each segment, which stands for one row, its values of the named fields."""
    known = dict(columns)
    document.fields |= dict.fromkeys(known)
    found, texts = [], [segment.text or "" for segment in segments]
    for name in document.slice_by:
        cells = [""] * len(segments)
        for path in [] if name == SPEAKER else paths_of(name, known):
            cells = [a or b for a, b in zip(cells, cells_of(known[path]), strict=True)]
            if path == document.used.get("text") or is_speech(zip(cells, texts, strict=True)):
                cause = f"slice_by names {name}, which holds the words; the tables store none"
                raise document.error(cause)
        found.append(cells)
    shared: dict[tuple[str, ...], tuple[str, ...]] = {}
    for segment, values in zip(segments, zip(*found, strict=True), strict=True):
        segment.fields = shared.setdefault(values, values)


def paths_of(name: str, known: Mapping[str, object]) -> list[str]:
    """The fields that a name stands for, the outermost first. A row's first value counts.

    >>> paths_of("Accent", dict.fromkeys(["cut.custom.accent", "custom.accent", "age"]))
    ['custom.accent', 'cut.custom.accent']
    """
    ending = f".{_NOT_PLAIN.sub('', name.lower())}"
    found = [path for path in known if f".{_NOT_PLAIN.sub('', path.lower())}".endswith(ending)]
    exact = [path for path in found if f".{path}".endswith(f".{name}")]
    return sorted(exact or found, key=lambda path: path.count("."))


def shown(name: str) -> str:
    """A name or a value for a message. One that may be speech is quoted, and so not stored."""
    return name if re.fullmatch(r"[\w.-]{1,40}", name, re.ASCII) else quoted(name)


def is_speech(pairs: Iterable[tuple[str, str]]) -> bool:
    """Whether cells, each beside what was said there, are that again: normalized, say.

    Either may be a part of the other. A name or a topic that is spoken once is not speech.

    >>> is_speech([("DID IT SHIP", "Did it ship?")]), is_speech([("ship", "Did it ship yet?")])
    (True, False)
    """
    from whosaid.formats.table.column import SAMPLE, words_of

    same = total = 0
    for pair in islice(filter(all, pairs), SAMPLE):
        written, said = map(words_of, pair)
        same += LCSseq.similarity(written, said)
        total += min(max(len(written), _STRETCH), len(said))
    return 2 * same > total
