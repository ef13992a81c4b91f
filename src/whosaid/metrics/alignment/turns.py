"""One session as turns in the order of the conversation, with one or two systems' words in each."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from operator import attrgetter, itemgetter

import numpy as np

from whosaid.metrics.alignment.words import (
    LABEL,
    AlignedWord,
    extra_words,
    reference_words,
    speakers_of_labels,
)
from whosaid.metrics.comparison import Comparison
from whosaid.metrics.neighbours import pair_off
from whosaid.metrics.places import NEAR_SECONDS, NEAR_WORDS, by_order, places
from whosaid.metrics.word_pairs import NOWHERE, partners

TURN_WORDS = 60
"""A longer turn is cut, so that each part has a time to listen at."""
EXTRA_DELAY = 0.3
"""Extra words sort this much later, so a word that moved is first met where it was said."""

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


def turns(session: str, comparisons: Sequence[Comparison]) -> list[Turn]:
    """Each comparison is one system's, with the same reference."""
    found, turn_of_word = _reference_turns(session, comparisons)
    extras: list[list[Turn]] = [[] for _ in comparisons]
    for system, comparison in enumerate(comparisons):
        hypothesis, paired = comparison.hypothesis, speakers_of_labels(comparison)
        for anchor, is_after, positions, words in extra_words(comparison):
            if anchor != NOWHERE:
                steps = range(1, len(words) + 1) if is_after else range(-len(words), 0)
                slots = [(anchor, step) for step in steps]
                turn_of_word[anchor].lines[system].update(zip(slots, words, strict=True))
                continue
            label = hypothesis.word_speaker[positions[0]]
            for cut in _cuts(len(words)):
                speaker = comparison.reference.name(paired[label])
                when = _when(comparison, positions[cut])
                turn = Turn(session, speaker, [None for _ in extras], [{} for _ in extras], *when)
                turn.labels[system] = hypothesis.name(label)
                turn.lines[system] = {(NOWHERE, at): word for at, word in enumerate(words[cut])}
                extras[system].append(turn)

    timed = all(comparison.once(places).timed for comparison in comparisons)
    place = attrgetter("start" if timed else "position")
    if len(extras) == 2:
        reach = NEAR_SECONDS if timed else NEAR_WORDS
        extras[1] = _merge_extra_turns(extras[0], extras[1], place, reach)
    late = [(place(turn) + EXTRA_DELAY, turn) for own in extras for turn in own]
    ordered = sorted([(place(turn), turn) for turn in found] + late, key=itemgetter(0))
    return [turn for _, turn in ordered]


def _reference_turns(
    session: str, comparisons: Sequence[Comparison]
) -> tuple[list[Turn], dict[int, Turn]]:
    """The turns, and the one that holds each word."""
    reference = comparisons[0].reference
    start, end = reference.word_times
    labels = [
        [None if label == NOWHERE else c.hypothesis.name(label) for label in c.once(partners)]
        for c in comparisons
    ]
    aligned = [reference_words(comparison) for comparison in comparisons]
    members: dict[int, list[int]] = {}
    for at, number in enumerate(reference.turn.repeat(reference.size).tolist()):
        members.setdefault(number, []).append(at)

    found = []
    turn_of_word: dict[int, Turn] = {}
    for words in members.values():
        speaker = reference.word_speaker[words[0]]
        for cut in _cuts(len(words)):
            part = words[cut]
            lines = [{(at, 0): own[at] for at in part} for own in aligned]
            names = reference.name(speaker), [own[speaker] for own in labels]
            found.append(Turn(session, *names, lines, start[part[0]], end[part[-1]], part[0]))
            turn_of_word |= dict.fromkeys(part, found[-1])
    return found, turn_of_word


def _merge_extra_turns(
    first: list[Turn], second: list[Turn], place: Callable[[Turn], float], reach: float
) -> list[Turn]:
    """Where both systems add words to a speaker at one place, make one turn. Return the rest."""
    kinds = [np.array([hash(turn.speaker) for turn in own], int) for own in (first, second)]
    # The nudge keeps turns that begin together in their order.
    where = [
        np.array([place(t) + at * 1e-6 for at, t in enumerate(own)]) for own in (first, second)
    ]
    pairs = dict(zip(*pair_off((kinds[1], kinds[0]), (where[1], where[0]), reach), strict=True))
    for j, i in pairs.items():
        first[i].labels[1], first[i].lines[1] = second[j].labels[1], second[j].lines[1]
    return [turn for j, turn in enumerate(second) if j not in pairs]


def _cuts(words: int) -> Iterator[slice]:
    """Parts of equal length, so that the last is not a word or two."""
    size = math.ceil(words / math.ceil(words / TURN_WORDS))
    return (slice(at, at + size) for at in range(0, words, size))


def _when(comparison: Comparison, words: Sequence[int]) -> tuple[float, float, float]:
    """The start, end and position of hypothesis words, on the reference's clock if it has one."""
    position = comparison.once(by_order).hyp[words[0]]
    start, end = comparison.hypothesis.word_times
    if comparison.once(places).timed:
        return start[words[0]], end[words[-1]], position
    said = comparison.reference.word_times[0]
    about = said[int(np.clip(position, 0, len(said) - 1))] if len(said) else math.nan
    return about, about, position
