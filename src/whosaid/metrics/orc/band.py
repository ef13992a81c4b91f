"""Where in each stream a solution can be, between one segment and the next."""

from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from whosaid.metrics.tcpwer import Words
from whosaid.metrics.timed_distance import envelopes
from whosaid.model.ragged import Floats, Ints, bounds_of, sizes_of, spans_of

Number = TypeVar("Number", np.intp, np.float64)

Table = NDArray[np.int32]
"""A value for each position of a band: boundary after boundary, and stream after stream."""


class Session(NamedTuple):
    """Segments to assign, and the streams to assign them to."""

    words: Words
    segments: Ints
    """The bounds of the segments in `words`."""
    streams: Words
    """With a filler between each two, so that no position is both an end and a beginning."""
    next_start: Floats
    last_end: Floats
    """At each word, its stream's earliest start from there on, and its latest end up to there."""
    timed: bool

    def mirrored(self) -> "Session":
        """The same from last word to first, so that one kernel works in both directions."""
        words, streams = (
            Words(side.ids[::-1].copy(), -side.end[::-1], -side.start[::-1])
            for side in (self.words, self.streams)
        )
        segments = self.segments[-1] - self.segments[::-1]
        envelope = -self.last_end[::-1], -self.next_start[::-1]
        return Session(words, segments, streams, *envelope, self.timed)


class Band(NamedTuple):
    """The first and last position, by boundary and stream. Neither falls as segments go by.

    Boundary `s` lies before segment `s`, and position `p` before word `p` of the streams.
    """

    low: Ints
    high: Ints
    offset: Ints
    """Position `p` has its value at `offset + p` in a table."""
    kept: NDArray[np.bool_]
    """Which boundaries a table holds."""
    cells: int

    @classmethod
    def of(cls, low: Ints, high: Ints, kept: NDArray[np.bool_] | None = None) -> "Band":
        kept = np.ones(len(low), bool) if kept is None else kept
        bounds = bounds_of(((high - low + 1) * kept[:, None]).ravel())
        return cls(low, high, bounds[:-1].reshape(low.shape) - low, kept, int(bounds[-1]))

    def mirrored(self, session: Session) -> "Band":
        """The band of the mirrored session. Its tables are this one's, backwards."""
        end = len(session.streams.ids)
        low, high = end - self.high[::-1, ::-1], end - self.low[::-1, ::-1]
        return Band.of(low, high, self.kept[::-1].copy())

    def steps(self, session: Session) -> int:
        """The work of one sweep."""
        widths = (self.high[1:] - self.low[:-1] + 1).sum(axis=1)
        return int(widths @ (sizes_of(session.segments) + 2))

    def thinned(self, cells: int) -> "Band":
        """The same, keeping only as many boundaries as fit a table of about this size."""
        kept = np.arange(len(self.low)) % (self.cells // cells + 1) == 0
        kept[-1] = True
        return Band.of(self.low, self.high, kept)

    def narrowed(self, through: Table, slack: int) -> "Band":
        """Without the positions through which a stream gains over `slack` less than it can."""
        low, high = self.low.copy(), self.high.copy()
        first = (self.offset + self.low)[self.kept].ravel()
        best = np.maximum.reduceat(through, first).repeat(np.diff(first, append=self.cells))
        near = (through >= best - slack).nonzero()[0]
        offset = self.offset[self.kept]
        low[self.kept] = near[near.searchsorted(offset + low[self.kept])] - offset
        high[self.kept] = near[near.searchsorted(offset + high[self.kept], "right") - 1] - offset
        return Band.of(np.maximum.accumulate(low), _least_from_here(high))


def laid_out(
    words: Words, segments: Ints, streams: Words, bounds: Ints, timed: bool
) -> tuple[Session, Band]:
    """A session, and the band outside which time allows no word a partner."""
    next_start, last_end = envelopes((bounds, *streams))
    start = _least_from_here(np.minimum.reduceat(words.start, segments[:-1]))
    end = np.maximum.accumulate(np.maximum.reduceat(words.end, segments[:-1]))
    start, end = np.append(start, np.inf), np.append(-np.inf, end)
    low, high = np.empty((2, len(segments), len(bounds) - 1), np.intp)
    for stream, (a, b) in enumerate(spans_of(bounds)):
        low[:, stream] = a + stream + last_end[a:b].searchsorted(start, "right")
        high[:, stream] = a + stream + next_start[a:b].searchsorted(end)
    # The words before `low` are past for good, and those from `high` on are still to come.
    filled = np.insert(np.arange(bounds[-1]), bounds[1:-1], 0)
    session = Session(
        words, segments, streams.take(filled), next_start[filled], last_end[filled], timed
    )
    return session, Band.of(np.minimum(low, high), high)


def _least_from_here(values: NDArray[Number]) -> NDArray[Number]:
    return np.minimum.accumulate(values[::-1])[::-1].copy()
