"""ElevenLabs Scribe: words among spacing and audio events, bare or in a webhook's envelope."""

from collections import defaultdict
from collections.abc import Iterator

from msgspec import Struct

from whosaid.formats.document import Document
from whosaid.formats.providers import Speaker, Time, channels, dig, has
from whosaid.formats.words import complete, word
from whosaid.model.segments import Segment


class Item(Struct):
    text: str
    type: str | None = None
    start: Time = None
    end: Time = None
    speaker_id: Speaker = None
    channel_index: int | None = None


class Transcript(Struct):
    text: str | None = None
    words: list[Item] | None = None
    channel_index: int | None = None


class Response(Transcript):
    transcripts: list[Transcript] | None = None


def detect(document: Document) -> bool:
    reply = document.inside("data", "transcription")
    reply = dig(reply, "transcripts", 0) or reply
    item = dig(reply, "words", 0) or dig(reply, 0)
    return (has(reply, "language_probability", "text") and not has(reply, "segments")) or (
        has(item, "text") and item.get("type") in ("word", "spacing", "audio_event")
    )


def read(document: Document) -> list[Segment]:
    if isinstance(document.json, list):
        response = Response(words=document.parse(list[Item]))
    else:
        response = document.parse(Response, "data", "transcription")
    if response == Response():
        raise document.error("is not a transcript from ElevenLabs")
    transcripts = enumerate(response.transcripts or [response])
    return channels.merge(document, (part for pair in transcripts for part in _parts(*pair)))


def _parts(position: int, transcript: Transcript) -> Iterator[tuple[int, list[Segment]]]:
    channel = position if transcript.channel_index is None else transcript.channel_index
    if not transcript.words and transcript.text:
        yield channel, [Segment(None, transcript.text)]
    by_channel = defaultdict(list)
    for item in transcript.words or ():
        if item.type != "audio_event":
            by_channel[channel if item.channel_index is None else item.channel_index].append(item)
    for channel, items in by_channel.items():
        words = [word(i.speaker_id, i.text, i.start, i.end) for i in items if i.type != "spacing"]
        if words:
            yield channel, complete(words, "".join(item.text for item in items))
