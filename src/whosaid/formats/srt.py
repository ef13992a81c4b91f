"""SubRip captions, and other files of cues without a WEBVTT line."""

from whosaid.formats import cues
from whosaid.formats.document import Document
from whosaid.model.segments import Segment


def detect(document: Document) -> bool:
    return any(map(cues.TIMING.match, document.head[:20]))


def read(document: Document) -> list[Segment]:
    if not any(map(cues.TIMING.match, document.head)):
        raise document.error("is not SRT: it has no line of `start --> end` times")
    return cues.read(document) or [Segment(None, "")]
