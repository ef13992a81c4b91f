"""Exports of Otter, Teams, Zoom and Rev.ai: a line with a name and a time, then what was said."""

import re
from collections.abc import Sequence

from whosaid.formats import names
from whosaid.formats.document import Document
from whosaid.formats.rows import label, seconds
from whosaid.formats.text import sections
from whosaid.model.segments import Segment

_NAME, _TIME = r"(?P<name>\S[^:]{0,63}?)", rf"(?P<time>{names.CLOCK})"
_HEADER = re.compile(rf"(?:{_NAME}(?:\s\s|\t)\s{{0,20}})?{_TIME}(?(name)(?: {{4}}|$)|$)")
_CLOSE_HEADER = re.compile(rf"\[?{_NAME}(?<=[\w.)])\]? {_TIME}$")


def detect(document: Document) -> bool:
    lines = [line.strip() for line in document.head]
    found = _headers(lines)
    headers = list(filter(None, found))
    speech = [line for line, header in zip(lines, found, strict=True) if not header]
    # A typed dialogue may have a time in its title, or on lines of their own.
    typed = sum(names.is_name(prefix.name) for prefix in map(names.candidate, speech) if prefix)
    named = sum(bool(header["name"]) for header in headers)
    # A list of names and times has nothing between them.
    alternates = sum(header.end() == header.endpos for header in headers) <= len(speech) + 1
    if not headers or not alternates:
        return False
    return "otter.ai" in lines[-1] or (named + bool(found[0]) > 1 and named >= typed)


def read(document: Document) -> list[Segment]:
    numbered = sections.spoken_lines(document)
    turns: list[tuple[Segment, list[str]]] = []
    headers = _headers([line for _, line in numbered])
    for (number, line), header in zip(numbered, headers, strict=True):
        if header:
            speaker = None if header["name"] == "Unknown Speaker" else label(header["name"])
            turn = Segment(speaker, "", seconds(header["time"]), line=number)
            turns.append((turn, line[header.end() :].split()))
        elif turns:
            turns[-1][1].extend(line.split())
        else:
            document.leave_out("a title above the first speaker", len(line.split()))
    if not turns:
        raise document.error("is not an export from Otter: no line has a name and a time")
    for turn, words in turns:
        turn.text = " ".join(words)
    return [turn for turn, _ in turns]


def _headers(lines: Sequence[str]) -> list[re.Match[str] | None]:
    found = list(map(_HEADER.match, lines))
    known = {header["name"] for header in found if header} - {None}
    # After a single space, only the name tells a header from "See you at 9:30".
    for index, line in enumerate(lines):
        if not found[index] and (close := _CLOSE_HEADER.match(line)):
            name = close["name"]
            if name in known or line[0] == "[" or (not known and names.is_name(name)):
                found[index] = close
    return found
