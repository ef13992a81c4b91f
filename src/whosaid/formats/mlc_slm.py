"""MLC-SLM's references: lines of `start end speaker words` between tabs, with speakers O1, O2."""

from whosaid.formats import nist
from whosaid.formats.document import Document
from whosaid.model.segments import Segment


def detect(document: Document) -> bool:
    return "\tO" in "".join(document.head[:1]) and nist.mostly(document, _fits)


def read(document: Document) -> list[Segment]:
    segments = []
    for line, fields in nist.records(document.each_line()):
        if len(fields) < 3:
            raise document.error("a line is `start end speaker words`", line)
        start = nist.time(document, "start time", fields[0], line)
        end = nist.time(document, "end time", fields[1], line)
        segments.append(Segment(fields[2], " ".join(fields[3:]), start, end, line=line))
    return segments


def _fits(fields: list[str]) -> bool:
    speaker = "".join(fields[2:3])
    return nist.are_numbers(fields, 0, 1) and speaker[:1] == "O" and speaker[1:].isdigit()
