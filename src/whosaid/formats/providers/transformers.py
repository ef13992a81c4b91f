"""The `chunks` of a Transformers pipeline, to which insanely-fast-whisper adds `speakers`."""

from msgspec import Struct

from whosaid.formats.document import Document
from whosaid.formats.providers import Speaker, Time, dig, has
from whosaid.formats.rows import label
from whosaid.model.segments import Segment


class Chunk(Struct):
    text: str
    timestamp: tuple[Time, Time] = (None, None)
    speaker: Speaker = None


class Result(Struct):
    chunks: list[Chunk]
    speakers: list[Chunk] | None = None


def detect(document: Document) -> bool:
    chunks = dig(document.json, "chunks")
    return has(dig(chunks, 0), "text", "timestamp") or (chunks == [] and has(document.json, "text"))


def read(document: Document) -> list[Segment]:
    result = document.parse(Result)
    labelled = result.speakers or []
    # `speakers` repeats the chunks, as far as the diarizer's last turn.
    covered = len("".join("".join(chunk.text for chunk in labelled).split()))
    for chunk in result.chunks:
        if covered <= 0:
            labelled.append(chunk)
        covered -= len("".join(chunk.text.split()))
    is_word = all(" " not in chunk.text.strip() for chunk in labelled)
    segments, shift, latest = [], 0.0, 0.0
    for chunk in labelled:
        start, end = chunk.timestamp
        if start is not None:
            # Some versions count from 0 again in each window, and the last chunk may have no end.
            shift = latest if start + shift < latest - 10 else shift
            start, end = start + shift, max(start, end or start) + shift
            latest = end
        segments.append(
            Segment(label(chunk.speaker), chunk.text.strip(), start, end, None, is_word)
        )
    return segments
