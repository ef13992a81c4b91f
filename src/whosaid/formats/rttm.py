"""RTTM: who spoke when, without words. Only its SPEAKER lines are read."""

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
    segments = []
    for line, fields in nist.records(document.lines):
        kind = fields[0].upper()
        if kind not in _TYPES:
            raise document.error(f"{_LAYOUT}; this starts with something else", line)
        if kind != "SPEAKER":
            continue
        if len(fields) < 8:
            raise document.error(f"{_LAYOUT}; this has {len(fields)} fields", line)
        if fields[5] != nist.ABSENT and nist.are_numbers(fields, 5):
            raise document.error(f"{_LAYOUT}; a session id cannot hold a space", line)
        if "SPEAKER" in fields[10:]:
            raise document.error(f"{_LAYOUT}; this holds two records", line)
        start = nist.time(document, "start time", fields[3], line)
        end = round(start + nist.time(document, "duration", fields[4], line), 9)
        speaker = " ".join(fields[7:-2]) if len(fields) > 10 else fields[7]
        speaker = speaker.removesuffix(f" {nist.ABSENT}")
        name = None if speaker == nist.ABSENT else speaker
        segments.append(Segment(name, None, start, end, fields[1], line=line))
    return segments
