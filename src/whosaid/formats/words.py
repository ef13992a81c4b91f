"""Word-level output: one segment a word, whole, with its punctuation and its times."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from whosaid.formats.rows import label
from whosaid.model.segments import TURN_PAUSE, Segment

# Thai, Lao, Tibetan, Myanmar, Khmer, kana, Han, and the punctuation that goes with them.
UNSPACED = re.compile(
    "[\u0e00-\u109f\u1780-\u17ff\u3001-\u30ff\u3400-\u9fff\uf900-\ufaff\uff01-\uff9f"
    "\U00020000-\U000323af]"
)


def word(speaker: object, text: str | None, start: float | None, end: float | None) -> Segment:
    return Segment(label(speaker), (text or "").strip(), start, end, is_word=True)


def mark(text: str | None) -> Segment:
    """A punctuation item, for `attach`. Its times are not speech."""
    return word(None, text, None, None)


def attach(pieces: Iterable[tuple[Segment, bool]]) -> list[Segment]:
    """Words from pieces, each given with whether it continues the piece before it.

    >>> [w.text for w in attach([(word("A", "Hi", 0, 1), False), (mark("!"), True)])]
    ['Hi!']
    """
    groups: list[list[Segment]] = []
    for piece, continues in pieces:
        if continues and groups:
            groups[-1].append(piece)
        elif not continues:
            groups.append([piece])
    return [_merged(group) if group[1:] else group[0] for group in groups]


def complete(
    words: Sequence[Segment],
    written: str | None = None,
    start: float | None = None,
    end: float | None = None,
) -> list[Segment]:
    """Make items into words that all have times, given the text and times of the whole.

    >>> items = [word("A", "page", 0, 1), word("A", "14", None, None)]
    >>> [(w.text, w.start, w.end) for w in complete(items, end=2.0)]
    [('page', 0, 1), ('14', 1.0, 2.0)]
    >>> [w.text for w in complete([word("A", "は", 0, 1), word("A", "い", 1, 2)], "はい")]
    ['はい']
    """
    whole: list[Segment] = []
    for item in words:
        if item.text:
            whole += split(item) if " " in item.text else (item,)
    _borrow_times(whole, start, end)
    if written and UNSPACED.search(written):
        return attach(_respaced(whole, written))
    return whole


def split(segment: Segment) -> list[Segment]:
    """A segment's words, sharing its time equally."""
    words = [word(segment.speaker, text, None, None) for text in (segment.text or "").split()]
    _share(words, segment.start, segment.end)
    return words


def _merged(pieces: list[Segment]) -> Segment:
    return word(
        next((piece.speaker for piece in pieces if piece.speaker is not None), None),
        "".join(piece.text or "" for piece in pieces),
        next((piece.start for piece in pieces if piece.start is not None), None),
        next((piece.end for piece in reversed(pieces) if piece.end is not None), None),
    )


def _borrow_times(words: list[Segment], start: float | None, end: float | None) -> None:
    for item in words:
        if item.start is None:
            item.start = item.end
        elif item.end is None:
            item.end = item.start
    runs = [list(run) for _, run in groupby(words, lambda item: item.start is None)]
    for index, run in enumerate(runs):
        if run[0].start is None:
            before = runs[index - 1][-1].end if index else start
            after = runs[index + 1][0].start if index + 1 < len(runs) else end
            if before is not None and after is not None and after < before:
                before = after = before if index else after
            _share(run, before, after)


def _share(words: list[Segment], start: float | None, end: float | None) -> None:
    start, end = end if start is None else start, start if end is None else end
    if start is not None and end is not None:
        for index, item in enumerate(words):
            item.start = round(start + (end - start) * index / len(words), 6)
            item.end = round(start + (end - start) * (index + 1) / len(words), 6)


def _respaced(words: list[Segment], written: str) -> Iterator[tuple[Segment, bool]]:
    """In scripts without spaces an item is about a character: the text shows where words end."""
    position, previous = 0, None
    for item in words:
        text = item.text or ""
        # The search is short, so an item that the text lacks cannot make it lose its place.
        found = written.find(text, position, position + len(text) + 40)
        continues = (
            previous is not None
            and previous.speaker == item.speaker
            and (item.start or 0) - (previous.end or 0) <= TURN_PAUSE
            and UNSPACED.search((previous.text or "")[-1] + text[0]) is not None
            and not any(map(str.isspace, written[position : max(found, position)]))
        )
        yield item, continues
        position, previous = position if found < 0 else found + len(text), item
