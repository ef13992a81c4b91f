"""RTTM: who spoke when from its SPEAKER lines, and any words from its LEXEME lines."""

from sys import intern

from whosaid.formats import nist
from whosaid.formats.document import Document
from whosaid.model.segments import Segment

_TYPES = {
    *("SPEAKER", "SPKR-INFO", "SEGMENT", "NOSCORE", "NO_RT_METADATA", "LEXEME", "NON-LEX"),
    *("NON-SPEECH", "FILLER", "EDIT", "IP", "SU", "CB", "A/P"),
}
_LAYOUT = "an RTTM line is `SPEAKER session channel start duration <NA> <NA> speaker <NA> <NA>`"


def detect(document: Document) -> bool:
    return nist.mostly(
        document,
        lambda fields: (
            fields[0].upper() in _TYPES
            and (nist.ABSENT in fields or nist.are_numbers(fields, 3, 4))
        ),
    )


def read(document: Document) -> list[Segment]:
    turns, words = [], []
    for line, fields in nist.records(document.each_line()):
        kind = fields[0].upper()
        if kind not in _TYPES:
            raise document.error(f"{_LAYOUT}; this starts with something else", line)
        if kind == "SPEAKER":
            turns.append(_turn(document, fields, line))
        elif kind == "LEXEME":
            words.append(_turn(document, fields, line))
            words[-1].text, words[-1].is_word = fields[5].removeprefix(nist.ABSENT), True
        elif kind == "NOSCORE" and document.is_reference:
            marked = _turn(document, fields, line)
            region = nist.region(document, marked.start, marked.end, line)
            document.ignored.setdefault(fields[1], []).append(region)
        else:
            document.leave_out(f"{kind} lines", 1, "line")
    if not any(word.text for word in words):
        return turns
    # The turns keep saying who spoke when, so that DER is the same with the words as without.
    for turn in turns:
        turn.text = ""
    return [*turns, *(word for word in words if word.text)]


def _turn(document: Document, fields: list[str], line: int) -> Segment:
    if len(fields) < 8:
        raise document.error(f"{_LAYOUT}; this has {len(fields)} fields", line)
    if fields[0].upper() == "SPEAKER" and nist.are_numbers(fields, 5):
        raise document.error(f"{_LAYOUT}; a session id cannot hold a space", line)
    if "SPEAKER" in fields[10:]:
        raise document.error(f"{_LAYOUT}; this holds two records", line)
    start = nist.time(document, "start time", fields[3].rstrip("*"), line)
    end = round(start + nist.time(document, "duration", fields[4].rstrip("*"), line), 9)
    speaker = " ".join(fields[7:-2]) if len(fields) > 10 else fields[7]
    speaker = speaker.removesuffix(f" {nist.ABSENT}")
    name = None if speaker == nist.ABSENT else intern(speaker)
    return Segment(name, None, start, end, intern(fields[1]), line=line)
