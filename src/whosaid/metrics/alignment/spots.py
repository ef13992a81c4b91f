"""Where a word of one side is: who said it, when, and between which words."""

import math
import re
from collections.abc import Iterator, Sequence
from itertools import groupby

import numpy as np
from rapidfuzz.distance import Levenshtein

from whosaid.metrics.alignment.words import word_texts
from whosaid.model.ragged import owners
from whosaid.model.segments import NO_SPEAKER, Segment
from whosaid.model.streams import Streams

CONTEXT_WORDS = 5

_EDGES = re.compile(r"^\W+|(?<=\w)\W+$")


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
        self._firsts: list[int] = side.session_words.tolist()
        self._starts, self._ends = (times.round(3).tolist() for times in side.word_times)

    def segment(self, word: int) -> Segment:
        return self.side.segments[self._segment[word]]

    def speaker(self, word: int) -> str:
        return self.segment(word).speaker or NO_SPEAKER

    def original(self, words: Sequence[int]) -> str:
        """Some words in a row as the file has them, with any that they were normalized with."""
        segments = groupby(words, self._segment.__getitem__)
        return " ".join(token for at, own in segments for token in self._tokens(at, list(own)))

    def _tokens(self, segment: int, words: Sequence[int]) -> Iterator[str]:
        first, end = self.side.segment_words[segment : segment + 2].tolist()
        tokens = (self.side.segments[segment].text or "").split()
        plain = [_EDGES.sub("", token).casefold() for token in tokens]
        a, b = words[0] - first, words[-1] + 1 - first
        i = j = 0
        for next_i, next_j, size in Levenshtein.editops(
            self.words[first:end], plain
        ).as_matching_blocks():
            if max(a, i) < min(b, next_i):
                yield from tokens[j:next_j]
            yield from (tokens[next_j + k] for k in range(size) if a <= next_i + k < b)
            i, j = next_i + size, next_j + size

    def position(self, word: int) -> int:
        """In its session, from 1."""
        return word + 1 - self._firsts[self.session[word]]

    def start(self, word: int) -> float | None:
        return _seconds(self._starts[word])

    def end(self, word: int) -> float | None:
        return _seconds(self._ends[word])

    def before(self, word: int, *, including: bool = False) -> str:
        """The last words of its stream before it."""
        at, first = self._in_stream[word] + including, self._bounds[self.stream[word]]
        return " ".join(self._by_stream[max(first, at - CONTEXT_WORDS) : at])

    def after(self, word: int, *, including: bool = False) -> str:
        at, end = self._in_stream[word] + 1 - including, self._bounds[self.stream[word] + 1]
        return " ".join(self._by_stream[at : min(end, at + CONTEXT_WORDS)])


def _seconds(time: float) -> float | None:
    return None if math.isnan(time) else time
