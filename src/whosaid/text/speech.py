"""One side of a session as the rules that span segments see it: each speaker's words in a row."""

from bisect import bisect_left, bisect_right
from collections.abc import Hashable, Iterable, Sequence
from itertools import chain, pairwise
from typing import NamedTuple

BREAK = "|"
"""Stands before and after each speaker's words. No normalized word is spelled so."""


class Speech(NamedTuple):
    """Segments, or turns of single words, in spoken order."""

    speakers: Sequence[Hashable]
    raw: Sequence[str]
    texts: Sequence[str]
    """Each normalized by itself."""

    def as_one_stream(self) -> "Speech":
        return Speech([None] * len(self.texts), self.raw, self.texts)

    def around_echoes(self) -> "Speech":
        """As one stream, the segments near which one speaker begins as another has ended."""
        said = [at for at, text in enumerate(self.texts) if text]
        near: set[int] = set()
        for number, (a, b) in enumerate(pairwise(said)):
            if self.speakers[a] != self.speakers[b]:
                last = self.texts[a].rpartition(" ")[2]
                if last in self.texts[b] and last in self.texts[b].split(None, 4)[:4]:
                    near.update(said[max(number - 1, 0) : number + 3])
        return Speech([None] * len(near), [], [self.texts[at] for at in sorted(near)])

    def by_speaker(self) -> list[int]:
        """The segments' positions speaker after speaker, with -1 for each `BREAK`."""
        streams: dict[Hashable, list[int]] = {speaker: [-1] for speaker in self.speakers}
        for at, speaker in enumerate(self.speakers):
            streams[speaker].append(at)
        return [*chain.from_iterable(streams.values()), -1]


class Words:
    """Words to edit, which remember their segments.

    >>> words = Words(Speech("ABA", [], ["a b", "c", "d"]))
    >>> words.replace(1, "x y"), words.remove([3]), words.words, words.texts()
    (None, None, ['|', 'x y', 'b', '|', 'c', '|'], ['x y b', 'c', ''])
    """

    def __init__(self, speech: Speech) -> None:
        self._texts, self._order = speech.texts, speech.by_speaker()
        self.words: list[str] = []
        self.segments: list[int] = []
        """Each word's, as a position in `Speech.by_speaker`."""
        self._edited: set[int] = set()
        for number, at in enumerate(self._order):
            said = self._texts[at].split() if at >= 0 else [BREAK]
            self.words += said
            self.segments += [number] * len(said)

    def original(self, at: int) -> str:
        """The text of a word's segment before any edit."""
        return self._texts[self._order[self.segments[at]]]

    def replace(self, at: int, word: str) -> None:
        self.words[at] = word
        self._edited.add(self.segments[at])

    def remove(self, positions: Iterable[int]) -> None:
        words, segments, start = [], [], 0
        for at in sorted(positions):
            words += self.words[start:at]
            segments += self.segments[start:at]
            self._edited.add(self.segments[at])
            start = at + 1
        self.words, self.segments = words + self.words[start:], segments + self.segments[start:]

    def texts(self) -> list[str]:
        texts = list(self._texts)
        for edited in self._edited:
            start, stop = bisect_left(self.segments, edited), bisect_right(self.segments, edited)
            texts[self._order[edited]] = " ".join(self.words[start:stop])
        return texts


Context = tuple[str, ...]


def context(words: list[str], start: int, stop: int) -> Context:
    """The three words on each side of a stretch: those before it, then those after it."""
    if start >= 3 and stop + 3 <= len(words):
        return tuple(words[start - 3 : start] + words[stop : stop + 3])
    before, after = words[max(start - 3, 0) : start], words[stop : stop + 3]
    return (*[BREAK] * (3 - len(before)), *before, *after, *[BREAK] * (3 - len(after)))


def keys(around: Context) -> list[tuple[int, Context]]:
    """Ever looser ways for two places to be the same one, each with its rank."""
    return [(0, around), (1, around[2:4]), (2, around[1:3]), (3, around[3:5])]
