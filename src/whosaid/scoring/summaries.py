"""What a file holds, without its text: all that matching ids and choosing metrics need."""

from collections.abc import Mapping, Sequence
from enum import IntEnum
from operator import attrgetter, ne
from typing import NamedTuple

from whosaid.model.problems import Problem
from whosaid.model.segments import Segment

LONG_TURN = 600
"""Characters. If each speaker has this much in one run, the runs are no clip's turns."""


class Order(IntEnum):
    """What shows the order in which different speakers spoke."""

    NO_DOUBT = 0
    """There is one speaker, or the times put the speakers one after the other."""
    TURNS = 1
    """A speaker comes back after another."""
    UNCLEAR = 2
    """Each speaker has one run of words: a short clip, or words grouped by speaker."""
    ABSENT = 3


class PartSummary(NamedTuple):
    """One session in one file."""

    has_words: bool
    has_times: bool
    speakers: tuple[str, ...]
    order: Order
    start: float | None
    end: float | None
    characters: int = 0


class FileSummary(NamedTuple):
    file: str
    parts: dict[str, PartSummary]
    """By session id."""
    format: str | None = None
    stem: str | None = None
    """The session that the file's name stands for, if its content names none."""
    folders: tuple[str, ...] | None = ()
    """What tells its sessions from others of the same id. None if each id is a path itself."""
    loose: bool = False
    """Found in a folder, and of a shape that notes and settings have too."""
    unknown: Problem | None = None
    """Found in a folder, and in no known format."""
    columns: tuple[tuple[str, str], ...] = ()
    """Each field, and the column that it was read from."""
    left_out: tuple[tuple[str, str, int], ...] = ()
    """Why something was not read, what it is counted in, and how much it was."""
    ignored: tuple[tuple[str, float, float], ...] = ()
    """The time that it marks as not to be scored: an id, a start and an end."""
    muted: tuple[tuple[str, str, float, float], ...] = ()
    """The same for one channel alone, which follows the id."""
    fields: tuple[str, ...] = ()
    """With `slice_by`, all that its rows have."""
    values: Mapping[str, Mapping[tuple[str | None, tuple[str, ...] | None], int]] = {}
    """With `slice_by`, by session id: how many segments have each speaker and `Segment.fields`."""


def summarize(segments: Sequence[Segment], *, grouped: bool = False) -> PartSummary:
    """`grouped` says that the format lists what was said by speaker, and so has no order."""
    starts = [s.start for s in segments if s.start is not None]
    ends = [s.end for s in segments if s.end is not None]
    has_times = len(starts) == len(ends) == len(segments)
    if not has_times:
        untimed = (s for s in segments if s.start is None or s.end is None)
        has_times = not any(s.text is None or s.text.strip() for s in untimed)
    labels = dict.fromkeys([s.speaker for s in segments])
    characters = sum([len(s.text) for s in segments if s.text])
    if len(labels) < 2:
        order = Order.NO_DOUBT
    else:
        order = Order.ABSENT if grouped else _order(segments, len(labels), starts, characters)
    return PartSummary(
        any(s.text is not None for s in segments),
        has_times,
        tuple(filter(None, labels)),
        order,
        min(starts) if starts else None,
        max(ends or starts) if ends or starts else None,
        characters,
    )


def _order(
    segments: Sequence[Segment], speakers: int, starts: list[float], characters: int
) -> Order:
    timed = len(starts) == len(segments) and min(starts) < max(starts)
    if timed and starts != sorted(starts):
        segments = sorted(segments, key=attrgetter("start"))
    names = [s.speaker for s in segments]
    if sum(map(ne, names, names[1:])) >= speakers:
        return Order.TURNS
    if timed:
        ends = [s.end or s.start or 0.0 for s in segments]
        spoken = sum(ends) - sum(starts)
        if spoken <= 1.1 * (max(ends) - min(starts)) or any(s.word_times for s in segments):
            return Order.NO_DOUBT
    return Order.ABSENT if characters > LONG_TURN * speakers else Order.UNCLEAR
