"""What a metric is given for one session, and where it puts its counts."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import count, repeat
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from whosaid.metrics.pairing import as_string
from whosaid.model.streams import Streams
from whosaid.settings import Settings

T = TypeVar("T")
Row = dict[str, Any]


@dataclass
class Comparison:
    """A reference and a hypothesis of one session."""

    reference: Streams
    hypothesis: Streams
    settings: Settings
    _done: dict[Callable[..., Any], Any] = field(default_factory=dict)

    def once(self, work: Callable[["Comparison"], T]) -> T:
        """The result of work that several metrics need, such as an alignment."""
        if work not in self._done:
            self._done[work] = work(self)
        result: T = self._done[work]
        return result

    @cached_property
    def ref_words(self) -> NDArray[np.uint32]:
        """Word ids in spoken order. They start at 1."""
        return self.reference.words + np.uint32(1)

    @cached_property
    def hyp_words(self) -> NDArray[np.uint32]:
        """The same ids for the hypothesis, with 0 for every word that the reference lacks."""
        known = dict(zip(self.reference.vocabulary, count(1)))
        ids = np.fromiter(map(known.get, self.hypothesis.vocabulary, repeat(0)), np.uint32)
        return ids.take(self.hypothesis.words)

    @cached_property
    def ref_streams(self) -> list[str]:
        """Each speaker's words, as a string with one character a word."""
        return [as_string(self.ref_words[at]) for at in self.reference.positions]

    @cached_property
    def hyp_streams(self) -> list[str]:
        return [as_string(self.hyp_words[at]) for at in self.hypothesis.positions]

    def streams(self, ref: int | None, hyp: int | None) -> tuple[str, str]:
        """The two streams of a pair, where None stands for an empty one."""
        return (
            "" if ref is None else self.ref_streams[ref],
            "" if hyp is None else self.hyp_streams[hyp],
        )

    def speaker_row(self, ref: int | None, hyp: int | None) -> Row:
        """The columns of the `speakers` table that any mapping of streams gives."""
        ref_stream, hyp_stream = self.streams(ref, hyp)
        return {
            "ref_speaker": self.reference.name(ref),
            "hyp_speaker": self.hypothesis.name(hyp),
            "ref_words": len(ref_stream),
            "hyp_words": len(hyp_stream),
        }


@dataclass
class Tally:
    """One session's counts, and its rows for the detail tables."""

    counts: dict[str, float] = field(default_factory=dict)
    speakers: list[Row] = field(default_factory=list)
    slices: list[Row] = field(default_factory=list)
    roster: list[Row] = field(default_factory=list)
    warnings: dict[str, str] = field(default_factory=dict)
    """Causes, by kind of problem."""

    def map_speakers(self, metric: str, rows: list[Row]) -> None:
        """Keep a metric's mapping, unless one earlier in the registry has given its own."""
        self.speakers = self.speakers or [row | {"mapped_by": metric} for row in rows]
