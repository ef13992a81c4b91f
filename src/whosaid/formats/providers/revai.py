"""Rev.ai: monologues of words, with spaces and punctuation as elements between them."""

from collections.abc import Iterator

from msgspec import Struct

from whosaid.formats.document import Document
from whosaid.formats.providers import Speaker, Time, dig, has
from whosaid.formats.words import attach, complete, mark, word
from whosaid.model.segments import Segment


class Element(Struct):
    type: str
    value: str | None = None
    ts: Time = None
    end_ts: Time = None


class Monologue(Struct):
    elements: list[Element]
    speaker: Speaker = None


class Transcript(Struct):
    monologues: list[Monologue]


def detect(document: Document) -> bool:
    monologues = dig(document.json, "monologues")
    return monologues == [] or has(dig(monologues, 0), "elements")


def read(document: Document) -> list[Segment]:
    words = []
    for monologue in document.parse(Transcript).monologues:
        written = "".join(element.value or "" for element in monologue.elements)
        words += complete(attach(_pieces(monologue)), written)
    return complete(words)  # A monologue without any time borrows from those around it.


def _pieces(monologue: Monologue) -> Iterator[tuple[Segment, bool]]:
    for element in monologue.elements:
        if element.type == "punct":
            yield mark("".join((element.value or "").split())), True
        elif element.type == "text":  # The type "unknown" is speech that was not made out.
            yield word(monologue.speaker, element.value, element.ts, element.end_ts), False
