"""Amazon Transcribe: `results.items`, whose speakers older results list apart, by time."""

from msgspec import Struct

from whosaid.formats.document import Document
from whosaid.formats.providers import Speaker, Time, channels, dig, has, jobs
from whosaid.formats.words import attach, complete, mark, word
from whosaid.model.segments import Segment


class Alternative(Struct):
    content: str


class Item(Struct):
    type: str | None = None
    alternatives: list[Alternative] | None = None
    start_time: Time = None
    end_time: Time = None
    speaker_label: Speaker = None
    channel_label: str | None = None


class Group(Struct):
    """One speaker's segment, or one channel."""

    items: list[Item] | None = None
    speaker_label: Speaker = None
    channel_label: str | None = None


class Labels(Struct):
    segments: list[Group] | None = None
    channels: list[Group] | None = None
    channel_label: str | None = None


class Transcript(Struct):
    transcript: str


class Results(Struct):
    transcripts: list[Transcript]
    items: list[Item] | None = None
    speaker_labels: Labels | list[Labels] | None = None
    channel_labels: Labels | None = None


def detect(document: Document) -> bool:
    results = document.inside("results")
    return has(results, "transcripts", "items") or has(dig(results, "transcripts", 0), "transcript")


def read(document: Document) -> list[Segment]:
    jobs.check(document, document.json)
    results = document.parse(Results, "results")
    written = " ".join(part.transcript for part in results.transcripts)
    groups = results.channel_labels and results.channel_labels.channels
    if not groups and not results.items:
        return [Segment(None, written)]
    parts = []
    speakers = _speakers_by_time(results)
    for group in groups or [Group(results.items)]:
        words = attach(_piece(item, group.channel_label, speakers) for item in group.items or ())
        parts.append((group.channel_label, complete(words, written)))
    return channels.merge(document, parts)


_Speakers = dict[tuple[str | None, Time, Time], Speaker]


def _speakers_by_time(results: Results) -> _Speakers:
    listed = results.speaker_labels or []
    return {
        (channel, item.start_time, item.end_time): item.speaker_label or segment.speaker_label
        for labels in (listed if isinstance(listed, list) else [listed])
        for channel in (None, labels.channel_label)
        for segment in labels.segments or ()
        for item in segment.items or ()
    }


def _piece(item: Item, channel: str | None, speakers: _Speakers) -> tuple[Segment, bool]:
    text = item.alternatives[0].content if item.alternatives else None
    if item.type == "punctuation":
        return mark(text), True
    times = item.start_time, item.end_time
    speaker = item.speaker_label or speakers.get((channel, *times)) or speakers.get((None, *times))
    return word(speaker or channel or item.channel_label, text, *times), False
