"""SegLST: a JSON list of segments. CHiME-6's and DiPCo's transcriptions are dialects of it."""

import msgspec

from whosaid.formats import headers
from whosaid.formats.document import Document
from whosaid.formats.rows import label, read_rows
from whosaid.formats.times import settle_unit
from whosaid.model.segments import Segment

_KEYS = {"session_id", "speaker", "speaker_id", "words", "start_time", "end_time"}
_SPEECH = {"session", "speaker", "text", *headers.TIMES}


class _PlainRow(msgspec.Struct, forbid_unknown_fields=True, gc=False):
    session_id: str | int
    speaker: str | int | None
    words: str
    start_time: float
    end_time: float


_PLAIN_COLUMNS = ("session", "speaker", "text", "start", "end")


def read_plain(document: Document) -> list[Segment] | None:
    """What `read` gives for a file whose rows have just the five usual keys; else None.

    It makes no dict of a row, and so takes half the time and a third of the memory.
    """
    document.expect_json(document.data)
    try:
        rows = msgspec.json.decode(document.data, type=list[_PlainRow])
    except (msgspec.DecodeError, UnicodeError):
        return None
    ids = {id: label(id) for id in {row.session_id for row in rows}}
    if not rows or None in ids.values():
        return None
    names = {name: label(name) for name in {row.speaker for row in rows}}
    document.format = "seglst"
    document.used |= zip(_PLAIN_COLUMNS, _PlainRow.__struct_fields__, strict=True)
    segments = [
        Segment(names[row.speaker], row.words, row.start_time, row.end_time, ids[row.session_id])
        for row in rows
    ]
    return _in_seconds(document, segments)


def detect(document: Document) -> bool:
    """Rows that name any field in another way are a table, whose columns are chosen with care."""
    if not document.rows or document.columns:
        return False
    first = document.rows[0]
    words = first.get("words")
    if isinstance(words, list) and not (words and isinstance(words[0], str)):
        return False
    others = [key for key in first if key not in _KEYS and key != "ref"]  # CHiME's microphone.
    if "words" in first:
        is_plain = not headers.fields(others) & _SPEECH and (
            {"speaker", "speaker_id"} & first.keys() or not others
        )
        return "session_id" in first and bool(is_plain)
    return not others and first.keys() >= {"session_id", "speaker", "start_time"}


def read(document: Document) -> list[Segment]:
    if not document.rows or not headers.fields(document.rows[0]) & {"speaker", "text"}:
        raise document.error("is not a JSON list of segments with a speaker and words")
    return _in_seconds(document, read_rows(document, document.rows))


def _in_seconds(document: Document, segments: list[Segment]) -> list[Segment]:
    if segments[4:]:  # The format says seconds, and a few rows cannot gainsay that.
        settle_unit(document, segments)
    return segments
