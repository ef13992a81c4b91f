"""Captions that show the same words in several cues: rolling ones, and those that highlight."""

import html
import re
from collections.abc import Sequence
from typing import NamedTuple

from whosaid.formats.document import Document

HOLD = 0.05
"""A cue shorter than this, in seconds, only keeps a line on the screen."""

_MARKUP = re.compile(r"<rt>[^<]*+</rt>|</?[A-Za-z\d][^<>]*+>|\{\\[^{}]*+\}")
_HIGHLIGHT_END = re.compile(r"</(?:u|b|i|c|font|span|mark)\b[^<>]*+>|\{\\(?:r|[biu]0|c)\}")


class Cue(NamedTuple):
    line: int
    start: float
    end: float
    lines: list[str]


def plain_text(text: str) -> str:
    # A long run of digits would overflow the integer parser behind `unescape`.
    text = re.sub(r"&#\d{10,}+;?", " ", _MARKUP.sub("", text))
    return " ".join(html.unescape(text).split())


def shown_once(document: Document, cues: list[Cue]) -> list[Cue]:
    for reason, remove in (
        ("a cue shown again to highlight its next word", _without_highlights),
        ("a line that rolls on into the next cue", _without_rolling),
    ):
        kept = remove(cues)
        if kept is not cues and (words := _words(cues) - _words(kept)):
            document.leave_out(reason, words)
            document.note("repeats_dropped", "words that several cues show were read once")
        cues = kept
    return cues


def _without_highlights(cues: list[Cue]) -> list[Cue]:
    """A sentence is one cue while its highlight moves on. If that starts over, it is a repeat."""
    if not any(_HIGHLIGHT_END.search(line) for cue in cues for line in cue.lines):
        return cues
    groups: list[tuple[list[Cue], list[int]]] = []
    shown = None
    for cue in cues:
        raw = " ".join(cue.lines)
        mark, text = _HIGHLIGHT_END.search(raw), plain_text(raw)
        reach = [len(plain_text(raw[: mark.start()]))] if mark else []
        if text != shown or (reach and groups[-1][1][-1:] >= reach):
            groups.append(([], []))
        groups[-1][0].append(cue)
        groups[-1][1].extend(reach)
        shown = text
    # Between two words the sentence is shown without a highlight.
    return [
        one
        for group, reaches in groups
        for one in ([group[0]._replace(end=group[-1].end)] if reaches[1:] else group)
    ]


def _without_rolling(cues: list[Cue]) -> list[Cue]:
    """Drop the lines with which a cue starts and the last one ended, if most cues are so."""
    shown = [[text for text in map(plain_text, cue.lines) if text] for cue in cues]
    carried = [0]
    for cue, before, now in zip(cues[1:], shown, shown[1:], strict=False):
        most = min(len(before), len(now) - (cue.end - cue.start >= HOLD), 4)
        carried.append(next((n for n in range(most, 0, -1) if before[-n:] == now[:n]), 0))
    rolling = sum(map(bool, carried))
    holds = any(n and cue.end - cue.start < HOLD for n, cue in zip(carried, cues, strict=False))
    if not (holds or rolling > 1) or 2 * rolling < sum(len(lines) > 1 for lines in shown):
        return cues
    return [
        cue._replace(lines=[line for line in cue.lines if plain_text(line)][count:])
        for cue, count in zip(cues, carried, strict=True)
    ]


def _words(cues: Sequence[Cue]) -> int:
    return sum(len(plain_text(line).split()) for cue in cues for line in cue.lines)
