"""Where a word of one side is: who said it, when, and between which words."""

import math

import numpy as np

from whosaid.metrics.alignment.words import word_texts
from whosaid.model.ragged import owners
from whosaid.model.segments import NO_SPEAKER, Segment
from whosaid.model.streams import Streams

CONTEXT_WORDS = 5


class Spots:
    """Words are known by their position in spoken order."""

    def __init__(self, side: Streams) -> None:
        self.side, self.words = side, word_texts(side)
        self.session: list[int] = side.word_session.tolist()
        self.stream: list[int] = side.word_speaker.tolist()
        self._segment: list[int] = owners(side.segment_words).tolist()
        self._by_stream = list(map(self.words.__getitem__, side.stream_order.tolist()))
        self._in_stream = np.argsort(side.stream_order).tolist()
        self._bounds = side.stream_bounds.tolist()

    def segment(self, word: int) -> Segment:
        return self.side.segments[self._segment[word]]

    def speaker(self, word: int) -> str:
        return self.segment(word).speaker or NO_SPEAKER

    def position(self, word: int) -> int:
        """In its session, from 1."""
        return word + 1 - int(self.side.session_words[self.session[word]])

    def start(self, word: int) -> float | None:
        return _seconds(self.side.word_times[0][word])

    def end(self, word: int) -> float | None:
        return _seconds(self.side.word_times[1][word])

    def before(self, word: int, *, including: bool = False) -> str:
        """The last words of its stream before it."""
        at, first = self._in_stream[word] + including, self._bounds[self.stream[word]]
        return " ".join(self._by_stream[max(first, at - CONTEXT_WORDS) : at])

    def after(self, word: int) -> str:
        at, end = self._in_stream[word] + 1, self._bounds[self.stream[word] + 1]
        return " ".join(self._by_stream[at : min(end, at + CONTEXT_WORDS)])


def _seconds(time: float) -> float | None:
    return None if math.isnan(time) else round(float(time), 3)
