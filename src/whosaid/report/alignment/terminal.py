"""Turns as text: the reference above each hypothesis, and a mark under each error."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from rich.cells import cell_len

from whosaid.metrics.alignment.passages import Passage
from whosaid.metrics.alignment.turns import Turn
from whosaid.metrics.alignment.words import AlignedWord
from whosaid.model.segments import NO_SPEAKER
from whosaid.report.alignment.positions import clock
from whosaid.report.escapes import printable

LEGEND = (
    "S substituted   D deleted   I inserted   ~ right, but out of step\n"
    ">NAME heard right, but given to NAME   <NAME really said by NAME"
)

# A mark and an ANSI colour for each kind.
_STYLES = {
    "correct": ("", ""),
    "substituted": ("S", "33"),
    "deleted": ("D", "31"),
    "inserted": ("I", "36"),
    "given": (">", "1;35"),
    "taken": ("<", "1;35"),
    "displaced": ("~", "2"),
}
PHRASE_WORDS = 6
_NOTHING = AlignedWord("correct", "", "", "", 0, 0)

Piece = tuple[str, str]
"""Text and its colour."""


def blocks(
    passages: Sequence[Passage], systems: Sequence[str], colour: bool, width: int
) -> Iterator[str]:
    """The legend and each turn; of two systems, each turn in which they differ."""
    turns = [turn for passage in passages for turn in passage.turns]
    several = len({turn.session for turn in turns}) > 1
    names = ["hyp"] if len(systems) == 1 else [printable(system) for system in systems]
    yield LEGEND
    if len(systems) > 1:
        total, turns = len(turns), [turn for turn in turns if turn.differs]
        yield f"The systems differ in {len(turns):,} of {total:,} turns."
    for turn in turns:
        named = (label for label in turn.labels if label and label != NO_SPEAKER)
        labels = " | ".join(named) if turn.speaker else ""
        parts = [turn.session * several, clock(turn.start), turn.name, labels and f"({labels})"]
        heading = _painted(printable("  ".join(filter(None, parts))), "1", colour)
        yield "\n".join([heading, *_lines(turn, names, colour, width)])


def _lines(turn: Turn, names: Sequence[str], colour: bool, width: int) -> Iterator[str]:
    heads = ["ref", *(head for name in names for head in (name, ""))]
    margin = max(map(cell_len, heads))
    rows: list[list[str]] = [[] for _ in heads]
    used = 0
    for column in _columns(turn):
        size = max(cell_len(text) for text, _ in column)
        if used and margin + 3 + used + size > width:
            yield from _joined(heads, rows, margin)
            rows, used = [[] for _ in heads], 0
        for row, (text, style) in zip(rows, column, strict=True):
            row.append(_painted(text, style, colour) + " " * (size - cell_len(text)))
        used += size + 1
    yield from _joined(heads, rows, margin)


def _columns(turn: Turn) -> Iterator[list[Piece]]:
    """The reference's word, then each system's word and mark. Words that moved stay a phrase."""
    slots = [
        [line.get(at, _NOTHING) for line in turn.lines] for at in sorted(set().union(*turn.lines))
    ]
    for kinds, group in groupby(slots, lambda words: [(word.kind, word.other) for word in words]):
        run = list(group)
        size = PHRASE_WORDS if any(other for _, other in kinds) else 1
        styles = [_STYLES[kind] for kind, _ in kinds]
        for at in range(0, len(run), size):
            systems = list(zip(*run[at : at + size], strict=True))
            said = _phrase(word.said for word in systems[0])
            column = [(said, next((colour for _, colour in styles if colour), ""))]
            for words, (mark, colour) in zip(systems, styles, strict=True):
                column.append((_phrase(word.written for word in words), colour))
                column.append((mark + printable(words[0].other), colour))
            yield column


def _phrase(words: Iterable[str]) -> str:
    return printable(" ".join(words).strip()) or "*"


def _joined(heads: Sequence[str], rows: Sequence[Sequence[str]], margin: int) -> Iterator[str]:
    for head, row in zip(heads, rows, strict=True):
        if line := f"  {head}{' ' * (margin - cell_len(head))} {' '.join(row)}".rstrip():
            yield line


def _painted(text: str, style: str, colour: bool) -> str:
    return f"\x1b[{style}m{text}\x1b[0m" if colour and style and text else text
