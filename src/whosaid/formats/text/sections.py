"""The part of a document that is the transcript, without the summaries and credits around it."""

import re
from collections.abc import Collection, Sequence
from functools import cache
from itertools import islice, takewhile

from whosaid.formats import load, names
from whosaid.formats.document import Document, UnknownFormatError
from whosaid.formats.metadata import is_boilerplate, is_heading, sounds_spoken
from whosaid.model.problems import InputError

_HEADING = re.compile(
    r"(#{1,6}\s++|\*\*|[=-]{2,}+ ?|)\W{0,3}([^\W\d][\w '&-]{0,40}?)(?:\W{0,4}| ?[=-]++)"
)
_TRANSCRIPT = re.compile(
    r"(?:full |meeting |episode |call )?transcript(?:ion)?(?: below)?", re.IGNORECASE
)
_NOT_SPOKEN = re.compile(
    r"(?:\w+ )?(?:summary|highlights|notes|keywords|action items|next steps|takeaways|overview"
    r"|attendees|participants|agenda|statistics|chapters|links|resources|credits)",
    re.IGNORECASE,
)
_RESULT = re.compile(r"[\[(]?(?:(partial|interim)|final)(?:[\])]:?|:)\s++", re.IGNORECASE)
_COLUMNS = re.compile(r"\||\S\t|\S {2,}+[\d(]|^[^,;]*+(?:[,;]\S[^,;]*+){2}|[,;]\d++$|\d ?%\)?$")
RULE = re.compile(r"[-=*_~\s]++|<!--.*-->")


def spoken_lines(document: Document) -> list[tuple[int, str]]:
    """The lines that may hold speech or a heading within it, with their numbers."""
    _check_size(document)
    lines = [(number, line.strip()) for number, line in enumerate(document.lines, 1)]
    lines = [(number, line) for number, line in lines if line and not RULE.fullmatch(line)]
    lines = _final(document, lines)
    headings = {
        at: found for at, (_, line) in enumerate(lines) if (found := _HEADING.fullmatch(line))
    }
    # A title may say "Meeting Transcription" too, so the plainest heading counts.
    openings = [at for at, found in headings.items() if _TRANSCRIPT.fullmatch(found[2])]
    first = min(openings, key=lambda at: len(headings[at][2]), default=-1)
    if first >= 0 and not headings[first][1]:  # A bare word may be speech, or stand in a footer.
        word = lines[first][1]
        first = first if word[0].isupper() and word[-1] != "." and first < 0.8 * len(lines) else -1
    elif first == len(lines) - 1:
        first = -1
    last_marked = max((at for at, found in headings.items() if found[1]), default=-1)
    first_at = {lines[at][1]: at for at in reversed(range(len(lines)))}
    is_turn = cache(_is_turn)
    kept: list[tuple[int, str]] = []
    reason = "text above the heading of the transcript" if first >= 0 else None
    for at, (number, line) in enumerate(lines):
        heading = headings.get(at)
        if at > first and heading and _NOT_SPOKEN.fullmatch(heading[2]):
            # With no heading after it, a section's end cannot be told from the speech under it.
            turns = sum(is_turn(text) for _, text in kept[:200])
            if heading[1]:
                closed = first >= 0 or at < last_marked
            else:  # Bare words are a heading only after a dialogue, in a paragraph of their own.
                closed = False
                turns *= line[0].isupper() and line[-1] != "." and number > lines[at - 1][0] + 1
            under = takewhile(lambda other: other not in headings, range(at + 1, len(lines)))
            section = [lines[other][1] for other in islice(under, 50)]
            if (closed or turns > 1) and _is_chapter(
                section, {t for t in section if first_at[t] < at}
            ):
                document.leave_out("headings", len(line.lstrip("#").split()))
                reason = None
                continue
            if closed or turns > 1:
                reason = "a section of notes, such as a summary"
                document.warn("notes_skipped", "this section was taken for notes", number)
        elif at > first and (line.startswith("#") or (heading and heading[1][:1] in ("=", "-"))):
            reason = None
        if (
            reason
            or at == first
            or (heading and heading[1][:2] in ("==", "--"))
            or is_boilerplate(line)
        ):
            document.leave_out(reason or "a tool's own lines", len(line.lstrip("#").split()))
        else:
            kept.append((number, line))
        reason = None if at == first else reason
    return kept


def is_appendix(paragraph: Sequence[str]) -> bool:
    """Whether lines are a table, or open as a section of notes or a footer does.

    >>> is_appendix(["| Ana | 3 |"]), is_appendix(["Summary", "It left."]), is_appendix(["it left"])
    (True, True, False)
    """
    first = paragraph[0]
    heading, field = _HEADING.fullmatch(first), names.candidate(first)
    return bool(
        (heading and (heading[1] or (first[0].isupper() and _NOT_SPOKEN.fullmatch(heading[2]))))
        or (field and is_heading(field.name, field.rest))
        or RULE.fullmatch(first)
        or is_boilerplate(first)
        or 2 * sum(bool(_COLUMNS.search(line[:200])) for line in paragraph) > len(paragraph)
    )


def _is_chapter(section: Sequence[str], before: Collection[str]) -> bool:
    """Whether the lines under a heading such as "Next steps" go on with the dialogue.

    Notes name the speakers too, but they do not talk to each other, or they quote what was said.
    """
    turns = [p for line in section if line not in before and (p := names.candidate(line))]
    spoken = sum(sounds_spoken(turn.rest) for turn in turns)
    return 2 * len(turns) > len(section) and 2 * spoken >= len(turns) > 1


def _check_size(document: Document) -> None:
    """Any text ends up here, so one that is too large may be a stray file, such as a log."""
    text = document.text
    try:
        document.expect(load.TYPED_CHARACTER, len(text))
        document.expect(load.TYPED_LINE, max(text.count("\n") // 2, sum(map(text.count, ":["))))
    except InputError as error:
        raise UnknownFormatError(error.problem.cause, document.name) from None


def _final(document: Document, lines: list[tuple[int, str]]) -> list[tuple[int, str]]:
    """The final results of a log whose lines say whether they are partial."""
    marks = [_RESULT.match(line) for _, line in lines]
    if 2 * sum(map(bool, marks)) <= len(lines):
        return lines
    document.leave_out("partial results", sum(bool(mark and mark[1]) for mark in marks), "line")
    pairs = zip(lines, marks, strict=True)
    return [(number, line[mark.end() :]) for (number, line), mark in pairs if mark and not mark[1]]


def _is_turn(line: str) -> bool:
    prefix = names.candidate(line.lstrip("[(0123456789:.,->)] "))
    return prefix is not None and not is_heading(prefix.name, prefix.rest)
