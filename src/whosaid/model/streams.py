"""One side of a session as arrays of word ids: what the metrics work on."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from whosaid.model.segments import NO_SPEAKER
from whosaid.model.speech import Regions, Speech


@dataclass(frozen=True)
class Streams:
    """Normalized words in spoken order, with their segments. A stream is one speaker's words."""

    speakers: list[str | None]
    """Ordered by what they say, so that labels never decide a tie. None: words with no speaker."""
    vocabulary: list[str]
    words: NDArray[np.uint32]
    """Positions in `vocabulary`."""

    # One item for each segment. A word with times of its own is a segment.
    speaker: NDArray[np.int32]
    size: NDArray[np.int32]
    start: NDArray[np.float64]
    end: NDArray[np.float64]
    """NaN where there is no time."""
    turn: NDArray[np.int32]
    """A number shared by the words of one turn of word-level output; else the segment's own."""
    labels: list[dict[str, str] | None]

    speech: Speech | None
    """Everything said, before the UEM and the normalizer, if a metric needs it."""
    regions: Regions | None

    def name(self, speaker: int | None) -> str | None:
        """A stream's name in results; None for the missing partner of a stream left over."""
        return None if speaker is None else self.speakers[speaker] or NO_SPEAKER

    @cached_property
    def numbers(self) -> dict[str | None, int]:
        return {name: number for number, name in enumerate(self.speakers)}

    @cached_property
    def word_speaker(self) -> NDArray[np.int32]:
        return self.speaker.repeat(self.size)

    @cached_property
    def stream_order(self) -> NDArray[np.intp]:
        """The positions of all words, stream after stream."""
        return self.word_speaker.astype(np.uint16).argsort(kind="stable")

    @cached_property
    def stream_bounds(self) -> NDArray[np.int64]:
        """Where each stream begins in `stream_order`, and where the last one ends."""
        lengths = np.bincount(self.speaker, self.size, len(self.speakers))
        return np.append(0, lengths.cumsum()).astype(np.int64)

    @cached_property
    def positions(self) -> list[NDArray[np.intp]]:
        """For each stream, the positions of its words."""
        return [self.stream_order[a:b] for a, b in pairwise(self.stream_bounds.tolist())]

    @cached_property
    def word_times(self) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """Each word's start and end: its share of its segment, by characters."""
        lengths = np.fromiter(map(len, self.vocabulary), np.int64, len(self.vocabulary))
        before = np.append(0, lengths[self.words].cumsum())
        last = self.size.cumsum()
        opening, closing = before[last - self.size], before[last]
        pace = ((self.end - self.start) / np.maximum(closing - opening, 1)).repeat(self.size)
        start, opening = self.start.repeat(self.size), opening.repeat(self.size)
        return start + pace * (before[:-1] - opening), start + pace * (before[1:] - opening)
