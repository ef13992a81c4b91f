"""Speechmatics json-v2: a flat list of words, entities and punctuation."""

from collections import defaultdict
from collections.abc import Iterator

from msgspec import Struct

from whosaid.formats.document import Document
from whosaid.formats.providers import Speaker, Time, channels, dig, has
from whosaid.formats.words import attach, complete, mark, word
from whosaid.model.segments import Segment

_UNKNOWN_SPEAKER = "UU"


class Alternative(Struct):
    content: str
    speaker: Speaker = None


class Item(Struct):
    type: str | None = None
    alternatives: list[Alternative] | None = None
    start_time: Time = None
    end_time: Time = None
    attaches_to: str | None = None
    channel: str | None = None


class Transcript(Struct):
    results: list[Item]


def detect(document: Document) -> bool:
    reply = document.json
    return has(dig(reply, "results", 0, "alternatives", 0), "content") or (
        has(reply, "format", "results") and (has(reply, "job") or has(reply, "metadata"))
    )


def read(document: Document) -> list[Segment]:
    by_channel = defaultdict(list)
    for item in document.parse(Transcript).results:
        by_channel[item.channel].append(item)
    unspaced = dig(document.json, "metadata", "language_pack_info", "word_delimiter") == ""
    parts = []
    for channel, items in by_channel.items():
        words = attach(_pieces(items))
        written = "".join(item.text or "" for item in words) if unspaced else None
        parts.append((channel, complete(words, written)))
    return channels.merge(document, parts)


def _pieces(items: list[Item]) -> Iterator[tuple[Segment, bool]]:
    opened = False
    for item in items:
        if not item.alternatives:
            continue
        best = item.alternatives[0]
        if item.type == "punctuation":
            yield mark(best.content), opened or item.attaches_to != "next"
            opened = item.attaches_to in ("next", "both")
        else:
            speaker = None if best.speaker == _UNKNOWN_SPEAKER else best.speaker
            speaker = item.channel if speaker is None else speaker
            yield word(speaker, best.content, item.start_time, item.end_time), opened
            opened = False
