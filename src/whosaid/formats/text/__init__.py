"""Transcripts that people type or export: `Name: words` in any layout, or the words alone."""

import re
from collections.abc import Sequence
from copy import copy

from whosaid.formats import load, names
from whosaid.formats.document import Document, UnknownFormatError
from whosaid.formats.metadata import is_heading
from whosaid.formats.text import extent, layouts, lines, sections
from whosaid.formats.text.lines import Line
from whosaid.model import brackets
from whosaid.model.segments import Segment

_LINK = re.compile(r"(?<!\\)\[([^\[\]]*+)\]\([^()\s]*+\)")
_STAMP = re.compile(
    rf"\({names.CLOCK}(?: ?[-–] ?{names.CLOCK})?\)|#\d\d:\d\d:\d\d-\d#"
    r"|\(\w++ ?[:=] ?\d++\.\d++%?\)"
)
_NOTE = re.compile(rf"\\?\[[^\[\]]*+\]|{_STAMP.pattern}")
_TIMED_LINE = re.compile(
    rf"\W{{0,3}}{names.CLOCK}\W.{{0,60}}[^.?!]|.{{0,40}}[^\w\s] ?{names.CLOCK}\W?"
)
_ESCAPE = re.compile(r"\\([^\w\s]|_)")
_NOT_PROSE = re.compile(
    r"^[@%{;\\/]|^<(?!\w+/?>|\|)|-->|\S\t++\S|\||\w=\S|^[^,\s]*+,[^\s\d]|\d:\d\d:\d\d|://"
    r"|^\S*+\s++[\d.]++\s++[\d.]++(?:\s[\d.\s]*+$|$)|^\S*+\s++\d++\.\d++\s++\d++\.\d|^\S*\w\.[a-z]\w{2,3}(?:\s|$)"
)


def detect(document: Document) -> bool:
    """Any text may be a transcript. `read` refuses one whose layout it does not understand."""
    return bool(document.head)


def read(document: Document) -> list[Segment]:
    if document.json is not None:
        raise document.error("is JSON, not a typed transcript")
    parsed = _parse(document, sections.spoken_lines(document))
    labelled = extent.dialogue(document, parsed)
    if not labelled:
        parsed = list(extent.speech_without_names(document, parsed))
    if not document.is_format_given:
        _refuse_other_layouts(document, labelled or [(line, None) for line in parsed])
    # Where brackets hold speech too, the normalizer tells it from the notes.
    notes = _STAMP if brackets.hold_speech(line.text for line in parsed) else _NOTE
    if not labelled:
        if not document.is_format_given and re.search(r"\.(nd)?jsonl?\b[^/]*$", document.name):
            raise UnknownFormatError("is named as JSON, but is other text", document.name)
        document.loose = True
        return _unnamed(document, parsed, notes)
    turns: list[tuple[Segment, list[str]]] = []
    for line, prefix in _with_clocks(labelled):
        words = _spoken(document, prefix.rest if prefix else line.text, notes)
        if prefix and not words and prefix.name.lower() == "break":
            continue
        if prefix or not turns:
            start = lines.time_of(prefix.clock) if prefix and prefix.clock else line.start
            turn = Segment(prefix and prefix.name, "", start, line.end, line=line.number)
            turns.append((turn, []))
        elif turns[-1][0].start is None and not any(turns[-1][1]):  # The time is under the name.
            turns[-1][0].start, turns[-1][0].end = line.start, line.end
        elif line.end is not None:
            turns[-1][0].end = line.end
        turns[-1][1].append(words)
    segments = _joined(turns)
    names.unify(document, segments)
    return segments


def named_in_cells(document: Document, rows: list[Segment]) -> list[Segment]:
    """Split a table's cells of `Name: words` into turns. A cell may hold a whole call."""
    if not any(":" in (row.text or "") or "[" in (row.text or "") for row in rows[:3]):
        return rows
    turns_at_most = sum((row.text or "").count(mark) for row in rows for mark in "\n:[")
    document.expect(load.TYPED_LINE, max(len(rows), turns_at_most))
    parts = [
        (row, line)
        for row in rows
        for line in _parse(
            document, [(row.line or 1, t.strip()) for t in (row.text or "").split("\n")]
        )
        or [Line(1, "")]
    ]
    found = names.prefixes(document, [line.text for _, line in parts], [n.number for _, n in parts])
    if not found[0] or sum(map(bool, found)) < max(2, len(rows) / 2):
        return rows
    turns: list[Segment] = []
    for index, ((row, line), prefix) in enumerate(zip(parts, found, strict=True)):
        if not prefix and row is parts[index - 1][0]:
            turns[-1].text = f"{turns[-1].text} {line.text}".strip()
            continue
        above = turns[-1].speaker if turns and turns[-1].session == row.session else None
        turns.append(copy(row))
        turns[-1].speaker, turns[-1].text = prefix[:2] if prefix else (above, line.text)
    return turns


def _parse(document: Document, texts: Sequence[tuple[int, str]]) -> list[Line]:
    parsed = []
    for line in layouts.with_colons(list(lines.timed(texts))):
        if re.match(r"#{1,6}(\s|$)", line.text):
            document.leave_out("headings", len(line.text.split()) - 1)
        else:
            parsed.append(line)
    return layouts.one_turn_a_line(parsed)


def _unnamed(document: Document, parsed: Sequence[Line], notes: re.Pattern[str]) -> list[Segment]:
    turns: list[tuple[Segment, list[str]]] = []
    for line in parsed:
        if line.start is not None or not turns:
            turns.append((Segment(None, "", line.start, line.end, line=line.number), []))
        turns[-1][1].append(_spoken(document, line.text, notes))
    return _joined(turns) or [Segment(None, "")]


def _joined(turns: Sequence[tuple[Segment, list[str]]]) -> list[Segment]:
    timed = all(turn.start is not None for turn, _ in turns)
    for turn, said in turns:
        turn.text = " ".join(filter(None, said))
        if not timed:  # A few timestamps cannot order the rest.
            turn.start = turn.end = None
    return [turn for turn, _ in turns]


def _refuse_other_layouts(document: Document, labelled: extent.Labelled) -> None:
    """Codes, columns or labels that were not understood must not be scored as words."""
    named = any(prefix for _, prefix in labelled)
    labelled = labelled[:: 1 + len(labelled) // 2000 * 2]  # Evenly spread, and an odd step.
    odd = [
        line for line, prefix in labelled if _is_odd(prefix.rest if prefix else line.text, named)
    ]
    # Speech holds a web address or a bare number now and then, but not in line after line.
    headers = [line for line, prefix in labelled if not prefix and _TIMED_LINE.fullmatch(line.text)]
    if 3 * len(odd) <= len(labelled) or (named and not odd[1:]):
        odd = headers if headers[1:] and 10 * len(headers) > len(labelled) else []
    if {"speaker", "text"} <= {prefix.name.lower() for _, prefix in labelled if prefix}:
        odd = [labelled[0][0]]  # The fields of records.
    if not named and layouts.may_hide_speakers([line for line, _ in labelled]):
        odd = [labelled[0][0]]
    if odd:
        cause = (
            "is in no known format (it is text with columns, codes or labels that are not "
            "understood); write each turn as `Name: words`, or for a table without a header "
            f'set {document.option} by number, as in "speaker=1,text=2"'
        )
        raise UnknownFormatError(cause, document.name, odd[0].number)


def _is_odd(text: str, in_dialogue: bool) -> bool:
    if _NOT_PROSE.search(_NOTE.sub("x", text[:200])[:60]):
        return True
    if in_dialogue:
        return False
    label = names.candidate(text)
    if label and len(label.name.split()) < 3 and len(text) < 200:
        return is_heading(label.name, label.rest) or not names.opens_speech(label.name)
    return not any(map(str.isalpha, text))


def _with_clocks(labelled: extent.Labelled) -> extent.Labelled:
    """Take the time in `Ana: 01:05 words` out of the speech, if every turn has one."""
    stamps = [lines.STAMP.match(prefix.rest) for _, prefix in labelled if prefix]
    if len(stamps) < 2 or not all(stamp and ":" in stamp["start"] for stamp in stamps):
        return labelled
    return [
        (
            line,
            prefix._replace(rest=prefix.rest[stamp.end() :], clock=prefix.clock or stamp["start"]),
        )
        if prefix and (stamp := lines.STAMP.match(prefix.rest))
        else (line, None)
        for line, prefix in labelled
    ]


def _spoken(document: Document, text: str, notes: re.Pattern[str]) -> str:
    """The words, without bracketed notes and timestamps, and without Markdown's marks."""
    if "[" in text or "(" in text or "\\" in text or "#" in text:
        text = _LINK.sub(r"\1", text)
        if found := notes.findall(text):
            document.leave_out("notes and times in brackets", len(" ".join(found).split()))
        text = _ESCAPE.sub(r"\1", notes.sub(" ", text))
    return " ".join(text.split())
