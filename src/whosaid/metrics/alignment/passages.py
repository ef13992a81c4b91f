"""Turns in groups of about a paragraph, and the groups most worth listening to."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from whosaid.metrics.alignment.turns import Turn
from whosaid.metrics.alignment.words import Kind

PASSAGE_WORDS = 50
WORST_PASSAGES = 8


class Move(NamedTuple):
    """Words that were heard right but given to the wrong speaker."""

    said_by: str
    given_to: str


class Passage(NamedTuple):
    number: int
    turns: list[Turn]
    errors: list[int]
    attribution_errors: list[int]
    """For each system."""

    @property
    def ref_words(self) -> int:
        return sum(turn.ref_words for turn in self.turns)

    @property
    def weight(self) -> int:
        """Its errors or, of two systems, the gap between them."""
        return abs(self.errors[0] - sum(self.errors[1:]))

    @property
    def main_cause(self) -> Move | Kind:
        """What went wrong most, for the system that did worse."""
        system = self.errors.index(max(self.errors))
        moves: Counter[Move] = Counter()
        kinds: Counter[Kind] = Counter()
        for turn in self.turns:
            for word in turn.lines[system].values():
                if word.kind == "given":
                    moves[Move(turn.name, word.other)] += 1
                elif word.kind == "taken":
                    moves[Move(word.other, turn.name)] += 1
                else:
                    kinds[word.kind] += word.errors
        mostly_moved = 2 * self.attribution_errors[system] > self.errors[system]
        if moves and (mostly_moved or not kinds):
            return moves.most_common(1)[0][0]
        return kinds.most_common(1)[0][0]


def passages(turns: Iterable[Turn]) -> list[Passage]:
    groups: list[list[Turn]] = []
    size = 0
    for turn in turns:
        if not groups or size >= PASSAGE_WORDS or turn.session != groups[-1][0].session:
            groups.append([])
            size = 0
        groups[-1].append(turn)
        size += turn.ref_words or max(map(len, turn.lines))
    return [_passage(number, group) for number, group in enumerate(groups)]


def _passage(number: int, turns: list[Turn]) -> Passage:
    systems = range(len(turns[0].lines))
    words = [[word for turn in turns for word in turn.lines[at].values()] for at in systems]
    errors = [sum(word.errors for word in own) for own in words]
    attribution_errors = [sum(word.attribution_errors for word in own) for own in words]
    return Passage(number, turns, errors, attribution_errors)


def worst(found: Sequence[Passage]) -> list[Passage]:
    ranked = sorted(found, key=lambda passage: -passage.weight)
    return [passage for passage in ranked[:WORST_PASSAGES] if passage.weight]
