"""The sums of the user's slicings as rows of `slices`, and what a shared table leaves over."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from msgspec import structs

from whosaid.metrics.slices import ALWAYS, UNKNOWN
from whosaid.model.problems import Problem
from whosaid.results.pooling import rounded, with_rates
from whosaid.results.schema import Row
from whosaid.scoring.aggregating import Details, Totals


def rows(totals: Totals, built_in: Sequence[Row]) -> Iterator[Row]:
    """The rows of `breakdown`'s slicings and then the user's, with no two under one name."""
    slicings: dict[tuple[str, str], dict[str, Row]] = {}
    for (source, slicing, name), counts in sorted(totals.own_slices.items()):
        slicings.setdefault((source, slicing), {})[name] = dict(counts)
    # A field that the user names is the one that `breakdown` cuts by unasked.
    fields = {slicing for source, slicing in slicings if source == "slice_by"} - {*ALWAYS}
    yield from (row for row in built_in if row["slicing"] not in fields)
    taken = {*ALWAYS, *fields, *(row["slicing"] for row in built_in)}
    for (source, slicing), slices in slicings.items():
        if slicing in (taken if source == "metadata" else ALWAYS):
            slicing = f"{slicing} ({source})"
        for name, counts in _adding_up(slices, dict(totals.counts or {})).items():
            about = {"source": source, "slicing": slicing, "slice": name}
            yield about | with_rates(rounded(counts))


def _adding_up(slices: dict[str, Row], corpus: Row) -> dict[str, Row]:
    """Only the corpus's counts, with what had no word to count at under "unknown"."""
    names = [name for name in corpus if all(name in own for own in slices.values())]
    slices = {key: {name: own[name] for name in names} for key, own in slices.items()}
    rest = {name: corpus[name] - sum(own[name] for own in slices.values()) for name in names}
    if any(rest.values()):
        unknown = slices.get(UNKNOWN, {})
        slices[UNKNOWN] = {name: unknown.get(name, 0) + left for name, left in rest.items()}
    return slices


def settle(totals: Sequence[Totals]) -> list[Totals]:
    """Of a table that corpora share, report only the rows that none of them matches.

    A corpus may do without it, but if no row matches anywhere, that is an error.
    """
    settled = list(totals)
    sharing: dict[str, list[int]] = {}
    for at, one in enumerate(totals):
        if one.side.shared_metadata:
            sharing.setdefault(one.side.shared_metadata, []).append(at)
    for group in sharing.values():
        found = {at: _problems(totals[at]) for at in group if not totals[at].failed}
        matched = [own for own in found.values() if all(p.kind != "no_metadata" for p in own)]
        nowhere = set.intersection(*matched) if matched else None
        for at in found:
            settled[at] = _with_only(totals[at], nowhere)
    return settled


def _problems(reference: Totals) -> set[Problem]:
    """Those that belong to no batch."""
    heads = (details.load() for number, details in reference.details if number < 0)
    return {problem for details in heads for _, problem in details.problems}


def _with_only(reference: Totals, unmatched: Collection[Problem] | None) -> Totals:
    def sifted(details: Details) -> Details:
        kept = [
            (
                id,
                p._replace(severity="error")
                if unmatched is None and p.kind == "no_metadata"
                else p,
            )
            for id, p in details.problems
            if p.kind != "unmatched_row" or p in (unmatched or ())
        ]
        return structs.replace(details, problems=kept)

    details = [(n, sifted(one.load()) if n < 0 else one) for n, one in reference.details]
    return replace(reference, details=details, failed=unmatched is None)
