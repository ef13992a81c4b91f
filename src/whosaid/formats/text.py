"""Transcripts that people type or export: `Name: words`, in plain text or Markdown."""

import re
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from whosaid.formats import names
from whosaid.formats.document import Document
from whosaid.formats.metadata import is_boilerplate, is_heading
from whosaid.formats.rows import seconds
from whosaid.model.segments import Segment

_TIME = rf"{names.CLOCK}|\d{{1,6}}\.\d{{1,6}}"
_STAMP = re.compile(
    rf"(?P<open>\\?[\[(])?(?P<start>(?(open)(?:{_TIME})|{names.CLOCK}))s?"
    rf"(?:\s{{0,3}}(?:-->|->|[-–—])\s{{0,3}}(?P<end>{_TIME})s?)?(?(open)\\?[\])])"
    r"(?:\s{1,3}[-–—|](?=\s))?\s*+"
)
_NOT_SPEECH = re.compile(r"#{1,6}(\s|$)|[-=*_~\s]++$|<!--.*-->$")
_LINK = re.compile(r"(?<!\\)\[([^\[\]]*+)\]\([^()\s]*+\)")
_NOTE = re.compile(rf"\\?\[[^\[\]]*+\]|\({names.CLOCK}\)")
_WITHOUT_COLON = re.compile(r"\[([^\[\]:]{1,40})\]\s|([^\[\]:]{1,40}?)\s[-–—]\s")
_ESCAPE = re.compile(r"\\([^\w\s]|_)")


class Line(NamedTuple):
    number: int
    text: str
    start: float | None = None
    end: float | None = None


def detect(document: Document) -> bool:
    lines = _lines(document.head)
    found = names.prefixes(Document(document.name), *_columns(lines))
    first = _first_turn(lines, found)
    if first is None or first > 20:
        return False
    labels = [prefix for prefix in found[first:] if prefix]
    speakers = [prefix.name for prefix in labels if not is_heading(prefix.name, prefix.rest)]
    if 2 * len(speakers) <= len(labels):
        return False
    # Prose has a stray label at most; a dialogue opens with one, repeats one or is full of them.
    dense = len(speakers) > 1 and 2 * len(speakers) >= len(lines) - first
    return first == 0 or len(set(speakers)) < len(speakers) or dense


def read(document: Document) -> list[Segment]:
    if document.json is not None:
        raise document.error("is JSON, not a typed transcript")
    lines = _lines(document.lines)
    found = names.prefixes(document, *_columns(lines))
    first = _first_turn(lines, found) or 0
    if first:
        cause = f"the {first} lines above the first speaker were taken for a title and left out"
        document.warn("title_skipped", cause, lines[0].number)
    found[first:] = _with_clocks(found[first:])
    turns: list[tuple[Segment, list[str]]] = []
    for line, prefix in zip(lines[first:], found[first:], strict=True):
        words = _spoken(prefix.rest if prefix else line.text)
        if prefix and not words and prefix.name.lower() == "break":
            continue
        if prefix or not turns:
            start = seconds(prefix.clock) if prefix and prefix.clock else line.start
            turns.append(
                (Segment(prefix and prefix.name, "", start, line.end, line=line.number), [])
            )
        elif line.end is not None:
            turns[-1][0].end = line.end
        turns[-1][1].append(words)
    for turn, said in turns:
        turn.text = " ".join(filter(None, said))
    segments = [turn for turn, _ in turns]
    names.unify(document, segments)
    if any(segment.start is None for segment in segments):
        for segment in segments:  # A few timestamps cannot order the rest.
            segment.start = segment.end = None
    return segments


def _lines(texts: Iterable[str]) -> list[Line]:
    lines = []
    above: tuple[float | None, float | None] = None, None
    for number, text in enumerate(map(str.strip, texts), 1):
        if not text or _NOT_SPEECH.match(text) or is_boilerplate(text):
            continue
        times = above
        if stamp := _STAMP.match(text):
            rest = text[stamp.end() :]
            prefix = names.candidate(rest)
            # Speech may start with a time of day too.
            if stamp["open"] or not rest or (prefix and names.is_name(prefix.name)):
                text, times = rest, (seconds(stamp["start"]), seconds(stamp["end"]))
        if text:
            lines.append(Line(number, text, *times))
        above = (None, None) if text else times
    return _with_colons(lines)


def _with_colons(lines: list[Line]) -> list[Line]:
    """Rewrite `[Ana] words` and `Ana - words`, if that is how the file names its speakers."""
    if 4 * sum(names.candidate(line.text) is not None for line in lines[:200]) > len(lines[:200]):
        return lines
    found = {
        index: (match[1] or match[2], line.text[match.end() :])
        for index, line in enumerate(lines)
        if (match := _WITHOUT_COLON.match(line.text)) and names.is_name(match[1] or match[2])
    }
    if 2 * len(found) > len(lines) and names.are_speakers([name for name, _ in found.values()]):
        for index, (name, rest) in found.items():
            lines[index] = lines[index]._replace(text=f"{name}: {rest}")
    return lines


def _with_clocks(found: list[names.Prefix | None]) -> list[names.Prefix | None]:
    """Take the time in `Ana: 01:05 words` out of the speech, if every turn has one."""
    turns = list(filter(None, found))
    if len(turns) < 3 or not all(_STAMP.match(turn.rest) for turn in turns):
        return found
    return [
        prefix._replace(rest=prefix.rest[stamp.end() :], clock=prefix.clock or stamp["start"])
        if prefix and (stamp := _STAMP.match(prefix.rest))
        else None
        for prefix in found
    ]


def _columns(lines: list[Line]) -> tuple[list[str], list[int]]:
    return [line.text for line in lines], [line.number for line in lines]


def _first_turn(lines: list[Line], found: list[names.Prefix | None]) -> int | None:
    """Where the dialogue starts, under any title and lines such as `Date: ...`."""
    counts = Counter(prefix.name for prefix in found if prefix)

    def is_header(prefix: names.Prefix) -> bool:
        return counts[prefix.name] == 1 and is_heading(prefix.name, prefix.rest)

    def introduces(prefix: names.Prefix) -> bool:
        """As `Interviewer: Ana Li` does, in a paragraph with a date or a title."""
        name, rest = prefix.name, prefix.rest
        is_person = rest in counts or (" " in rest and rest[-1].isalpha() and names.is_name(rest))
        return is_person and (counts[name] == 1 or name.lower().startswith("interview"))

    gaps = (at for at in range(1, len(lines)) if lines[at].number > lines[at - 1].number + 1)
    start = 0
    for end in gaps:
        block = list(filter(None, found[start:end]))
        others = [prefix for prefix in block if not is_header(prefix)]
        if others and (others == block or not all(map(introduces, others))):
            break
        start = end
    turns = (at for at, prefix in enumerate(found) if prefix and not is_header(prefix))
    return next((at for at in turns if at >= start), None)


def _spoken(text: str) -> str:
    """The words, without bracketed notes and timestamps, and without Markdown's marks."""
    if "[" in text or "(" in text or "\\" in text:
        text = _ESCAPE.sub(r"\1", _NOTE.sub(" ", _LINK.sub(r"\1", text)))
    return " ".join(text.split())
