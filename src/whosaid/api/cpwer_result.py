"""What `whosaid.cpwer` gives. Only the totals are worked out before they are asked for."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property, partial
from itertools import count
from typing import TYPE_CHECKING, Any

import msgspec
from rapidfuzz.distance import Levenshtein

from whosaid.metrics import cpwer
from whosaid.metrics.comparison import Comparison
from whosaid.metrics.pairing import best_pairing
from whosaid.model.ragged import NOWHERE, spans_of
from whosaid.model.segments import NO_SPEAKER
from whosaid.model.streams import Streams
from whosaid.scoring.counting import speaker_count_difference

if TYPE_CHECKING:
    import jiwer


class SessionSide(msgspec.Struct, frozen=True):
    speakers: Sequence[Any]
    streams: Sequence[Sequence[str]]
    """Lists of words, or strings with one character a word."""
    spell: Callable[[int], Sequence[str]]
    """Gives a stream's words."""

    def stream(self, at: int) -> Sequence[str]:
        return "" if at == NOWHERE else self.streams[at]


class PairedSession(msgspec.Struct, frozen=True):
    reference: SessionSide
    hypothesis: SessionSide
    partners: Sequence[int]
    errors: int
    unsaid: int = 0
    """The reference's optional words that the hypothesis leaves out. They count as right."""

    def pairs(self) -> dict[Any, tuple[int, int]]:
        """Each speaker's two streams, and after them those of the labels left over."""
        names = [NO_SPEAKER if name is None else name for name in self.reference.speakers]
        order = sorted(range(len(names)), key=lambda at: str(self.reference.speakers[at]))
        pairs = {names[at]: (at, self.partners[at]) for at in order}
        extra = sorted({*range(len(self.hypothesis.speakers))} - {*self.partners})
        return pairs | {f"<extra {n}>": (NOWHERE, at) for n, at in zip(count(1), extra)}


Sessions = Callable[[], Mapping[Any, PairedSession]]


class CpWER:
    """A cpWER score, pooled if there are several sessions. It unpacks as `rate, mapping`.

    >>> import jiwer, whosaid
    >>> score = whosaid.cpwer({"Ann": "did it ship"}, {"1": "did it slip"})
    >>> dict(jiwer.collect_error_counts(score.alignments["Ann"])[0])
    {('ship', 'slip'): 1}
    """

    def __init__(self, errors: int, ref_words: int, signature: str, sessions: Sessions) -> None:
        self.errors, self.ref_words, self.signature = errors, ref_words, signature
        self._load_sessions = sessions

    @classmethod
    def of_session(cls, id: object, session: PairedSession, signature: str) -> "CpWER":
        words = sum(map(len, session.reference.streams)) + session.unsaid
        return cls(session.errors, words, signature, {id: session}.copy)

    @property
    def rate(self) -> float | None:
        """Errors over reference words. It may pass 1, and is None with no reference words."""
        return self.errors / self.ref_words if self.ref_words else None

    @property
    def hyp_words(self) -> int:
        return sum(len(s) for one in self._sessions.values() for s in one.hypothesis.streams)

    @property
    def substitutions(self) -> int:
        return self._split[0]

    @property
    def deletions(self) -> int:
        return self._split[1]

    @property
    def insertions(self) -> int:
        return self._split[2]

    @property
    def speaker_count_error(self) -> float | None:
        """None if some session's reference has no speakers, though its hypothesis has."""
        total = 0
        for session in self._sessions.values():
            reference, hypothesis = session.reference, session.hypothesis
            true, given = (len({*side.speakers} - {None}) for side in (reference, hypothesis))
            difference = speaker_count_difference(true, given, sum(map(len, reference.streams)))
            if difference is None:
                return None
            total += difference
        return total / len(self._sessions)

    @cached_property
    def mapping(self) -> dict[Any, Any]:
        """From each reference speaker to their label; with several sessions, one for each session.

        A speaker left over maps to None, and labels left over stand under "<extra 1>", and so on.
        """

        def label(session: PairedSession, _: int, hyp: int) -> object:
            if hyp == NOWHERE:
                return None
            name = session.hypothesis.speakers[hyp]
            return NO_SPEAKER if name is None else name

        return self._by_speaker(label)

    @cached_property
    def alignments(self) -> dict[Any, Any]:
        """Laid out as `mapping`: each speaker's words against their label's, as jiwer's output."""
        import jiwer

        def align(session: PairedSession, *pair: int) -> "jiwer.WordOutput":
            said, written = (
                "" if at == NOWHERE else " ".join(side.spell(at))
                for side, at in zip((session.reference, session.hypothesis), pair, strict=True)
            )
            return jiwer.process_words(said, written)

        return self._by_speaker(align)

    @cached_property
    def sessions(self) -> dict[Any, "CpWER"]:
        return {id: self.of_session(id, one, self.signature) for id, one in self._sessions.items()}

    @cached_property
    def _sessions(self) -> Mapping[Any, PairedSession]:
        return self._load_sessions()

    @cached_property
    def _split(self) -> list[int]:
        alignments = [
            Levenshtein.editops(one.reference.stream(ref), one.hypothesis.stream(hyp))
            for one in self._sessions.values()
            for ref, hyp in one.pairs().values()
        ]
        return [int(kind.sum()) for kind in cpwer.split(alignments)]

    def _by_speaker(self, value: Callable[[PairedSession, int, int], object]) -> dict[Any, Any]:
        found = {
            id: {name: value(session, *pair) for name, pair in session.pairs().items()}
            for id, session in self._sessions.items()
        }
        return found if len(found) > 1 else found.popitem()[1]

    def __iter__(self) -> Iterator[Any]:
        return iter((self.rate, self.mapping))

    def __getitem__(self, index: int) -> Any:
        return tuple(self)[index]

    def __repr__(self) -> str:
        fields = ("rate", "errors", "ref_words", "mapping")
        return f"CpWER({', '.join(f'{name}={getattr(self, name)!r}' for name in fields)})"


def sessions_of(
    batches: Sequence[tuple[Sequence[str], Comparison]],
    ref_names: Mapping[str | None, object],
    hyp_names: Mapping[str | None, object],
    ids: Mapping[str | None, object],
) -> dict[Any, PairedSession]:
    """Scored batches session by session. The mappings give names back as the caller wrote them."""
    found = {}
    for sessions, comparison in batches:
        partners, errors = comparison.once(best_pairing)
        first = comparison.hypothesis.session_streams[comparison.reference.stream_session]
        local = (partners - first).clip(NOWHERE).tolist()
        references = _sides(comparison.reference, comparison.ref_streams, ref_names)
        hypotheses = _sides(comparison.hypothesis, comparison.hyp_streams, hyp_names)
        spans = spans_of(comparison.reference.session_streams)
        unsaid = (comparison.reference.counted - comparison.reference.lengths).tolist()
        for id, ref, hyp, (a, b), wrong in zip(
            sessions, references, hypotheses, spans, errors.tolist(), strict=True
        ):
            found[ids.get(id, id)] = PairedSession(ref, hyp, local[a:b], wrong, sum(unsaid[a:b]))
    return found


def _sides(
    side: Streams, streams: Sequence[str], names: Mapping[str | None, object]
) -> Iterator[SessionSide]:
    speakers = [names.get(speaker, speaker) for speaker in side.speakers]
    for a, b in spans_of(side.session_streams):
        yield SessionSide(speakers[a:b], streams[a:b], partial(_spell, side, a))


def _spell(side: Streams, first: int, stream: int) -> list[str]:
    return [side.vocabulary[word] for word in side.words[side.positions[first + stream]].tolist()]
