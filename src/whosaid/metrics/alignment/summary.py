"""Sums that say where to look: errors by cause, and gaps between two systems."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

Row = dict[str, Any]


class Totals(NamedTuple):
    """Reference words, and cpWER's errors in them by cause."""

    ref_words: int
    wrong_words: int
    wrong_speaker: int
    missing: int
    """The errors in sessions that the system lacks."""

    @property
    def errors(self) -> int:
        return self.wrong_words + self.wrong_speaker + self.missing

    @property
    def rate(self) -> float | None:
        return self.errors / self.ref_words if self.ref_words else None

    @property
    def wrong_speaker_percent(self) -> float | None:
        """Of the errors outside missing sessions, if there are any."""
        errors = self.errors - self.missing
        return 100 * self.wrong_speaker / errors if errors else None


class Gap(NamedTuple):
    """Two systems' totals in one session, or for one speaker of it."""

    session: str
    speaker: str | None
    """None for a whole session."""
    first: Totals
    second: Totals

    @property
    def difference(self) -> Totals:
        """The second's less the first's."""
        return Totals(*(b - a for a, b in zip(self.first, self.second, strict=True)))


def totals(rows: Sequence[Row]) -> Totals:
    """The sum of rows of `sessions` or of `speakers`, each with its session's `missing`."""
    errors = sum(row["cp_errors"] for row in rows)
    missing = sum(row["cp_errors"] for row in rows if row["missing"])
    wrong_speaker = sum(row["cp_attribution_errors"] for row in rows)
    ref_words = sum(row["ref_words"] for row in rows)
    return Totals(ref_words, errors - wrong_speaker - missing, wrong_speaker, missing)


def gaps(rows: Iterable[Row], systems: Sequence[str], *, by_speaker: bool) -> list[Gap]:
    """Two systems' rows of `speakers`, summed by session or by speaker. The widest is first."""
    groups: dict[tuple[str, str | None], tuple[list[Row], list[Row]]] = {}
    for row in rows:
        speaker = (row["ref_speaker"] or "(extra labels)") if by_speaker else None
        group = groups.setdefault((row["session"], speaker), ([], []))
        group[systems.index(row["system"])].append(row)
    found = [Gap(*key, totals(first), totals(second)) for key, (first, second) in groups.items()]
    return sorted(found, key=lambda gap: -abs(gap.difference.errors))
