"""What a metric is given: both sides of a batch of sessions."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import count, repeat
from typing import TypeVar, cast

import numpy as np
from numpy.typing import NDArray

from whosaid.metrics.setting import Values
from whosaid.model.ragged import NOWHERE, Ints, spans_of
from whosaid.model.speech import Regions
from whosaid.model.streams import Streams
from whosaid.model.terms import Lexicon

T = TypeVar("T")


@dataclass
class Comparison:
    """A reference and one system's hypothesis, with the same sessions in the same order."""

    reference: Streams
    hypothesis: Streams
    regions: Sequence[Regions | None]
    """Each session's part of the UEM."""
    settings: Values
    ignored: Mapping[int, Regions] = field(default_factory=dict)
    """By a session's position, the time that the reference marks as not to be scored."""
    sessions: Sequence[str] = ()
    """Their ids."""
    lexicons: Sequence[Lexicon] = ()
    """Each session's terms, if they are to be counted."""
    _done: dict[object, object] = field(default_factory=dict)

    def once(self, work: Callable[["Comparison"], T]) -> T:
        """The result of work that several metrics need, such as an alignment."""
        if work not in self._done:
            self._done[work] = work(self)
        return cast(T, self._done[work])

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
        side = self.reference
        return as_strings(self.ref_words.take(side.stream_order), side.stream_bounds)

    @cached_property
    def hyp_streams(self) -> list[str]:
        side = self.hypothesis
        return as_strings(self.hyp_words.take(side.stream_order), side.stream_bounds)

    def paired_streams(self, partners: Ints) -> list[str]:
        """For each reference stream, its partner's words: none if that is `NOWHERE`."""
        return list(map([*self.hyp_streams, ""].__getitem__, partners.tolist()))

    def left_over(self, partners: Ints) -> NDArray[np.bool_]:
        """Which hypothesis streams are nobody's partner."""
        unpaired = np.ones(len(self.hypothesis.speakers), bool)
        unpaired[partners[partners != NOWHERE]] = False
        return unpaired

    def extra_words(self, partners: Ints) -> Ints:
        """For each hypothesis stream, its words if it is left over, which are all insertions."""
        return self.hypothesis.lengths * self.left_over(partners)

    def pairs(self, partners: Ints) -> tuple[Ints, Ints]:
        """A mapping as rows: in each session its reference streams, then the labels left over."""
        extra = self.left_over(partners).nonzero()[0]
        ref = np.concatenate([np.arange(len(partners)), np.full(len(extra), NOWHERE)])
        hyp = np.concatenate([partners, extra])
        order = self.session_of(ref, hyp).argsort(kind="stable")
        return ref[order], hyp[order]

    def session_of(self, ref: Ints, hyp: Ints) -> Ints:
        """The session of each pair of streams, of which one may be `NOWHERE`."""
        sessions = np.empty(len(ref), np.intp)
        for side, streams in ((self.hypothesis, hyp), (self.reference, ref)):
            sessions[streams != NOWHERE] = side.stream_session[streams[streams != NOWHERE]]
        return sessions

    def session_strings(self) -> tuple[list[str], list[str]]:
        """Each session's words on each side, whoever said them."""
        return (
            as_strings(self.ref_words, self.reference.session_words),
            as_strings(self.hyp_words, self.hypothesis.session_words),
        )


def as_strings(word_ids: NDArray[np.uint32], bounds: Ints) -> list[str]:
    """Lists of words as strings with one character a word, on which rapidfuzz is fastest."""
    whole = word_ids.tobytes().decode("utf-32-le", "surrogatepass")
    return [whole[a:b] for a, b in spans_of(bounds)]
