"""AssemblyAI: a transcript, or its `utterances` or `words` alone. Times are milliseconds."""

from collections import defaultdict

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


_ITEM_KEYS = {*Utterance.__struct_fields__, "confidence", "translated_texts"}


def detect(document: Document) -> bool:
    reply = document.json
    if has(reply, "status", "audio_url"):
        return True
    item = dig(reply, 0) or dig(reply, "utterances", 0) or dig(reply, "words", 0)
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
    if isinstance(document.json, list):
        items = document.parse(list[Utterance])
        spoken = any(item.words or " " in item.text for item in items)
        transcript = Transcript(utterances=items) if spoken else Transcript(words=list(items))
    else:
        transcript = document.parse(Transcript)
        if not any(has(document.json, key) for key in ("status", *Transcript.__struct_fields__)):
            raise document.error("is not a transcript from AssemblyAI")
    if transcript.utterances:
        return channels.merge(document, ((u.channel, _turn(u)) for u in transcript.utterances))
    if not transcript.words:
        return [Segment(None, transcript.text or "")]
    by_channel = defaultdict(list)
    for item in transcript.words:
        by_channel[item.channel].append(_word(item, None))
    parts = ((channel, complete(words, transcript.text)) for channel, words in by_channel.items())
    return channels.merge(document, parts)


def _turn(utterance: Utterance) -> list[Segment]:
    start, end = scaled(utterance.start, 1000), scaled(utterance.end, 1000)
    if not utterance.words:
        return [Segment(label(utterance.speaker), utterance.text, start, end)]
    words = [_word(item, utterance.speaker) for item in utterance.words]
    return complete(words, utterance.text, start, end)


def _word(item: Word, speaker: Speaker) -> Segment:
    speaker = speaker if item.speaker is None else item.speaker
    return word(speaker, item.text, scaled(item.start, 1000), scaled(item.end, 1000))
