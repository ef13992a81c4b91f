"""Word-level output as written turns, which is what the output formats hold."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from whosaid.model.segments import TURN_PAUSE, Segment, turns


def joined(segments: Sequence[Segment], pause: float = TURN_PAUSE) -> list[Segment]:
    """The segments, with each speaker's words joined up to a longer pause. Word times are kept.

    >>> words = [Segment("A", "hi", 0, 1, is_word=True), Segment("A", "all", 1, 2, is_word=True)]
    >>> [(turn.text, turn.start, turn.end, turn.word_times) for turn in joined(words)]
    [('hi all', 0, 2, [(0, 1), (1, 2)])]
    """
    written: list[Segment] = []
    for is_word, grouped in groupby(segments, lambda segment: segment.is_word):
        run = list(grouped)
        if is_word:
            parts = [part for turn in turns(run) for part in _cut(run, turn, pause)]
            run = [_turn([run[position] for position in part]) for part in sorted(parts)]
        written += run
    return written


def _cut(words: list[Segment], turn: list[int], pause: float) -> Iterator[list[int]]:
    part: list[int] = []
    end = None
    for position in turn:
        word = words[position]
        if end is not None and word.start is not None and word.start - end > pause + 1e-6:
            yield part
            part = []
        part.append(position)
        end = word.end if end is None or word.end is None else max(end, word.end)
    yield part


def _turn(words: list[Segment]) -> Segment:
    first = words[0]
    turn = Segment(first.speaker, " ".join(w.text for w in words if w.text), labels=first.labels)
    times = [(w.start, w.end) for w in words if w.start is not None and w.end is not None]
    if len(times) == len(words):
        turn.start, turn.end = first.start, max(end for _, end in times)
        if all(len((word.text or "").split()) == 1 for word in words):
            turn.word_times = times
    return turn
