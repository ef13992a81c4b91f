"""Who speaks when, whatever they say: the input of the metrics that score time."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import count
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from whosaid.model.segments import Segment

INSTANT = 1e-6
"""Times that differ by less, in seconds, are the same."""

WORD_GAP = 0.25
"""The pause between words that is bridged when `max_gap` is not set."""

Regions = Sequence[tuple[float, float]]


class Spans(NamedTuple):
    """Stretches of speech, as parallel arrays."""

    speaker: NDArray[np.intp]
    start: NDArray[np.float64]
    end: NDArray[np.float64]

    def where(self, keep: NDArray[np.bool_]) -> "Spans":
        return Spans(self.speaker[keep], self.start[keep], self.end[keep])

    def lasting(self) -> "Spans":
        return self.where(self.end - self.start > INSTANT)

    def merged(self, max_gap: float = 0.0, *, only_silence: bool = False) -> "Spans":
        """Each speaker's spans joined where they overlap or pause for at most `max_gap`."""
        if not len(self.speaker):
            return self
        # With a speaker's starts and ends sorted apart, a pause runs from an end to the next start.
        order = np.lexsort((self.start, self.speaker))
        speaker, start = self.speaker[order], self.start[order]
        end = self.end[np.lexsort((self.end, self.speaker))]
        pause = start[1:] - end[:-1]
        joined = (speaker[1:] == speaker[:-1]) & (pause <= max_gap + INSTANT)
        if only_silence:
            joined &= self._spoken_before(start[1:]) - self._spoken_before(end[:-1]) <= INSTANT
        first, last = np.append(True, ~joined), np.append(~joined, True)
        return Spans(speaker[first], start[first], end[last])

    def _spoken_before(self, times: NDArray[np.float64]) -> NDArray[np.float64]:
        _, start, end = self._replace(speaker=np.zeros_like(self.speaker)).merged()
        total = np.cumsum(end - start)
        edges = np.column_stack((start, end)).ravel()
        spoken = np.column_stack((total - (end - start), total)).ravel()
        return np.asarray(np.interp(times, edges, spoken))


class Speech(NamedTuple):
    """One side of a session. Speakers are numbered as they first speak, so labels decide no tie."""

    speakers: list[str | None]
    spans: Spans
    is_word: NDArray[np.bool_]
    only_words: bool = False
    """Whether every segment is one word, even if its format does not say so."""

    @classmethod
    def of(cls, segments: Sequence[Segment]) -> "Speech":
        timed = [s for s in segments if s.start is not None and s.end is not None]
        if any(segment.word_times for segment in timed):
            timed = [word for segment in timed for word in segment.words()]
        columns = ([*map(attrgetter(name), timed)] for name in ("speaker", "start", "end"))
        is_word = np.array([segment.is_word for segment in timed], bool)
        only_words = all(s.text and " " not in s.text.strip() for s in timed)
        return cls.of_columns(*columns)._replace(is_word=is_word, only_words=only_words)

    @classmethod
    def of_columns(
        cls, names: Sequence[Any], starts: Sequence[float], ends: Sequence[float]
    ) -> "Speech":
        numbers: dict[Any, int] = defaultdict(count().__next__)
        spans = Spans(
            np.fromiter(map(numbers.__getitem__, names), np.intp, len(names)),
            np.fromiter(starts, float, len(names)),
            np.fromiter(ends, float, len(names)),
        )
        speakers = list(numbers)
        if (spans.start[1:] < spans.start[:-1]).any() and not np.isnan(spans.start).any():
            earliest = np.full(len(speakers), np.inf)
            np.minimum.at(earliest, spans.speaker, spans.start)
            opening = (spans.start == earliest[spans.speaker]).nonzero()[0]
            in_time = spans.speaker[opening[spans.start[opening].argsort(kind="stable")]]
            order = list(dict.fromkeys(in_time.tolist()))
            speakers = [speakers[number] for number in order]
            spans = spans._replace(speaker=np.argsort(order)[spans.speaker])
        return cls(speakers, spans, np.zeros(len(names), bool))

    def bridged(self, max_gap: float | None, *, only_silence: bool = False) -> Spans:
        """A hypothesis's segments: words are always bridged, longer spans only if that is set."""
        spans = self.spans
        if not self.is_word.any():
            return spans.lasting().merged(max_gap or 0.0, only_silence=only_silence)
        if max_gap is not None or self.is_word.all():
            gap = WORD_GAP if max_gap is None else max_gap
            return spans.merged(gap, only_silence=only_silence).lasting()
        words = spans.where(self.is_word).merged(WORD_GAP, only_silence=only_silence)
        both: list[Any] = list(zip(words, spans.where(~self.is_word), strict=True))
        return Spans._make(map(np.concatenate, both)).lasting().merged()
