"""Praat's TextGrid, long or short: an interval tier for each speaker."""

import re

from whosaid.files import stem
from whosaid.formats import load
from whosaid.formats.document import Document
from whosaid.formats.tiers import speech_of
from whosaid.model import limits
from whosaid.model.segments import Segment

# Praat reads only quoted texts and free-standing numbers, and passes over everything else.
_TOKEN = re.compile(
    r'"((?:[^"]++|"")*+)("?)|![^\n]*+'
    r"|(?<![^\s=])([-+]?\d++(?:[.,]\d*+)?(?:[eE][-+]?\d++)?)(?!\S)"
)


class _Values:
    def __init__(self, document: Document) -> None:
        self.document = document
        self.tokens = (found for found in _TOKEN.finditer(document.text) if found.lastindex)
        self.line, self.position = 1, 0

    def text(self) -> str:
        return self._next(2, "a text")[1].replace('""', '"')

    def number(self) -> float:
        return float(self._next(3, "a number")[3].replace(",", "."))

    def count(self) -> range:
        return range(int(max(0, min(self.number(), 2**31))))

    def check_end(self) -> None:
        if next(self.tokens, None):
            raise self.document.error("the TextGrid has more items than it announces", self.line)

    def _next(self, group: int, what: str) -> re.Match[str]:
        found = next(self.tokens, None)
        if found is None or found[2] == "":
            raise self.document.error("the TextGrid is cut off", self.line)
        self.line += self.document.text.count("\n", self.position, found.start())
        self.position = found.start()
        if found[group] is None:
            raise self.document.error(f"the TextGrid should have {what} here", self.line)
        return found


def detect(document: Document) -> bool:
    opening = "".join(document.head[:2])
    return "ooTextFile" in opening and "TextGrid" in opening


def read(document: Document) -> list[Segment]:
    if not detect(document):
        raise document.error("is not a TextGrid saved as text")
    document.expect(load.LINE, document.text.count("\n"))
    document.expect(load.CELL, document.text.count("!") + document.text.count('"'))
    values = _Values(document)
    values.text(), values.text(), values.number(), values.number()
    tiers = [_tier(values) for _ in (() if "<absent>" in document.text[:200] else values.count())]
    values.check_end()
    if len(tiers) > limits.COLUMNS:
        raise document.error(f"has over {limits.COLUMNS:,} tiers, which is the limit")
    segments = speech_of(document, [(name, intervals) for name, intervals in tiers if intervals])
    if len(tiers) == 1 and segments:
        # A corpus with a file for each speaker names it after the session and the tier.
        session, _, ending = re.sub("[-.]", "_", stem(document.name)).rpartition("_")
        if session and ending.lower() == tiers[0][0].lower():
            for segment in segments:
                segment.session = stem(document.name)[: len(session)]
    return segments or [Segment(None, "")]


def _tier(values: _Values) -> tuple[str, list[Segment]]:
    kind, name, _, _ = values.text(), values.text(), values.number(), values.number()
    intervals = []
    for _ in values.count():
        start, line = values.number(), values.line
        end = values.number() if kind == "IntervalTier" else None
        text = " ".join(values.text().split())
        if text and end is not None:
            intervals.append(Segment(None, text, start, end, line=line))
    return name.strip(), intervals
