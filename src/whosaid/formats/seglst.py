"""SegLST: a JSON list of segments. CHiME-6's and DiPCo's transcriptions are dialects of it."""

from whosaid.formats import headers
from whosaid.formats.document import Document
from whosaid.formats.rows import read_rows
from whosaid.formats.times import settle_unit
from whosaid.model.segments import Segment

_KEYS = {"session_id", "speaker", "speaker_id", "words", "start_time", "end_time"}
_SPEECH = {"session", "speaker", "text", *headers.TIMES}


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
    segments = read_rows(document, document.rows)
    if segments[4:]:  # The format says seconds, and a few rows cannot gainsay that.
        settle_unit(document, segments)
    return segments
