"""The user's own slicings, from the options `metadata` and `slice_by`.

`metadata.py` reads the table before any work. Once a corpus's sessions are known, `planning.py`
gives each its slices, with `keys.py` and `ranges.py`. `counting.py` sums a batch, and `rows.py`
lays the sums out. A run without these options imports none of them.
"""

from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from typing import Literal, NamedTuple

Level = Literal["session", "speaker", "segment"]

Sums = dict[tuple[str, str, str], dict[str, int | Fraction]]
"""Counts by source, slicing and slice."""


class Slicing(NamedTuple):
    source: Literal["metadata", "slice_by"]
    name: str
    level: Level
    """The largest thing that lies in one slice, judged over the whole corpus."""
    slices: Sequence[str | Mapping[str, str]]
    """For each session: its slice, or that of each of its speakers or of its field's values."""
    field: int | None = None
    """Where a segment has its value in `Segment.fields`."""

    def of(self, sessions: Iterable[int]) -> "Slicing":
        """The same for one batch's sessions."""
        return self._replace(slices=[self.slices[at] for at in sessions])
