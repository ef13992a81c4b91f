"""The one form that every reader gives. Nothing after the readers knows a format."""

from collections.abc import Callable, Sequence

import msgspec

NO_SPEAKER = "<none>"
"""How results name the stream of words that have no speaker."""

TURN_PAUSE = 1.0
"""A longer pause, in seconds, between one speaker's words starts a new turn."""

Choices = list[list[str | None]]
"""A text, piece by piece, with the ways in which each may be said. None stands for an optional word
that is not said, which still counts as a word."""


class Segment(msgspec.Struct, array_like=True, omit_defaults=True, gc=False):
    """Something that one speaker said. Times are seconds from the start of the recording."""

    speaker: str | None
    text: str | None
    """None when the format has no words (RTTM)."""
    start: float | None = None
    end: float | None = None
    session: str | None = None
    """None when the format has no session id: the file's name then gives it."""
    is_word: bool = False
    """One item of word-level output, to be joined into turns for normalizing."""
    word_times: Sequence[tuple[float, float]] | None = None
    """The start and end of each whitespace-separated word of `text`."""
    labels: dict[str, str] | None = None
    """What the corpus says of the speaker or the place: gender, nativeness, location."""
    line: int | None = None
    turn: int = 0
    """Set by normalizing: a number, from 1, that the single words of one turn share."""
    choices: Choices | None = None
    """In a reference with alternatives. `text` then has the first of each."""
    channel: str | None = None
    """In lower case, if a hypothesis in STM or CTM has several for the session."""
    fields: tuple[str, ...] | None = None
    """In a reference, its row's value of each field that `slice_by` names."""

    def words(self) -> list["Segment"]:
        """One segment for each word, if the words have times; otherwise this segment alone."""
        if not self.word_times:
            return [self]
        speaker, session, labels, fields = self.speaker, self.session, self.labels, self.fields
        return [
            Segment(
                speaker, word, min(times), max(times), session, True, None, labels, fields=fields
            )
            for word, times in zip((self.text or "").split(), self.word_times, strict=True)
        ]


class Segments(list[Segment]):
    """A list that pickles as MessagePack, which is several times quicker and smaller."""

    def __reduce__(self) -> tuple[Callable[[bytes], "Segments"], tuple[bytes]]:
        return _unpack, (msgspec.msgpack.encode(self),)


def _unpack(packed: bytes) -> Segments:
    return Segments(msgspec.msgpack.decode(packed, type=list[Segment]))


def turns(segments: Sequence[Segment]) -> list[list[int]]:
    """Group the positions of word-level segments, given in spoken order, into turns.

    A turn is one speaker's words up to a pause; without times, up to a change of speaker.

    >>> turns([Segment("A", "a", 0, 1), Segment("B", "b", 1, 2), Segment("A", "c", 1.5, 2)])
    [[0, 2], [1]]
    """
    grouped: list[list[int]] = []
    latest: dict[str | None, list[int]] = {}
    for position, segment in enumerate(segments):
        turn = latest.get(segment.speaker)
        if turn is not None:
            end = segments[turn[-1]].end
            if end is None or segment.start is None:
                continues = turn[-1] == position - 1
            else:
                continues = segment.start - end <= TURN_PAUSE + 1e-9
            if continues:
                turn.append(position)
                continue
        latest[segment.speaker] = turn = [position]
        grouped.append(turn)
    return grouped
