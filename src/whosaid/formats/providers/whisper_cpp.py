"""whisper.cpp's JSON. Its `tokens` repeat the text in pieces."""

from whosaid.formats import table
from whosaid.formats.document import Document
from whosaid.formats.providers import dig, has
from whosaid.formats.words import attach
from whosaid.model.segments import Segment


def detect(document: Document) -> bool:
    rows = dig(document.json, "transcription")
    return has(dig(rows, 0), "offsets", "text") or (rows == [] and has(document.json, "systeminfo"))


def read(document: Document) -> list[Segment]:
    rows = document.parse(list[dict[str, object]], "transcription")
    times = {"start": "offsets.from", "end": "offsets.to", "unit": "ms"}
    segments = table.read_rows(document, rows, text="text", speaker="speaker", **times)
    if any(" " in (segment.text or "").strip() for segment in segments):
        return segments
    # With --max-len 1 a segment is a token, and one without a leading space continues a word.
    spaced = any((segment.text or "").startswith(" ") for segment in segments)
    pieces = [(s, spaced and not s.text.startswith(" ")) for s in segments if s.text]
    return attach((piece, continues and at > 0) for at, (piece, continues) in enumerate(pieces))
