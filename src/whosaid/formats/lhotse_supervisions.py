"""Lhotse's supervision manifests, decoded directly: importing Lhotse means importing torch."""

from collections.abc import Callable, Sequence
from typing import Any

import msgspec

from whosaid.formats import load
from whosaid.formats.document import Document
from whosaid.formats.rows import Row, read_rows
from whosaid.model.segments import Segment

UNTIMED = "untimed"
"""The custom field by which `convert` marks times that only keep the rows in order."""


_FIELDS = ("id", "recording_id", "start", "duration", "channel", "text", "language", "speaker")
_Supervision = msgspec.defstruct(
    "_Supervision",
    [(name, Any, msgspec.UNSET) for name in (*_FIELDS, "gender", "custom")]
    + [("alignment", msgspec.Raw, msgspec.Raw())],
    forbid_unknown_fields=True,
)


def parse_without_alignments(document: Document) -> None:
    """Give a manifest its JSON less the word times: most of its size, and unused in a reference."""
    rows_given = document.data.count(b'"recording_id"')
    document.expect(load.OBJECT, 2 * max(rows_given, document.data.count(b"\n")))
    document.expect(load.VALUE, rows_given * len(_FIELDS))
    try:
        rows: list[Any] = msgspec.json.Decoder(_Supervision).decode_lines(document.data)
    except (msgspec.DecodeError, UnicodeError, RecursionError):
        return  # It has other keys, or a fault for which the usual way gives the line.
    for row in rows:
        row.alignment = msgspec.UNSET
    document.json = msgspec.to_builtins(rows)


def detect(document: Document) -> bool:
    return bool(document.rows) and document.rows[0].keys() >= {"recording_id", "start", "duration"}


def read(document: Document) -> list[Segment]:
    if not detect(document):
        raise document.error("is not a manifest of supervisions with a recording_id and times")
    return read_supervisions(document, document.rows, document.line_of_row)


def read_supervisions(
    document: Document, rows: Sequence[Row], line_of: Callable[[int], int | None]
) -> list[Segment]:
    segments = read_rows(document, rows, line_of)
    for index, (segment, row) in enumerate(zip(segments, rows, strict=True)):
        if segment.end is None:
            raise document.error("the supervision has no start or no duration", line_of(index))
        if isinstance(custom := row.get("custom"), dict):
            if labels := _labels(custom):
                segment.labels = (segment.labels or {}) | labels
            if custom.get(UNTIMED) is True:
                segment.start = segment.end = None
        if row.get("alignment") and not document.is_reference:  # A reference's are not used.
            try:
                segment.word_times = _word_times(row["alignment"], segment)
            except (AttributeError, LookupError, OverflowError, TypeError, ValueError):
                raise document.error("the word alignment is malformed", line_of(index)) from None
    return segments


def _labels(custom: Row) -> dict[str, str]:
    return {name: str(custom[name]) for name in _CUSTOM_LABELS if custom.get(name) is not None}


_CUSTOM_LABELS = ("nativeness", "mother_tongue", "location")


def _word_times(alignment: Any, segment: Segment) -> list[tuple[float, float]] | None:
    items = [
        (item["symbol"], item["start"], item["duration"]) if isinstance(item, dict) else item[:3]
        for item in alignment.get("word") or ()
    ]
    times = [(float(at), float(at + length)) for symbol, at, length in items if symbol.strip()]
    # An alignment that does not cover the text word for word says nothing about its words.
    return times if times and len(times) == len((segment.text or "").split()) else None
