"""A batch of whole sessions, as it is routed and then filled with its parts."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import NamedTuple

from whosaid.metrics import METRICS
from whosaid.model import limits
from whosaid.model.problems import InputError
from whosaid.model.speech import Regions
from whosaid.scoring.matching import Remark
from whosaid.scoring.plan import Side
from whosaid.scoring.reading import Part
from whosaid.scoring.slicing import Slicing
from whosaid.text import language


@dataclass(frozen=True)
class Batch:
    """One side of some whole sessions: what travels with them through every stage.

    All sides of a corpus are cut alike. A batch without sessions carries only problems.
    """

    side: Side
    number: int = -1
    sessions: Sequence[str] = ()
    regions: Sequence[Regions | None] = ()
    """Each session's part of the UEM."""
    ignored: Mapping[int, Regions] = field(default_factory=dict)
    """By a session's position, the time that the reference marks as not to be scored."""
    muted: Mapping[int, Mapping[str, Regions]] = field(default_factory=dict)
    """The same for one channel alone, by that channel."""
    headline: str | None = None
    metrics: tuple[str, ...] = ()
    """Those to compute. The reference has all that any system has."""
    problems: Sequence[Remark] = ()
    borrowed: set[str] | None = None
    """Its sessions' share of `Support.borrowed`."""
    sample: Sequence[language.Said] = ()
    """Of the whole reference, whose language a session follows if it shows none of its own."""
    slicings: Sequence[Slicing] = ()
    """The user's own, for a system."""

    files: Sequence[str | None] = ()
    """Once gathered: each session's first file, or None if this side lacks the session."""
    digests: Sequence[bytes] = ()
    rules: Sequence[str] = ()
    """Once normalized: what `auto` chose for each session."""

    @property
    def failed(self) -> bool:
        return any(problem.severity == "error" for _, problem in self.problems)

    @property
    def needs_words(self) -> bool:
        return any(METRICS[name].words for name in filter(None, (self.headline, *self.metrics)))

    def adding(self, problems: Iterable[Remark]) -> "Batch":
        found = list(problems)
        return replace(self, problems=[*self.problems, *found]) if found else self

    def over_limits(self, at: int, **sizes: int) -> Iterator[Remark]:
        """An error for the session at that position, if it is too large."""
        if excess := limits.exceeded(self.side.is_reference, **sizes):
            yield self.refusal(at, excess)

    def refusal(self, at: int, excess: str) -> Remark:
        id = self.sessions[at]
        return id, InputError(f"the session {id} {excess}", self.files[at]).problem


class Address(NamedTuple):
    """Where a part lies among those of its side."""

    bundle: int
    position: int


@dataclass(frozen=True)
class Routed:
    """A batch, and where to fetch each of its sessions' parts."""

    batch: Batch
    addresses: Sequence[Sequence[Address]] = ()

    def by_bundle(self) -> dict[int, list[Address]]:
        found: dict[int, list[Address]] = {}
        for address in chain.from_iterable(self.addresses):
            found.setdefault(address.bundle, []).append(address)
        return found

    def filled(self, fetch: Callable[[Address], Part]) -> "Matched":
        return Matched(self.batch, [list(map(fetch, session)) for session in self.addresses])


@dataclass(frozen=True)
class Matched:
    """A batch with each of its sessions' parts."""

    batch: Batch
    parts: list[list[Part]]
