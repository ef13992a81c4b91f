"""One session as turns in the order of the conversation, with one or two systems' words in each."""

import math
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from operator import attrgetter, itemgetter
from typing import NamedTuple

import numpy as np

from whosaid.metrics.alignment.words import (
    LABEL,
    AlignedWord,
    extra_words,
    reference_words,
    speakers_of_labels,
)
from whosaid.metrics.comparison import Comparison
from whosaid.metrics.cpwer import partners
from whosaid.metrics.places import NEAR_SECONDS, NEAR_WORDS, by_order, places
from whosaid.model.ragged import NOWHERE, owners
from whosaid.model.segments import NO_SPEAKER

TURN_WORDS = 60
"""A longer turn is cut, so that each part has a time to listen at."""
EXTRA_DELAY = 0.3
"""Extra words sort this much later, so a word that moved is first met where it was said."""

_WHERE = attrgetter("rank", "place")

Slot = tuple[int, int]
"""A reference word's position, and a word's distance from it. Slots sort in reading order."""


@dataclass
class Turn:
    """A reference turn, or hypothesis words that belong to none."""

    session: str
    speaker: str | None
    """None under a label that is paired with nobody."""
    labels: list[str | None]
    """For each system, the label that it has for the speaker."""
    lines: list[dict[Slot, AlignedWord]]
    """For each system, its words."""
    start: float
    end: float
    """NaN without times."""
    position: float
    """Among the reference's words."""

    @property
    def name(self) -> str:
        return self.speaker or LABEL + next(filter(None, self.labels))

    @property
    def ref_words(self) -> int:
        return sum(bool(word.said) for word in self.lines[0].values())

    @property
    def has_errors(self) -> bool:
        return any(word.kind != "correct" for line in self.lines for word in line.values())

    @property
    def differs(self) -> bool:
        """Whether the systems did different things here, their labels aside."""
        first, last = (
            [(w.kind, w.written, w.other.startswith(LABEL) or w.other) for w in self.words(at)]
            for at in (0, -1)
        )
        return first != last

    def words(self, system: int) -> list[AlignedWord]:
        return [word for _, word in sorted(self.lines[system].items())]


class _Extra(NamedTuple):
    """A turn of hypothesis words alone."""

    rank: int
    """The number of reference turns before it."""
    place: float
    turn: Turn


def turns(session: str, comparisons: Sequence[Comparison]) -> list[Turn]:
    """Each comparison is one system's, with the same reference."""
    timed = all(comparison.once(places).timed.all() for comparison in comparisons)
    place = attrgetter("start" if timed else "position")
    found, turn_of_word = _reference_turns(session, comparisons)
    # Where a speaker's segments overlap, the order of the words stands over that of the times.
    latest: dict[str | None, float] = {}
    placed = []
    for turn in found:
        latest[turn.speaker] = max(place(turn), latest.get(turn.speaker, -math.inf))
        placed.append((latest[turn.speaker], turn))
    placed.sort(key=itemgetter(0))

    extras = [
        sorted(_extra_turns(session, comparisons, system, placed, turn_of_word, place), key=_WHERE)
        for system in range(len(comparisons))
    ]
    if len(extras) == 2:
        extras[1] = _merged(extras[0], extras[1], NEAR_SECONDS if timed else NEAR_WORDS)
    ordered = [one for own in extras for one in own]
    ordered += [_Extra(rank, math.inf, turn) for rank, (_, turn) in enumerate(placed)]
    return [one.turn for one in sorted(ordered, key=_WHERE)]


def _extra_turns(
    session: str,
    comparisons: Sequence[Comparison],
    system: int,
    placed: Sequence[tuple[float, Turn]],
    turn_of_word: dict[int, Turn],
    place: Callable[[Turn], float],
) -> Iterator[_Extra]:
    """Put one system's extra words into the reference's turns, and yield the others as turns."""
    comparison = comparisons[system]
    hypothesis, paired = comparison.hypothesis, speakers_of_labels(comparison)
    ranks = {id(turn): rank for rank, (_, turn) in enumerate(placed)}
    latest: dict[int, float] = {}
    used: dict[int, int] = {}
    for after, before, joins, positions, words in extra_words(comparison):
        first, last = turn_of_word.get(after), turn_of_word.get(before)
        if last and joins == "before":
            steps = enumerate(words, -len(words))
            last.lines[system].update(((before, step), word) for step, word in steps)
        elif first and (joins or first is last):
            steps = enumerate(words, used.get(after, 0) + 1)
            first.lines[system].update(((after, step), word) for step, word in steps)
            used[after] = used.get(after, 0) + len(words)
        else:
            label = hypothesis.word_speaker[positions[0]]
            for cut in _cuts(len(words)):
                speaker = comparison.reference.name(paired[label])
                lines: list[dict[Slot, AlignedWord]] = [{} for _ in comparisons]
                when = _when(comparison, positions[cut])
                turn = Turn(session, speaker, [None for _ in lines], lines, *when)
                turn.labels[system] = hypothesis.name(label)
                lines[system] = {(NOWHERE, at): word for at, word in enumerate(words[cut])}
                latest[label] = max(place(turn) + EXTRA_DELAY, latest.get(label, -math.inf))
                rank = bisect_right(placed, latest[label], key=itemgetter(0))
                rank = max(rank, ranks[id(first)] + 1) if first else rank
                yield _Extra(min(rank, ranks[id(last)]) if last else rank, latest[label], turn)


def _reference_turns(
    session: str, comparisons: Sequence[Comparison]
) -> tuple[list[Turn], dict[int, Turn]]:
    """The turns, and the one that holds each word."""
    reference = comparisons[0].reference
    start, end = reference.word_times
    labels = [
        [None if label == NOWHERE else c.hypothesis.name(label) for label in partners(c)]
        for c in comparisons
    ]
    aligned = [reference_words(comparison) for comparison in comparisons]
    # A turn is cut where another of its speaker's comes between its words.
    number = reference.turn.repeat(reference.size).tolist()
    members = sorted(
        list(words)
        for stream in reference.positions
        for _, words in groupby(stream.tolist(), number.__getitem__)
    )

    segment_of = [reference.segments[at] for at in owners(reference.segment_words).tolist()]
    found = []
    turn_of_word: dict[int, Turn] = {}
    for words in members:
        speaker = reference.word_speaker[words[0]]
        for cut in _cuts(len(words)):
            part = words[cut]
            lines = [{(at, 0): own[at] for at in part} for own in aligned]
            names = segment_of[part[0]].speaker or NO_SPEAKER, [own[speaker] for own in labels]
            found.append(Turn(session, *names, lines, start[part[0]], end[part[-1]], part[0]))
            turn_of_word |= dict.fromkeys(part, found[-1])
    return found, turn_of_word


def _merged(first: list[_Extra], second: list[_Extra], reach: float) -> list[_Extra]:
    """Where both systems add words to a speaker at one place, make one turn. Return the rest."""
    waiting: dict[tuple[int, str | None], list[_Extra]] = {}
    for one in reversed(first):
        waiting.setdefault((one.rank, one.turn.speaker), []).append(one)
    latest: dict[tuple[int, str | None], float] = {}
    rest = []
    for one in second:
        key = one.rank, one.turn.speaker
        others, floor = waiting.get(key, []), latest.get(key, -math.inf)
        while others and others[-1].place < max(floor, one.place - reach):
            others.pop()
        if others and others[-1].place <= one.place + reach:
            _, place, turn = others.pop()
            turn.labels[1], turn.lines[1] = one.turn.labels[1], one.turn.lines[1]
        else:
            place = max(one.place, floor)
            rest.append(one._replace(place=place))
            place = math.nextafter(place, math.inf)  # At one place the first system sorts first.
        latest[key] = place
    return rest


def _cuts(words: int) -> Iterator[slice]:
    """Parts of equal length, so that the last is not a word or two."""
    size = math.ceil(words / math.ceil(words / TURN_WORDS))
    return (slice(at, at + size) for at in range(0, words, size))


def _when(comparison: Comparison, words: Sequence[int]) -> tuple[float, float, float]:
    """The start, end and position of hypothesis words, on the reference's clock if it has one."""
    position = comparison.once(by_order).hyp[words[0]]
    start, end = comparison.hypothesis.word_times
    if comparison.once(places).timed.all():
        return start[words[0]], end[words[-1]], position
    said = comparison.reference.word_times[0]
    about = said[int(np.clip(position, 0, len(said) - 1))] if len(said) else math.nan
    return about, about, position
