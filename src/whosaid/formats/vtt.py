"""WebVTT, as Teams, Zoom, Descript and WhisperX write it."""

from whosaid.formats import cues
from whosaid.formats.document import Document
from whosaid.model.segments import Segment


def detect(document: Document) -> bool:
    return any(line.lstrip().upper().startswith("WEBVTT") for line in document.head[:1])


def read(document: Document) -> list[Segment]:
    if not detect(document) and not any(map(cues.TIMING.match, document.head)):
        raise document.error("is not WebVTT: it has no WEBVTT line and no cue")
    return cues.read(document) or [Segment(None, "")]
