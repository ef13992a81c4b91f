"""Segments from rows with named columns, which is what most research formats are."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from datetime import timedelta
from itertools import repeat
from typing import Any

from whosaid.formats import fields
from whosaid.formats.document import Document
from whosaid.model.problems import quoted
from whosaid.model.segments import Segment

Row = dict[str, Any]

COLUMNS = {
    "session": ("sessionid", "recordingid", "session"),
    "speaker": ("speaker", "speakerid"),
    "text": ("words", "text"),
    "start": ("starttime", "start"),
    "end": ("endtime", "end"),
    "duration": ("duration",),
}
"""Each field's names, as `plain` leaves them."""

LABELS = {
    "gender": "gender",
    "nativeness": "nativeness",
    "mothertongue": "mother_tongue",
    "location": "location",
    "language": "language",
}

DEVICES = {"close-talk", "original"}
"""Where CHiME and DiPCo give a time for each device, these are the true ones."""

_NOT_PLAIN = re.compile(r"[\W_]+")
_CLOCK = re.compile(r"(?:(\d{1,9}):)?(\d{1,9}):(\d{1,2}(?:[.,]\d+)?)")
_DRESSED = re.compile(r"\[([\d:.,]+)\]|([\d.]+) ?s")
# A comma before exactly three digits may separate thousands.
_DECIMAL_COMMA = re.compile(r"-?\d+,(?!\d{3}$)\d+")
_QUOTABLE = re.compile(
    r"(?=\S{1,20}$).*\d.*|[\d:.]{1,12} [ap]m|#\S{1,9}|<?n/?a>?|null|none", re.IGNORECASE
)


def plain(name: object) -> str:
    """A column's name without its case, spaces and punctuation.

    >>> plain(" Start_Time")
    'starttime'
    """
    return _NOT_PLAIN.sub("", str(name).lower())


def seconds(value: Any) -> float | None:
    """A time from a number, a numeral, a clock reading, or CHiME's and DiPCo's dict by device.

    >>> seconds("1:02:03.5"), seconds("1,5"), seconds({"close-talk": "0:07.25"}), seconds("")
    (3723.5, 1.5, 7.25, None)
    """
    if isinstance(value, dict) and (device := DEVICES & value.keys()):
        value = value[min(device)]
    if isinstance(value, timedelta):
        return value.total_seconds()
    if isinstance(value, str):
        value = unicodedata.normalize("NFKC", value).strip()
        value = found[1] or found[2] if (found := _DRESSED.fullmatch(value)) else value
        if clock := _CLOCK.fullmatch(value):
            hours, minutes, rest = clock.groups("0")
            return round(int(hours) * 3600 + int(minutes) * 60 + float(rest.replace(",", ".")), 9)
        value = value.replace(",", ".") if _DECIMAL_COMMA.fullmatch(value) else value
    if value is None or value == "":
        return None
    try:
        if not isinstance(value, bool):
            return float(value)
    except (TypeError, ValueError, OverflowError):
        pass
    # Text in a time's place may be speech, which no message quotes.
    if isinstance(value, str) and _QUOTABLE.fullmatch(value):
        if re.fullmatch(r"\d+,\d{3}", value):
            raise ValueError(f"{quoted(value)} has a comma that may mark decimals or thousands")
        advice = "; write seconds or h:mm:ss.s" if ":" in value else ""
        raise ValueError(f"{quoted(value)} is not a number{advice}")
    raise ValueError("is not a number")


def label(value: Any) -> str | None:
    """A speaker's or a session's name. 0 is a name; an empty string is none."""
    if isinstance(value, float):
        return None if value != value else str(value).removesuffix(".0")
    if isinstance(value, dict | list | bytes):
        raise ValueError("is not a name or a number")
    if value is None:
        return None
    name = str(value).strip()
    return (
        name if name.isascii() else " ".join(unicodedata.normalize("NFC", name).split())
    ) or None


def text(value: Any) -> str | None:
    if isinstance(value, list | tuple) and all(isinstance(word, str) for word in value):
        return " ".join(value)
    if isinstance(value, dict | list | tuple | bool | bytes) or value != value:
        raise ValueError("is not a string")
    return None if value is None else str(value)


def check_rows(
    document: Document, rows: Sequence[Row], line_of: Callable[[int], int | None]
) -> None:
    if set(map(type, rows)) - {dict}:
        index = next(i for i, row in enumerate(rows) if type(row) is not dict)
        raise document.error(f"row {index + 1} is not an object with named fields", line_of(index))


def read_rows(
    document: Document, rows: Sequence[Row], line_of: Callable[[int], int | None] | None = None
) -> list[Segment]:
    """One segment for each row."""
    line_of = line_of or document.line_of_row
    check_rows(document, rows, line_of)
    keys: dict[str, list[str]] = {}
    for key in sorted(set().union(*rows), key=str):
        keys.setdefault(plain(key), []).append(key)

    def values_of(names: Iterable[str]) -> list[Any] | None:
        found = [key for name in names for key in keys.get(name, ())]
        return _coalesce(rows, found) if found else None

    names = COLUMNS | {field: (name,) for name, field in LABELS.items()}
    columns = {field: values for field in names if (values := values_of(names[field]))}
    document.used |= {
        field: next(key for name in names[field] for key in keys.get(name, ())) for field in columns
    }
    segments = read_columns(document, columns, line_of)
    if document.slice_by:
        fields.attach(document, segments, fields.columns_of(rows))
    return segments


def read_columns(
    document: Document,
    columns: dict[str, list[Any]],
    line_of: Callable[[int], int | None],
) -> list[Segment]:
    """Segments from the values of each field. A column at a time keeps the loops in C."""
    count = max(map(len, columns.values()), default=0)

    def column(what: str, field: str, convert: Callable[[Any], Any]) -> list[Any]:
        values = columns.get(field) or [None] * count
        types = set(map(type, values)) - {type(None)}
        if not types or (convert, types) in ((seconds, {float}), (text, {str})):
            return values
        if convert is label and types == {str}:
            return list(map({value: label(value) for value in set(values)}.get, values))
        if convert is seconds and types <= {str, int, float}:
            with suppress(ValueError, TypeError, OverflowError):
                return list(map(float, values))
        for index, value in enumerate(values):
            try:
                values[index] = convert(value)
            except ValueError as error:
                line = line_of(index)
                advice = document.time_advice if convert is seconds else ""
                row = "" if line else f" in row {index + 1}"
                raise document.error(f"the {what}{row} {error}{advice}", line) from None
        return values

    sessions = column("session id", "session", label)
    if None in sessions and any(sessions):
        cause = "this row has no session id, though others do"
        raise document.error(cause, line_of(sessions.index(None)))
    starts = column("start time", "start", seconds)
    ends = column("end time", "end", seconds)
    if None in ends:
        durations = column("duration", "duration", seconds)
        ends = [
            start + duration if end is None and start is not None and duration is not None else end
            for start, end, duration in zip(starts, ends, durations, strict=True)
        ]
    speakers = column("speaker", "speaker", label)
    texts = column("text", "text", text)
    segments = list(map(Segment, speakers, texts, starts, ends, sessions))

    if "language" in columns:  # Some tools give a list of guesses there, which names no language.
        columns["language"] = [one if type(one) is str else None for one in columns["language"]]
    if names := [name for name in LABELS.values() if name in columns]:
        combinations = list(zip(*(column(name, name, label) for name in names), strict=True))
        shared = {
            values: {name: value for name, value in zip(names, values, strict=True) if value}
            for values in set(combinations)
        }
        for segment, values in zip(segments, combinations, strict=True):
            segment.labels = shared[values] or None
    return segments


def _coalesce(rows: Sequence[Row], keys: Sequence[str]) -> list[Any]:
    """Each row's value under the first of the keys that it has."""
    values: list[Any] = list(map(dict.get, rows, repeat(keys[0])))
    if keys[1:] and None in values:
        rank = {key: position for position, key in enumerate(keys)}
        for index, row in enumerate(rows):
            if values[index] is None:
                given = [key for key in row if key in rank and row[key] is not None]
                values[index] = row[min(given, key=rank.__getitem__)] if given else None
    return values
