"""Add up each side's batches. The sums are small; the detail rows can wait in files."""

import os
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from whosaid import files
from whosaid.metrics.metric import Slices
from whosaid.model.problems import OutputError
from whosaid.model.ragged import exact_sum
from whosaid.results.schema import COUNTS, SESSION_MEANS, Columns
from whosaid.scoring.counting import Scored
from whosaid.scoring.matching import Remark
from whosaid.scoring.plan import Side
from whosaid.scoring.slicing import Sums
from whosaid.text import language

Key = TypeVar("Key")

Counts = Mapping[str, int | Fraction]
"""Seconds are exact fractions, so that no sum depends on how the sessions were batched."""


class Details(msgspec.Struct, frozen=True):
    """What one side of a batch adds to the detail tables and to the corpus's digest."""

    sessions: Sequence[str]
    digests: Sequence[bytes]
    problems: Sequence[Remark]
    tables: dict[str, Columns]

    def load(self) -> "Details":
        return self


@dataclass(frozen=True)
class StagedDetails:
    """Details that the worker which made them has put in a file."""

    url: str

    @classmethod
    def write(cls, details: Details, folder: str) -> "StagedDetails":
        staged = cls(f"{folder}/{os.urandom(8).hex()}")
        data = msgspec.msgpack.encode(details)
        if not files.is_local(folder):
            files.write_bytes(staged.url, data)
            return staged
        # Nothing reads it before it is whole, and it need not outlast a power cut.
        with files.explained(staged.url, OutputError):
            path = Path(files.local_path(staged.url))
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(data)
        return staged

    def load(self) -> Details:
        return msgspec.msgpack.decode(files.read_bytes(self.url), type=Details)


@dataclass(frozen=True)
class Totals:
    """One side's sums over some of its batches, or over all."""

    side: Side
    failed: bool
    headline: str | None
    counts: Counts | None
    """None until a batch has been scored."""
    slices: Slices
    details: Sequence[tuple[int, Details | StagedDetails]]
    """Each with the number of its batch."""
    chosen: Mapping[str, int]
    """Which sessions got which rules from `auto`, as `language.tally` gives it."""
    rates: Mapping[str, tuple[Fraction, int]] = field(default_factory=dict)
    """For each metric, the sum of the sessions' rates and how many have one."""
    own_slices: Sums = field(default_factory=dict)

    @property
    def session_means(self) -> dict[str, float]:
        return {SESSION_MEANS[name]: float(total / n) for name, (total, n) in self.rates.items()}


def totals_of(scored: Scored, staging: str | None = None, *, private: bool = False) -> Totals:
    """One batch's sums. Its details go to a file in the folder `staging`, if one is given.

    Only `private` totals, which stay with this program, keep what their problems quote.
    """
    batch, counts = scored.batch, None
    if sessions := scored.tables.get("sessions"):
        counts = {
            name: sum(values) if COUNTS[name] is int else exact_sum(values)
            for name, values in sessions.items()
            if name in COUNTS and None not in values
        }
    rates = {
        name: (exact_sum(known), len(known))
        for name, values in (sessions or {}).items()
        if name in SESSION_MEANS and (known := [rate for rate in values if rate is not None])
    }
    problems = [(session, one.as_plain(whole=private)) for session, one in batch.problems]
    details = Details(batch.sessions, batch.digests, problems, scored.tables)
    kept: list[tuple[int, Details | StagedDetails]] = []
    if batch.sessions or problems:
        kept.append((batch.number, StagedDetails.write(details, staging) if staging else details))
    chosen = language.tally(batch.sessions, batch.rules) if batch.side.is_reference else {}
    side, slices, own = batch.side, scored.slices, scored.own_slices
    return Totals(side, batch.failed, batch.headline, counts, slices, kept, chosen, rates, own)


def add_up(parts: Iterable[Totals]) -> Totals:
    """The sum of one side's totals, in any order and grouping."""
    listed = list(parts)
    counted = [one.counts for one in listed if one.counts is not None]
    chosen = Counter[str]()
    rates: dict[str, tuple[Fraction, int]] = {}
    for one in listed:
        chosen.update(one.chosen)
        for name, (total, sessions) in one.rates.items():
            so_far, before = rates.get(name, (Fraction(), 0))
            rates[name] = so_far + total, before + sessions
    # A count that some session lacks has no sum.
    names = [name for name in COUNTS if all(name in counts for counts in counted)]
    return Totals(
        side=listed[0].side,
        failed=any(one.failed for one in listed),
        headline=next((one.headline for one in listed if one.headline), None),
        counts={name: sum(counts[name] for counts in counted) for name in names}
        if counted
        else None,
        slices=_by_key(one.slices for one in listed),
        details=[details for one in listed for details in one.details],
        chosen=dict(chosen),
        rates=rates,
        own_slices=_by_key(one.own_slices for one in listed),
    )


def _by_key(parts: Iterable[Mapping[Key, Mapping[str, Any]]]) -> dict[Key, dict[str, Any]]:
    sums: dict[Key, Counter[str]] = {}
    for part in parts:
        for key, counts in part.items():
            sums.setdefault(key, Counter()).update(counts)
    return {key: dict(counts) for key, counts in sums.items()}


def add_up_sides(parts: Iterable[Totals]) -> list[Totals]:
    """Each side's sum, of totals that are of one corpus."""
    sides: dict[int, list[Totals]] = {}
    for totals in parts:
        sides.setdefault(totals.side.number, []).append(totals)
    return list(map(add_up, sides.values()))
