"""Gladia v2: a job, a callback, or its result alone. Words take their utterance's speaker."""

from msgspec import Struct

from whosaid.formats.document import Document
from whosaid.formats.providers import Speaker, Time, channels, dig, has, jobs
from whosaid.formats.rows import label
from whosaid.formats.words import complete, word
from whosaid.model.segments import Segment

_ENVELOPES = ("payload", "result", "transcription")


class Word(Struct):
    word: str
    start: Time = None
    end: Time = None


class Utterance(Struct):
    text: str | None = None
    words: list[Word] | None = None
    start: Time = None
    end: Time = None
    speaker: Speaker = None
    channel: Speaker = None


class Transcription(Struct):
    full_transcript: str | None = None
    utterances: list[Utterance] | None = None


def detect(document: Document) -> bool:
    reply = document.inside(*_ENVELOPES)
    utterance = dig(reply, "utterances", 0) or dig(reply, 0)
    return has(reply, "full_transcript") or (
        has(utterance, "text", "channel", "language") and has(dig(utterance, "words", 0), "word")
    )


def read(document: Document) -> list[Segment]:
    jobs.check(document, document.json)
    if isinstance(document.json, list):
        transcription = Transcription(None, document.parse(list[Utterance]))
    else:
        transcription = document.parse(Transcription, *_ENVELOPES)
    if transcription == Transcription():
        raise document.error("holds no transcription from Gladia")
    if not transcription.utterances:
        return [Segment(None, transcription.full_transcript or "")]
    return channels.merge(document, ((u.channel, _turn(u)) for u in transcription.utterances))


def _turn(turn: Utterance) -> list[Segment]:
    if not turn.words:
        return [Segment(label(turn.speaker), turn.text or "", turn.start, turn.end)]
    words = [word(turn.speaker, item.word, item.start, item.end) for item in turn.words]
    return complete(words, turn.text, turn.start, turn.end)
