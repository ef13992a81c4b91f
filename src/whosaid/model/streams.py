"""One side of a batch of sessions as arrays of word ids: what the metrics work on."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from whosaid.model.ragged import (
    Floats,
    Ints,
    Mask,
    bounds_of,
    owners,
    ranges,
    sizes_of,
    spans_of,
    sums,
)
from whosaid.model.segments import NO_SPEAKER, Segment
from whosaid.model.speech import Speech


@dataclass(frozen=True)
class Streams:
    """Normalized words in spoken order, session after session.

    A stream is one speaker's words in one session. Words, segments and streams are each numbered
    through the whole batch, and `session_words` and its like give the bounds of each session's.
    """

    speakers: list[str | None]
    """Each stream's; None for words with no speaker. A session's streams are ordered by what they
    say, so that labels never decide a tie."""
    session_streams: Ints
    vocabulary: list[str]
    words: NDArray[np.uint32]
    """Positions in `vocabulary`."""

    segments: list[Segment]
    """A word with times of its own is a segment."""
    session_segments: Ints
    speaker: Ints
    """Each segment's stream."""
    size: Ints
    """Each segment's number of words."""

    speech: list[Speech]
    """Each session's, before the UEM and the normalizer. Empty unless a metric needs it."""

    unsaid: Ints | None = None
    """Each stream's optional words that the hypothesis leaves out. They count as right."""

    in_words: "Streams | None" = None
    """Under `unit = "char"`, the same streams in words, if terms are to be found in them."""

    @cached_property
    def terms(self) -> dict[object, tuple[Ints, Ints, Ints]]:
        """The occurrences of each lexicon's terms, once they have been looked for."""
        return {}

    @property
    def sessions(self) -> int:
        return len(self.session_streams) - 1

    def name(self, stream: int | None) -> str | None:
        """A stream's name in results; None for the missing partner of a stream left over."""
        return None if stream is None else self.speakers[stream] or NO_SPEAKER

    def names(self, streams: Ints) -> list[str | None]:
        """The same for many streams, of which the missing ones are `NOWHERE`."""
        known = [*(speaker or NO_SPEAKER for speaker in self.speakers), None]
        return list(map(known.__getitem__, streams.tolist()))

    def text(self, positions: Ints) -> str:
        return " ".join(self.vocabulary[id] for id in self.words[positions].tolist())

    @cached_property
    def unlabelled(self) -> Mask:
        """Which streams have no speaker."""
        return np.array([speaker is None for speaker in self.speakers], bool)

    @cached_property
    def unlabelled_words(self) -> Ints:
        """Each session's number of words with no speaker."""
        return sums(self.lengths * self.unlabelled, self.session_streams)

    @cached_property
    def start(self) -> Floats:
        """Each segment's; NaN where there is no time."""
        return np.array([segment.start for segment in self.segments], float)

    @cached_property
    def end(self) -> Floats:
        return np.array([segment.end for segment in self.segments], float)

    @cached_property
    def turn(self) -> Ints:
        """A number shared by the words of one turn of word-level output; else the segment's own."""
        turn = np.array([segment.turn for segment in self.segments], np.intp)
        return np.where(turn, turn + len(turn), np.arange(len(turn)))

    @cached_property
    def segment_words(self) -> Ints:
        return bounds_of(self.size)

    @cached_property
    def session_words(self) -> Ints:
        return self.segment_words[self.session_segments]

    @cached_property
    def word_session(self) -> Ints:
        return owners(self.session_words)

    @cached_property
    def stream_session(self) -> Ints:
        return owners(self.session_streams)

    @cached_property
    def word_speaker(self) -> Ints:
        """Each word's stream."""
        return self.speaker.repeat(self.size)

    @cached_property
    def stream_order(self) -> Ints:
        """The positions of all words, stream after stream."""
        order = self.speaker.argsort(kind="stable")
        return ranges(self.segment_words[order], self.size[order])

    @cached_property
    def stream_bounds(self) -> Ints:
        """Where each stream begins in `stream_order`, and where the last one ends."""
        return bounds_of(np.bincount(self.speaker, self.size, len(self.speakers)))

    @cached_property
    def lengths(self) -> Ints:
        """Each stream's number of words."""
        return sizes_of(self.stream_bounds)

    @cached_property
    def counted(self) -> Ints:
        """Each stream's number of words, as the denominator of a rate."""
        return self.lengths if self.unsaid is None else self.lengths + self.unsaid

    @cached_property
    def positions(self) -> list[Ints]:
        """For each stream, the positions of its words."""
        return [self.stream_order[a:b] for a, b in spans_of(self.stream_bounds)]

    @cached_property
    def word_times(self) -> tuple[Floats, Floats]:
        """Each word's start and end: its share of its segment, by characters."""
        lengths = np.fromiter(map(len, self.vocabulary), np.intp, len(self.vocabulary))
        before = bounds_of(lengths.take(self.words))
        edges = before[self.segment_words]
        pace = ((self.end - self.start) / np.maximum(sizes_of(edges), 1)).repeat(self.size)
        start, opening = self.start.repeat(self.size), edges[:-1].repeat(self.size)
        return start + pace * (before[:-1] - opening), start + pace * (before[1:] - opening)
