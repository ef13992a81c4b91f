"""What a table's times show of whether its rows are one recording or several."""

from collections.abc import Hashable, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from whosaid.formats.rows import seconds
from whosaid.formats.table.column import Column


class Rows(NamedTuple):
    """For each row: the session known so far, the speaker, and the times."""

    sessions: Sequence[str]
    speakers: Sequence[str]
    times: Mapping[str, Column]

    @classmethod
    def of(
        cls, chosen: Mapping[str, Column], sessions: Sequence[str], speakers: Sequence[str]
    ) -> "Rows | None":
        """None for a table without times."""
        starts = chosen["start"].values if "start" in chosen else ()
        timed = any(str(start).strip() for start in starts if start is not None)
        return cls(sessions, speakers, chosen) if timed else None

    def are_split_by(self, column: Column) -> bool:
        """Whether each value of a column has a clock of its own."""
        if column.is_unique:
            return self.times["start"].distinct[1:] == [] and not any(self.sessions)
        if len(column.distinct) > 0.9 * len(column.values) > 9:
            return False
        groups = list(zip(self.sessions, column.filled_down, strict=True))
        people = list(zip(self.sessions, self.speakers, strict=True))
        if column.is_in_blocks and any(self.speakers):
            one_voice = len(set(zip(groups, self.speakers, strict=True))) == len(set(groups))
            if not one_voice and self._hulls_overlap(groups):
                return True
        if not (column.is_in_blocks or column.holds_ids):
            return False
        # Without speakers, people who talk at once look like one who talks over themselves.
        usual = 0.15 if any(self.speakers) else 0.35
        before = self._clashes(people)
        return before > usual and self._clashes(list(zip(groups, people, strict=True))) < before / 4

    def start_again(self) -> bool:
        """Whether the rows are several runs in time order, which would talk over each other."""
        starts = [start for start, _ in self._spans()]
        restarts = sum(b < a / 4 for a, b in pairwise(starts))
        steps_back = sum(b < a for a, b in pairwise(starts))
        in_runs = 0 < restarts <= 0.34 * len(starts) and steps_back <= restarts + len(starts) / 10
        by_speaker = sum(a != b for a, b in pairwise(self.speakers)) == steps_back
        return in_runs and not by_speaker and self._clashes(self.sessions) > 0.3

    def talk_at_once(self) -> bool:
        """Whether rows overlap far more than in any conversation, as clips from 0 s do."""
        return self._clashes(self.sessions) >= 0.5

    def _spans(self) -> list[tuple[float, float]]:
        starts = _seconds(self.times["start"])
        if "end" in self.times:
            return list(zip(starts, _seconds(self.times["end"]), strict=True))
        if "duration" in self.times:
            lengths = _seconds(self.times["duration"])
            return [(at, at + length) for at, length in zip(starts, lengths, strict=True)]
        return [(a, max(a, b)) for a, b in pairwise([*starts, starts[-1]])]

    def _clashes(self, keys: Sequence[Hashable]) -> float:
        """The share of rows that lie mostly within an earlier one of the same key."""
        latest: dict[Hashable, float] = {}
        clashes = 0
        for (start, end), key in sorted(zip(self._spans(), keys, strict=True), key=lambda r: r[0]):
            clashes += start < end and (start + end) / 2 < latest.get(key, start)
            latest[key] = max(end, latest.get(key, end))
        return clashes / len(keys)

    def _hulls_overlap(self, groups: Sequence[tuple[str, str]]) -> bool:
        hulls: dict[tuple[str, str], tuple[float, float]] = {}
        for group, (start, end) in zip(groups, self._spans(), strict=True):
            first, last = hulls.get(group, (start, end))
            hulls[group] = min(first, start), max(last, end)
        verdicts = [
            min(a[1], b[1]) - max(a[0], b[0]) > 0.6 * min(a[1] - a[0], b[1] - b[0])
            for (ours, a), (theirs, b) in pairwise(hulls.items())
            if ours[0] == theirs[0]
        ]
        return 2 * sum(verdicts) > len(verdicts)


def _seconds(column: Column) -> list[float]:
    """A bad time counts as 0 here; reading the rows names it."""

    def parse(value: object) -> float:
        try:
            return seconds(value) or 0.0
        except ValueError:
            return 0.0

    return list(map(parse, column.values))
