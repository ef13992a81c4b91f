"""The best assignment of one session's segments to streams, and a proof that it is the best.

The bound puts a price on each segment and lets every stream take any segment that it will pay for,
which is one plain alignment for each stream. Sweeps over the segments tighten it by moving the
prices. A search with that bound for a guide then finds a solution, which is proved once the bound
is less than one error above it, or once the search has had room for every state that could beat it.
"""

import numpy as np

from whosaid.metrics.orc.band import Band, Session, Table, laid_out
from whosaid.metrics.orc.kernels import UNIT, WIDEST, count_takers, find_last_matches, search, sweep
from whosaid.metrics.tcpwer import Words
from whosaid.model.ragged import Ints, sizes_of

STEPS_A_WORD = {False: 100_000, True: 500_000}
"""The work allowed, without and with times. A step is about one cell of an alignment."""
WORDS_PAID = 3_000, 10_000
"""A session gets the work of at least and at most so many words."""

LONGEST_SWEEP = 4 * 10**9
"""Steps. A session that needs more for one sweep is not searched."""
LARGEST_TABLE = 16_000_000
"""Cells."""

_WIDE = 600
"""Steps a word in one sweep. A wider band is narrowed first."""
_LIKELY = 24 * UNIT
"""A stream is unlikely to be where it gains this much less than it can."""
_NARROWEST = 8
"""The states that the first search keeps."""
_NEAR = 32
"""Errors between a solution and its bound."""
_FINE = 64
"""Directions are whole numbers, in parts of this."""


def solve(
    words: Words, segments: Ints, streams: Words, bounds: Ints, known: int, *, timed: bool
) -> tuple[Ints | None, int]:
    """Each segment's stream, if that saves more than `known`; and the most that can be saved.

    No segment and no stream may be empty.
    """
    most = _by_counts(words, streams)
    if known == most or len(segments) * len(bounds) > LARGEST_TABLE // 4:
        return None, most
    session, band = laid_out(words, segments, streams, bounds, timed)
    if band.steps(session) > LONGEST_SWEEP:
        return None, most
    solver = _Solver(session, known, most)
    allowed = STEPS_A_WORD[timed] * int(np.clip(len(words.ids), *WORDS_PAID))
    if band.cells > LARGEST_TABLE or band.steps(session) > _WIDE * len(words.ids):
        # Good prices and a good solution come cheaply from where the solution is likely to be.
        # Under those prices, most of the band is then proved to hold no better one.
        likely = solver.narrowed(band, _LIKELY)
        solver.improve(likely, allowed // 3, is_whole=False)
        band = solver.narrowed(band)
    solver.improve(band, allowed, is_whole=True)
    return solver.targets, solver.most


def _by_counts(words: Words, streams: Words) -> int:
    """The most that could be saved if words could go anywhere."""
    size = int(max(words.ids.max(), streams.ids.max())) + 1
    counts = [np.bincount(side.ids, minlength=size) for side in (words, streams)]
    return int(np.minimum(*counts).sum()) + min(len(words.ids), len(streams.ids))


class _Solver:
    def __init__(self, session: Session, known: int, most: int) -> None:
        self.session, self.mirrored = session, session.mirrored()
        self.prices = sizes_of(session.segments) * (UNIT * 6 // 5)
        self.highest = sizes_of(session.segments) * 2 * UNIT
        self.targets: Ints | None = None
        self.saved, self.most, self.steps = known, most, 0

    def narrowed(self, band: Band, slack: int | None = None) -> Band:
        """The part of a band that can hold a better solution, or the part within `slack`."""
        band = band.thinned(LARGEST_TABLE // 16)
        behind, ahead = np.empty((2, band.cells), np.int32)
        bound = sweep(self.session, band, self.prices, behind, False)
        self._sweep_back(band.mirrored(self.session), ahead, reprice=False)
        self.most = min(self.most, bound // UNIT)
        slack = max(bound - (self.saved + 1) * UNIT, 0) if slack is None else slack
        return band.narrowed(behind + ahead, slack)

    def improve(self, band: Band, allowed: int, *, is_whole: bool) -> None:
        """Sweep and search by turns, each time more. `is_whole`: no better solution is outside."""
        if band.cells > LARGEST_TABLE or self.saved == self.most:
            return
        mirrored, each = band.mirrored(self.session), band.steps(self.session)
        ahead, most = np.empty(band.cells, np.int32), self.most
        last_match = np.full(len(self.session.streams.ids), -1)
        find_last_matches(self.session, band, last_match)
        descents, width = 0, _NARROWEST
        widest = min(WIDEST, LARGEST_TABLE // max(band.low.shape))
        while self.saved < most and self.steps < allowed:
            descents = min(descents, (allowed - self.steps) // (3 * each))
            most = min(most, self._tighten(band, mirrored, ahead, descents) // UNIT)
            self.steps += (descents * 5 // 4 + 5) * each
            if self.saved < most:
                most = min(most, self._search(band, ahead, last_match, width, allowed))
            # A wider search alone often closes a small gap, and for less than the descents cost.
            is_near = width == _NARROWEST and most - self.saved <= _NEAR
            descents = 0 if is_near else max(2 * descents, 12)
            width = min((16 if is_near else 4) * width, widest)
        if is_whole:
            self.most = max(most, self.saved)

    def _tighten(self, band: Band, mirrored: Band, ahead: Table, descents: int) -> int:
        """Move the prices, and give the bound.

        Repricing one segment at a time gets far quickly and then sticks, so subgradient steps come
        before it: Polyak's, with momentum. They raise the price of a segment that several streams
        take, and lower that of one that none takes.
        """
        direction = np.zeros(len(self.prices), np.intp)
        bound = self._sweep_back(mirrored, ahead, reprice=False)
        for _ in range(descents):
            takers = np.zeros(len(self.prices), np.intp)
            count_takers(self.session, band, ahead, takers)
            excess = np.where(takers, takers - 1, -np.sign(self.prices))
            direction = _FINE * excess + direction * 3 // 5
            size = max(int(direction @ direction), 1)
            step = _FINE * 3 // 4 * max(bound - self.saved * UNIT, 0) * direction
            self.prices = np.clip(self.prices + (step + size // 2) // size, 0, self.highest)
            bound = self._sweep_back(mirrored, ahead, reprice=False)
        for _ in range(2):
            if bound // UNIT > self.saved:
                sweep(self.session, band, self.prices, ahead, True)
                ahead[:] = ahead[::-1]
                bound = self._sweep_back(mirrored, ahead, reprice=True)
        return bound

    def _sweep_back(self, mirrored: Band, table: Table, *, reprice: bool) -> int:
        """Leave in the table each stream's gain from each position on."""
        prices = self.prices[::-1].copy()
        bound = sweep(self.mirrored, mirrored, prices, table, reprice)
        self.prices[:], table[:] = prices[::-1], table[::-1]
        return bound

    def _search(self, band: Band, ahead: Table, last_match: Ints, width: int, allowed: int) -> int:
        """Take a better solution if the search finds one. The result bounds the band's savings."""
        targets, goal = np.empty(len(self.prices), np.intp), (self.saved + 1) * UNIT
        left = allowed - self.steps
        saved, lost, steps = search(
            self.session, band, self.prices, ahead, last_match, goal, width, left, targets
        )
        self.steps += steps
        if saved:
            self.targets, self.saved = targets, saved // UNIT
        return max(self.saved, lost // UNIT)
