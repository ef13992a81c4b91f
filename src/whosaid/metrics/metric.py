"""What a metric declares, and what it gives back for a batch of sessions."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from numpy.typing import ArrayLike

from whosaid.metrics.comparison import Comparison
from whosaid.metrics.setting import Setting
from whosaid.model.ragged import Ints


class ByStream(NamedTuple):
    """A count for each stream. A speaker's row has their own and that of the label beside them."""

    of_ref: Ints
    of_hyp: Ints


class Roster(NamedTuple):
    """Rows that say how many of a reference stream's words a hypothesis stream holds."""

    ref: Ints
    hyp: Ints
    relation: list[str]
    words: Ints


Slices = dict[tuple[str, str], dict[str, int]]
"""Counts by slicing and slice."""


@dataclass(frozen=True)
class Tally:
    """A metric's counts. Each column that it declares is in `by_session` or in `by_stream`."""

    by_session: Mapping[str, ArrayLike] = field(default_factory=dict)
    by_stream: Mapping[str, ByStream] = field(default_factory=dict)
    """The `speaker_counts`. A session's figure is the sum of its streams'."""
    partners: Ints | None = None
    """The metric's mapping, if it has one: each reference stream's partner, or `NOWHERE`."""
    roster: Roster | None = None
    slices: Slices = field(default_factory=dict)
    terms: Sequence[tuple[int, str, str | None, list[int | None]]] = ()
    """Rows of `session_terms`: the number of a session, a category, a term and its counts."""
    warnings: Sequence[tuple[int, str, str]] = ()
    """Each has the number of its session in the batch, a kind and a cause."""


@dataclass(frozen=True)
class Metric:
    title: str
    count: Callable[[Comparison], Tally]
    rate: tuple[str, str] | None
    """The numerator and denominator of the column that has the metric's name."""
    speaker_counts: tuple[str, ...] = ()
    """Its columns of whole numbers in `speakers`, `sessions` and `corpora`."""
    session_counts: Mapping[str, type] = field(default_factory=dict)
    """Its columns in `sessions` and `corpora` alone: each an int or a float."""
    parts: Sequence[Mapping[str, str]] = ()
    """Ways to split its errors, the most telling first: each part's title and column."""
    settings: Sequence[Setting[object]] = ()
    """Those that can change its figures, beside the normalizer and the unit."""
    words: bool = True
    times: bool = False
    """What it needs of both transcripts."""
    needs_order: bool = False
    """Whether it needs the order in which different speakers spoke."""
    needs_speakers: bool = False
    """Whether it means nothing for a system with speakers against a reference without."""
    speech: bool = False
    """Whether it looks at who speaks when, in `Streams.speech`."""
    is_share: bool = False
    """Whether its errors are some of what it counts, so that it cannot pass 100%."""
    lower_bound: str | None = None
    """If its errors come from a search: the column of the fewest that there can be."""

    @property
    def counts(self) -> dict[str, type]:
        return {**dict.fromkeys(self.speaker_counts, int), **self.session_counts}


def edit_parts(prefix: str) -> dict[str, str]:
    """The usual split of word errors, for a metric's `parts`."""
    kinds = {"substituted": "substitutions", "deleted": "deletions", "inserted": "insertions"}
    return {title: f"{prefix}_{kind}" for title, kind in kinds.items()}


def edit_columns(prefix: str) -> tuple[str, ...]:
    """
    >>> edit_columns("cp")
    ('cp_errors', 'cp_substitutions', 'cp_deletions', 'cp_insertions')
    """
    return f"{prefix}_errors", *edit_parts(prefix).values()
