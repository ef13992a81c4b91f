"""OpenAI: `diarized_json`, its stream of events, or the text alone of plain `json`."""

import re

from msgspec import Struct

from whosaid.formats.document import Document
from whosaid.formats.providers import Speaker, Time, dig, has, jobs, whisperx
from whosaid.formats.rows import label
from whosaid.model.segments import Segment

_SEGMENT = "transcript.text.segment"
_DONE = "transcript.text.done"
_EVENT = re.compile(r"data: ?(\{.*)")
_PLAIN_KEYS = {"text", "usage", "logprobs", "language", "languages", "duration", "task", "model"}


class Event(Struct):
    type: str | None = None
    text: str | None = None
    start: Time = None
    end: Time = None
    speaker: Speaker = None


class Response(Struct):
    text: str | None = None
    segments: list[Event] | None = None


def detect(document: Document) -> bool:
    reply = document.json
    if has(reply, "text") and {key for key in reply if reply[key] is not None} <= _PLAIN_KEYS:
        return isinstance(reply["text"], str)
    kind = dig(reply, "segments", 0, "type") or dig(reply, 0, "type")
    return (isinstance(kind, str) and kind.startswith("transcript.text.")) or any(
        _EVENT.match(line) and "transcript.text." in line for line in document.head[:3]
    )


def read(document: Document) -> list[Segment]:
    if document.json is None:
        return _read_stream(document)
    if isinstance(document.json, list):
        return _segments(document.parse(list[Event]))
    if not detect(document):  # `verbose_json` is Whisper's own shape.
        return whisperx.read(document)
    response = document.parse(Response)
    return _segments(response.segments or [Event(_DONE, response.text)])


def _read_stream(document: Document) -> list[Segment]:
    events = []
    for number, line in enumerate(document.lines, 1):
        if found := _EVENT.match(line):
            event = document.embedded(found[1], number)
            jobs.check(document, event.json)
            events.append(event.parse(Event))
    if not any(event.type == _DONE for event in events):
        raise document.error(f"the stream is cut off: it has no {_DONE} event", len(document.lines))
    return _segments(events)


def _segments(events: list[Event]) -> list[Segment]:
    """The segments or, if there are none, the whole text, which the last event repeats."""
    chosen = [event for event in events if event.type in (_SEGMENT, None)]
    return [
        Segment(label(event.speaker), (event.text or "").strip(), event.start, event.end)
        for event in chosen or [event for event in events if event.type == _DONE]
    ]
