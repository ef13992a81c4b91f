"""VibeVoice-ASR: the model's raw text, the list in it, or the demo's parsed result."""

import re

from whosaid.formats.document import Document
from whosaid.formats.providers import dig, has
from whosaid.formats.rows import plain, read_rows
from whosaid.formats.times import settle_unit
from whosaid.model.segments import Segment

_RAW = re.compile(
    r"\s*+(?:<\|im_start\|>)?(?:assistant)?\s*+(?:```(?:json)?\s*+)?"
    r'(?=\[\s*+(?:\{\s*+"(?:Start|End|Speaker|Content)|\]))'
)
_NOT_SPEECH = re.compile(r"\s*+\[[^\]]*+\]\s*+")
_RAW_KEYS = {"start", "starttime", "end", "endtime", "speaker", "speakerid", "content"}
_PARSED_KEYS = {"start_time", "end_time", "speaker_id", "text"}


def detect(document: Document) -> bool:
    reply = document.json
    if reply is None:
        return bool(document.head) and _RAW.match(document.text) is not None
    first = dig(reply, 0)
    return (
        has(reply, "raw_text")
        or (has(first, "Content") and set(map(plain, first)) <= _RAW_KEYS)
        or (has(first, "start_time", "end_time", "text") and first.keys() <= _PARSED_KEYS)
    )


def read(document: Document) -> list[Segment]:
    rows = document.inside("segments")
    if document.json is None:
        rows = _rows(document, document.text)
    elif not dig(rows, 0) and isinstance(raw := dig(document.json, "raw_text"), str):
        rows = _rows(document, raw) if raw.strip() else []  # The demo gives [] if it cannot parse.
    if not isinstance(rows, list):
        raise document.error("holds no list of segments from VibeVoice")
    renamed = [row | {"text": row["Content"]} if has(row, "Content") else row for row in rows]
    segments = read_rows(document, renamed, lambda _: None)
    settle_unit(document, segments)
    for segment in segments:
        segment.speaker = None if segment.speaker == "N/A" else segment.speaker
    return [s for s in segments if s.speaker or not _NOT_SPEECH.fullmatch(s.text or "")]


def _rows(document: Document, raw: str) -> object:
    opening = _RAW.match(raw)
    if not opening:
        raise document.error("holds no list of segments from VibeVoice")
    body = raw[opening.end() :].partition("<|")[0].rstrip().removesuffix("```")
    return document.embedded(body, 1 + opening[0].count("\n")).json
