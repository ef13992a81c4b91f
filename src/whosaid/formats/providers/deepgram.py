"""Deepgram: each channel's best words. Utterances and paragraphs repeat them."""

from msgspec import Struct

from whosaid.formats.document import Document
from whosaid.formats.providers import Speaker, Time, channels, dig, has
from whosaid.formats.rows import label
from whosaid.formats.words import complete, word
from whosaid.model.segments import Segment


class Word(Struct):
    word: str
    punctuated_word: str | None = None
    start: Time = None
    end: Time = None
    speaker: Speaker = None


class Utterance(Struct):
    """An utterance, or a channel's alternative, which has the first two fields only."""

    transcript: str | None = None
    words: list[Word] | None = None
    start: Time = None
    end: Time = None
    speaker: Speaker = None
    channel: Speaker = None


class Channel(Struct):
    alternatives: list[Utterance] | None = None


class Results(Struct):
    channels: list[Channel]
    utterances: list[Utterance] | None = None


def detect(document: Document) -> bool:
    reply = document.json
    return (
        has(dig(reply, "results"), "channels")
        or has(dig(reply, "channels", 0), "alternatives")
        or has(dig(reply, 0), "transcript", "words", "channel")
        or has(dig(reply, 0), "punctuated_word")
    )


def read(document: Document) -> list[Segment]:
    if has(dig(document.json, 0), "word"):
        results = Results([], [Utterance(words=document.parse(list[Word]))])
    elif isinstance(document.json, list):
        results = Results([], document.parse(list[Utterance]))
    else:
        results = document.parse(Results, "results")
    best = [(channel.alternatives or [Utterance()])[0] for channel in results.channels]
    utterances = results.utterances or []
    labelled = any(item.speaker is not None for part in best for item in part.words or ())
    if utterances and not labelled:
        return channels.merge(document, ((part.channel, _segments(part)) for part in utterances))
    return channels.merge(document, enumerate(map(_segments, best)))


def _segments(part: Utterance) -> list[Segment]:
    if not part.words:
        turn = Segment(label(part.speaker), part.transcript, part.start, part.end)
        return [turn] if part.transcript else []
    words = [
        word(
            part.speaker if item.speaker is None else item.speaker,
            item.punctuated_word or item.word,
            item.start,
            item.end,
        )
        for item in part.words
    ]
    return complete(words, part.transcript, part.start, part.end)
