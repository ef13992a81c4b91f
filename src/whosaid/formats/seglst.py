"""SegLST: a JSON list of segments. CHiME-6's and DiPCo's transcriptions are dialects of it."""

from functools import lru_cache

from whosaid.formats import columns
from whosaid.formats.document import Document
from whosaid.formats.rows import COLUMNS, fields, read_rows
from whosaid.formats.times import look_like_milliseconds
from whosaid.model.segments import Segment

# Rows with other keys and no session id may be part of a provider's response.
_BARE_KEYS = {"speaker", "text", "words", "start", "end", "start_time", "end_time", "duration"}


def detect(document: Document) -> bool:
    if not document.rows:
        return False
    first = document.rows[0]
    words = first.get("words")
    if isinstance(words, list) and not (words and isinstance(words[0], str)):
        return False
    return _are_seglst(tuple(first))


@lru_cache(maxsize=64)
def _are_seglst(keys: tuple[str, ...]) -> bool:
    found = fields(keys)
    if not found >= COLUMNS.keys() & columns.choose(keys):
        return False  # A field has a name that only the table's reader knows.
    if "session" in found:
        return "text" in found or found >= {"speaker", "start"}
    return found >= {"speaker", "text"} and _BARE_KEYS.issuperset(keys)


def read(document: Document) -> list[Segment]:
    if not document.rows or not fields(document.rows[0]) & {"speaker", "text"}:
        raise document.error("is not a JSON list of segments with a speaker and words")
    segments = read_rows(document, document.rows)
    if segments[4:] and look_like_milliseconds(segments):
        document.warn("time_unit", "the times were read as seconds, but look like milliseconds")
    return segments
