"""Choosing, where a reference allows several wordings, those that are nearest to a hypothesis."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from whosaid.metrics.assignment import assign
from whosaid.metrics.compiling import compiled
from whosaid.model.ragged import Ints

Ids = NDArray[np.uint32]
Slots = Sequence[Sequence[Ids]]
"""A stream: slot after slot, and in each the wordings of which one is to be said."""

_ERROR = 1 << 24
"""A substitution costs 1 more, so that it loses a tie, as it does in sclite."""


def nearest(references: Sequence[Slots], hypotheses: Sequence[Ids]) -> list[list[int]]:
    """Each reference stream's choice in each slot, for the fewest errors under the best pairing."""
    nothing = np.empty(0, np.uint32)
    costs = np.zeros((len(references), len(hypotheses)))
    for at, slots in enumerate(references if costs.size > 1 else ()):
        alone = _costs(slots, nothing)[0]
        costs[at] = [_costs(slots, words)[-1] - alone - len(words) * _ERROR for words in hypotheses]
    partners = {ref: hypotheses[hyp] for ref, hyp in assign(costs)}
    return [_chosen(slots, partners.get(at, nothing)) for at, slots in enumerate(references)]


def _chosen(slots: Slots, words: Ids) -> list[int]:
    """By halves (Hirschberg's method), so that memory does not grow with the slots."""
    if all(len(wordings) == 1 for wordings in slots):
        return [0] * len(slots)
    if len(slots) == 1:
        return [int(np.argmin([_costs([[wording]], words)[-1] for wording in slots[0]]))]
    first, second = slots[: len(slots) // 2], slots[len(slots) // 2 :]
    backwards = [[wording[::-1].copy() for wording in wordings] for wordings in second[::-1]]
    cut = (_costs(first, words) + _costs(backwards, words[::-1].copy())[::-1]).argmin()
    return _chosen(first, words[:cut]) + _chosen(second, words[cut:])


def _costs(slots: Slots, words: Ids) -> Ints:
    """The least cost of the slots against each beginning of the words."""
    row = np.arange(len(words) + 1) * _ERROR
    for wordings in slots:
        before, row = row, _extended(row, wordings[0], words)
        for wording in wordings[1:]:
            np.minimum(row, _extended(before, wording, words), out=row)
    return row


@compiled
def _extended(before: Ints, said: Ids, words: Ids) -> Ints:
    row = before.copy()
    for word in said:
        diagonal = row[0]
        row[0] = left = diagonal + _ERROR
        for j, written in enumerate(words):
            paired = diagonal + (_ERROR + 1) * (written != word)
            diagonal = row[j + 1]
            row[j + 1] = left = min(left + _ERROR, min(diagonal + _ERROR, paired))
    return row
