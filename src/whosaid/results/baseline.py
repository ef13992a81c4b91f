"""What one figure of one system is held against: the nights that passed, and their spread."""

import math
from collections import deque
from collections.abc import Iterator, Sequence
from statistics import fmean
from typing import NamedTuple

from whosaid.results import changes, spread
from whosaid.results.changes import Change
from whosaid.results.history import History
from whosaid.results.schema import Row

# These are in standard deviations. The tests simulate the false alarms and misses that they give.
ALLOWED = 2.1
"""Above the usual level."""
RECOVERED = 1.1
"""The same after a failure, so that one lucky night does not end a regression."""
LUCK = 2.8
"""How far below the usual level a night may lie by chance."""
GAIN = 5.0
"""A night that is this far above the best one belongs to a time before some real gain."""

USUAL_NIGHTS = 20
"""The usual level is the mean of the first so many nights, so that drift cannot carry it along."""
STRETCH = 10
SPREAD_NIGHTS = 60
SPREAD_SESSIONS = 200
"""The sessions of the first nights are read until this many have been compared."""


class Held(NamedTuple):
    """A score beside some earlier nights, and how much worse than they it may be."""

    nights: list[Row]
    change: Change
    limit: float
    spread: float = 0.0

    @property
    def excess(self) -> float:
        return self.change.increase - self.limit


def repeats(last: Row, night: Row) -> bool:
    return bool(last["hypothesis_digest"] == night["hypothesis_digest"])


def does_not_vary(repeated: Sequence[bool]) -> bool:
    """A system that mostly repeats itself word for word changes only when someone changes it."""
    return 2 * sum(repeated) >= len(repeated) > 0


class Baseline:
    """Give it each night that passes, in order. Those may add sessions, and edit none.

    `repeated` says that the system did not vary before these nights, and counts as one of them.
    """

    def __init__(self, history: History, metric: str, repeated: bool) -> None:
        self.history, self.metric = history, metric
        self.nights: list[Row] = []
        self.added: dict[str, list[Row]] = {}
        """The first rows of each session that joined the reference after the first night."""
        self._joined: set[str] = set()
        self._levels: list[float] = []
        """Each night's figure, chained from the steps so that added sessions do not move it."""
        self._steps: deque[float] = deque(maxlen=SPREAD_NIGHTS)
        self._repeats: deque[bool] = deque([True] * repeated, maxlen=SPREAD_NIGHTS)
        self._by_sessions: list[float] = []
        self._compared = 0
        self._best: dict[str, tuple[tuple[float, ...], int]] = {}
        """By each way to rank the nights, the lowest value and where it was."""

    def add(self, night: Row) -> None:
        level = 0.0
        if self.nights:
            last = self.nights[-1]
            change = changes.change(self.history, [last], night, self.metric)
            level = self._levels[-1] + (change.increase if change else 0)
            if change:
                self._note_step(last, night, change)
            self._note_added(last, night)
        self.nights.append(night)
        self._levels.append(level)

        missing = night["missing_sessions"]
        ranks: dict[str, tuple[float, ...]] = {"complete": (missing, round(level, 12))}
        # A missing session costs nothing in WDER, so there a low rate may be a few sessions' luck.
        if self.metric != "wder" and night[self.metric] is not None:
            ranks["lowest"] = (night[self.metric],)
        if len(self.nights) >= STRETCH:
            ranks["stretch"] = (fmean(self._levels[-STRETCH:]),)
        for way, rank in ranks.items():
            if way not in self._best or rank <= self._best[way][0]:
                self._best[way] = rank, len(self.nights) - 1

    def strictly(self, score: Row, limit: float, pinned: Row | None) -> Held | None:
        """With a fixed limit. None if the score shares no session with those nights."""
        return self.against([pinned], score, limit) if pinned else self.against_best(score, limit)

    def leniently(
        self, strict: Held, score: Row, allowed: float, pinned: Row | None, least: float = 0.0
    ) -> Held:
        """The more lenient of that and so many standard deviations, each at least `least`."""
        lenient = self.against_usual(score, allowed, pinned, least)
        return lenient if lenient and lenient.excess < strict.excess else strict

    def against_best(self, score: Row, limit: float) -> Held | None:
        """Against the best complete night, and the best in spite of what it lacks."""
        places = {self._best[way][1] for way in ("complete", "lowest") if way in self._best}
        tried = (self.against([self.nights[at]], score, limit) for at in sorted(places))
        return max(filter(None, tried), key=lambda held: held.excess, default=None)

    def against(self, nights: list[Row], score: Row, limit: float) -> Held | None:
        change = changes.change(self.history, nights, score, self.metric, self.added)
        return Held(nights, change, limit) if change else None

    def against_usual(
        self, score: Row, allowed: float, pinned: Row | None, least: float = 0.0
    ) -> Held | None:
        """Allowing so many standard deviations. None for a system that does not vary."""
        if not (deviation := max(self.deviation(score), least)):
            return None
        options = [([pinned], 0.0, allowed * math.sqrt(2))] if pinned else []
        nights, _, margin = min(
            options or self._usual(deviation, allowed), key=lambda one: one[1] + one[2] * deviation
        )
        held = self.against(nights, score, margin * deviation)
        if held is None:
            return None
        # The fewer the sessions that an outage leaves, the more their figure varies.
        wider = math.sqrt(score["sessions"] / (score["sessions"] - score["missing_sessions"]))
        return held._replace(limit=held.limit * wider, spread=deviation)

    def _usual(self, deviation: float, allowed: float) -> Iterator[tuple[list[Row], float, float]]:
        """Nights whose mean may be the usual level, that mean, and the margin above it."""
        best = self._levels[self._best["complete"][1]]
        start = next(at for at, one in enumerate(self._levels) if one <= best + GAIN * deviation)
        size = min(USUAL_NIGHTS, len(self.nights) - start)
        stretches = [(start, size, allowed * math.sqrt(1 + 1 / size))]
        # Fewer nights, or later ones, set the level only if they are lower than luck explains.
        stretches += [(start, n, allowed + 0.65 * LUCK / math.sqrt(n)) for n in (3, 6) if n < size]
        if "stretch" in self._best:
            first = self._best["stretch"][1] + 1 - STRETCH
            stretches.append((first, STRETCH, allowed + LUCK / math.sqrt(STRETCH)))
        for at, n, margin in stretches:
            yield self.nights[at : at + n], sum(self._levels[at : at + n]) / n, margin

    def deviation(self, score: Row) -> float:
        """From night to night; 0 for a system that does not vary."""
        if does_not_vary(self._repeats):
            return 0.0
        if not self._steps:
            pairs = changes.pair(self.history, self.nights[-1:], score, self.metric)
            return math.sqrt(spread.from_sessions(pairs, self.metric))
        return math.sqrt(max(0, spread.combined(fmean(self._by_sessions), self._steps)))

    def _note_step(self, last: Row, night: Row, change: Change) -> None:
        self._steps.append(change.increase * math.sqrt(change.sessions / night["sessions"]))
        self._repeats.append(repeats(last, night))
        if self._compared < SPREAD_SESSIONS and len(self._by_sessions) < STRETCH:
            pairs = changes.pair(self.history, [last], night, self.metric)
            self._by_sessions.append(spread.from_sessions(pairs, self.metric))
            self._compared += len(pairs)

    def _note_added(self, last: Row, night: Row) -> None:
        if edits := changes.edits(self.history, last, night):
            self._joined.update(edits.added)
        if self._joined:
            rows = changes.heard(self.history, night, self.metric)
            for id in self._joined & rows.keys():
                self.added.setdefault(id, []).append(rows[id])
                if len(self.added[id]) == USUAL_NIGHTS:
                    self._joined.remove(id)
