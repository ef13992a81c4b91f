"""WhisperX, and the JSON of Whisper and whisper-timestamped: the same without speakers."""

from msgspec import Struct

from whosaid.formats.document import Document
from whosaid.formats.providers import Speaker, Time, dig, has
from whosaid.formats.rows import label
from whosaid.formats.words import attach, complete, word
from whosaid.model.segments import Segment


class Word(Struct):
    word: str | None = None
    text: str | None = None
    """whisper-timestamped's name for it."""
    start: Time = None
    end: Time = None
    speaker: Speaker = None


class Turn(Struct):
    text: str | None = None
    words: list[Word] | None = None
    start: Time = None
    end: Time = None
    speaker: Speaker = None


class Result(Struct):
    text: str | None = None
    segments: list[Turn] | None = None
    words: list[Word] | None = None


def detect(document: Document) -> bool:
    reply = document.json
    turns = document.inside("segments")
    if has(reply, "word_segments") or (has(reply, "segments") and turns == []):
        return True
    if has(reply, "text") and has(dig(reply, "words", 0), "word", "start"):
        return True
    return isinstance(turns, list) and any(
        has(turn, "text", "seek") or (has(turn, "text") and has(dig(turn, "words", 0), "word"))
        for turn in turns[:20]
    )


def read(document: Document) -> list[Segment]:
    if isinstance(document.json, list):
        result = Result(segments=document.parse(list[Turn]))
    else:
        result = document.parse(Result)
    if result == Result():
        raise document.error("has neither segments nor text")
    turns = result.segments or [Turn(result.text or "", result.words)]
    return [segment for turn in turns for segment in _segments(turn)]


def _segments(turn: Turn) -> list[Segment]:
    if not turn.words:
        return [Segment(label(turn.speaker), (turn.text or "").strip(), turn.start, turn.end)]
    texts = [item.word or item.text or "" for item in turn.words]
    words = [
        word(turn.speaker if item.speaker is None else item.speaker, text, item.start, item.end)
        for item, text in zip(turn.words, texts, strict=True)
    ]
    # Whisper starts each word with a space, and gives "$4,500" as " $4" and ",500".
    spaced = any(text.startswith(" ") for text in texts)
    continues = [spaced and at > 0 and not text.startswith(" ") for at, text in enumerate(texts)]
    return complete(attach(zip(words, continues, strict=True)), turn.text, turn.start, turn.end)
