"""Podcasting 2.0 JSON. A segment without a speaker continues the one before."""

from itertools import pairwise

from whosaid.formats import table
from whosaid.formats.document import Document
from whosaid.formats.providers import dig, has
from whosaid.formats.rows import plain
from whosaid.formats.words import attach
from whosaid.model.segments import Segment


def detect(document: Document) -> bool:
    return has(dig(document.json, "segments", 0), "body", "startTime")


def read(document: Document) -> list[Segment]:
    rows = document.parse(list[dict[str, object]], "segments")
    times = {"start": "startTime", "end": "endTime", "unit": "s"}
    segments = table.read_rows(document, rows, text="body", speaker="speaker", **times)
    for previous, segment in pairwise(segments):
        segment.speaker = segment.speaker or previous.speaker
    # Some hosts give a segment to each space and each mark.
    spoken = [segment for segment in segments if (segment.text or "").strip()]
    return attach((segment, not plain(segment.text)) for segment in spoken)
