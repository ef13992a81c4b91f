"""NVIDIA NeMo: the cascade's JSON and its Gecko copy. Its other outputs are SegLST and RTTM."""

from msgspec import Struct

from whosaid.formats import rttm, table
from whosaid.formats.document import Document
from whosaid.formats.providers import Speaker, Time, dig, has, jobs
from whosaid.formats.rows import label
from whosaid.formats.words import complete, word
from whosaid.model.segments import Segment


class Item(Struct):
    """A word or a sentence."""

    word: str | None = None
    text: str | None = None
    sentence: str | None = None
    speaker: Speaker = None
    speaker_label: Speaker = None
    start_time: Time = None
    end_time: Time = None

    @property
    def name(self) -> str | None:
        return label(self.speaker_label if self.speaker is None else self.speaker)


class Cascade(Struct):
    transcription: str | None
    session_id: Speaker = None
    words: list[Item] | None = None
    sentences: list[Item] | None = None


class Term(Struct):
    text: str
    start: Time = None
    end: Time = None


class Voice(Struct):
    id: Speaker = None


class Monologue(Struct):
    terms: list[Term]
    speaker: Voice | None = None


def detect(document: Document) -> bool:
    reply = document.json
    return has(dig(reply, "monologues", 0), "terms") or (
        has(reply, "session_id", "transcription") and (has(reply, "words") or has(reply, "status"))
    )


def read(document: Document) -> list[Segment]:
    if not detect(document):
        return rttm.read(document) if document.json is None else table.read(document)
    if has(document.json, "monologues"):
        turns = document.parse(list[Monologue], "monologues")
        return complete(
            [
                word(t.speaker and t.speaker.id, w.text, w.start, w.end)
                for t in turns
                for w in t.terms
            ]
        )
    jobs.check(document, document.json)
    result = document.parse(Cascade)
    words = [word(w.name, w.word, w.start_time, w.end_time) for w in result.words or ()]
    segments = complete(words, result.transcription) or [
        Segment(item.name, item.text or item.sentence or "", item.start_time, item.end_time)
        for item in result.sentences or [Item(text=result.transcription)]
    ]
    for segment in segments:
        segment.session = label(result.session_id)
    return segments
