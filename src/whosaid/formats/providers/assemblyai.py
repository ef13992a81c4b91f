"""AssemblyAI: a transcript, one of its lists alone, or a streaming log. Times are milliseconds."""

from collections import defaultdict
from typing import Any

from msgspec import Struct

from whosaid.formats.document import Document
from whosaid.formats.providers import Speaker, Time, channels, dig, has, jobs, scaled
from whosaid.formats.rows import label
from whosaid.formats.words import complete, word
from whosaid.model.segments import Segment


class Word(Struct):
    text: str
    start: Time = None
    end: Time = None
    speaker: Speaker = None
    channel: Speaker = None


class Utterance(Word):
    words: list[Word] | None = None


class Transcript(Struct):
    text: str | None = None
    words: list[Word] | None = None
    utterances: list[Utterance] | None = None
    sentences: list[Utterance] | None = None
    paragraphs: list[Utterance] | None = None


class Message(Struct):
    """Each message of a stream restates its whole turn, and a revision relabels earlier ones."""

    turn_order: int | None = None
    transcript: str | None = None
    speaker_label: Speaker = None
    words: list[Word] | None = None
    revisions: "list[Message] | None" = None


_ITEM_KEYS = {*Utterance.__struct_fields__, "confidence", "translated_texts"}


def detect(document: Document) -> bool:
    reply = document.json
    if has(reply, "status", "audio_url"):
        return True
    if _is_stream(document):
        return True
    lists = (dig(reply, key, 0) for key in ("utterances", "sentences", "paragraphs", "words"))
    item: Any = dig(reply, 0) or next(filter(None, lists), None)
    if not has(item, "text", "start", "end") or not item.keys() <= _ITEM_KEYS:
        return False
    item = dig(item, "words", 0) or item
    start, end = dig(item, "start"), dig(item, "end")
    if not (has(item, "text") and isinstance(start, int) and isinstance(end, int)):
        return False
    # Anyone's rows may have these names, but no word lasts ten seconds.
    slow = end - start >= 10 * len(str(item["text"]).split())
    return has(reply, "status") or (slow and ("confidence" in item or has(dig(reply, 0), "words")))


def read(document: Document) -> list[Segment]:
    jobs.check(document, document.json)
    if _is_stream(document):
        return _read_stream(document)
    if isinstance(document.json, list):
        items = document.parse(list[Utterance])
        spoken = any(item.words or " " in item.text for item in items)
        transcript = Transcript(utterances=items) if spoken else Transcript(words=list(items))
    else:
        transcript = document.parse(Transcript)
        if not any(has(document.json, key) for key in ("status", *Transcript.__struct_fields__)):
            raise document.error("is not a transcript from AssemblyAI")
    if turns := transcript.utterances or transcript.sentences or transcript.paragraphs:
        return channels.merge(document, ((turn.channel, _turn(turn)) for turn in turns))
    if not transcript.words:
        return [Segment(None, transcript.text or "")]
    by_channel = defaultdict(list)
    for item in transcript.words:
        by_channel[item.channel].append(_word(item, None))
    parts = ((channel, complete(words, transcript.text)) for channel, words in by_channel.items())
    return channels.merge(document, parts)


def _is_stream(document: Document) -> bool:
    return any(has(row, "turn_order", "end_of_turn") for row in document.rows[:20])


def _read_stream(document: Document) -> list[Segment]:
    messages = document.parse(list[Message]) if document.rows[1:] else [document.parse(Message)]
    turns: dict[int, Utterance] = {}
    for message in messages:
        for turn in message.revisions or [message]:
            if turn.turn_order is not None:
                old = turns.get(turn.turn_order, Utterance(""))
                text, words = turn.transcript or old.text, turn.words or old.words
                turns[turn.turn_order] = Utterance(text, speaker=turn.speaker_label, words=words)
    document.leave_out("partial results", len(messages) - len(turns), "row")
    return [segment for turn in turns.values() for segment in _turn(turn)]


def _turn(utterance: Utterance) -> list[Segment]:
    start, end = scaled(utterance.start, 1000), scaled(utterance.end, 1000)
    if not utterance.words:
        return [Segment(label(utterance.speaker), utterance.text, start, end)]
    words = [_word(item, utterance.speaker) for item in utterance.words]
    return complete(words, utterance.text, start, end)


def _word(item: Word, speaker: Speaker) -> Segment:
    speaker = speaker if item.speaker is None else item.speaker
    return word(speaker, item.text, scaled(item.start, 1000), scaled(item.end, 1000))
