"""The user's own slicings as tables: a row for each slice, and a column for each system."""

import re
from collections.abc import Iterable, Iterator, Sequence
from operator import itemgetter
from typing import TYPE_CHECKING, NamedTuple

from whosaid.metrics import METRICS, RATES
from whosaid.metrics.slices import UNKNOWN, UNPAIRED
from whosaid.model.problems import some
from whosaid.report.figures import count, figure, title
from whosaid.report.table import Table
from whosaid.report.tags import shortened
from whosaid.results.pooling import official
from whosaid.results.schema import Row

if TYPE_CHECKING:  # The score of one system starts sooner without them.
    from whosaid.results.comparison import Comparison
    from whosaid.results.history import History
    from whosaid.results.slice_changes import SliceBlame

MOST_LINES = 30
"""Of a corpus's table in a terminal, shared among its slicings."""

MOST_SYSTEMS = 8

_KEY = itemgetter("run_id", "corpus", "system")
_NUMBER = re.compile(r"(under )?(-?\d+(?:\.\d+)?(?:e-\d+)?)(?: to under .*| and over)?")


class _Slicing(NamedTuple):
    name: str
    metric: str
    slices: dict[str, dict[str, Row]]
    """By slice, then by system."""
    unofficial: bool
    """Whether the protocol's figure is the mean over sessions, where a slice pools them."""


def slice_tables(
    scores: Iterable[Row], slices: Iterable[Row], metric: str | None = None
) -> list[Table]:
    """A short table for each corpus, from rows of `corpora` and of `slices`."""
    return [
        _table(corpus, systems, [one for one in slicings if one.metric == by], len(slicings))
        for corpus, systems, slicings in _corpora(scores, slices, metric)
        for by in dict.fromkeys(one.metric for one in slicings)
    ]


def _table(corpus: str, systems: list[str], slicings: list[_Slicing], sharing: int) -> Table:
    """Of slicings with one metric. `sharing` is how many the corpus has in all."""
    each, metric = min(max(MOST_LINES // sharing, 5), 12), slicings[0].metric
    lines: list[list[str]] = []
    more, hidden = [], []
    for slicing in slicings:
        if len(lines) >= MOST_LINES:
            hidden.append(shortened(slicing.name))
            continue
        found = _lines(slicing, systems[:MOST_SYSTEMS], each)
        lines += [[shortened(slicing.name), *line] for line in found]
        if left := len(slicing.slices) - len(found):
            more.append(f"{left:,} smaller by {shortened(slicing.name)}")
    more += [f"those by {some(hidden)}"] * bool(hidden)
    more += [count(len(systems) - MOST_SYSTEMS, "more system")] * (len(systems) > MOST_SYSTEMS)
    notes = [f"not shown: {'; '.join(more)}. The stored slices and JSON have all"]
    header = ["by", "slice", _size_title(metric), *systems[:MOST_SYSTEMS]]
    return Table(f"{corpus}: {_title(slicings[0])} by slice", header, lines, notes * bool(more), 3)


def _title(slicing: _Slicing) -> str:
    return "pooled " * slicing.unofficial + title(slicing.metric)


def page_tables(scores: Iterable[Row], slices: Iterable[Row], most: int = 50) -> list[Table]:
    """A table for each slicing, with all systems."""
    return [
        Table(
            f"{_title(one)} by {one.name}"
            + f": the {most} largest of {len(one.slices):,}" * (len(one.slices) > most),
            [one.name, _size_title(one.metric), *systems],
            _lines(one, systems, most),
        )
        for _, systems, slicings in _corpora(scores, slices, None)
        for one in slicings
    ]


def compared_tables(history: "History", comparison: "Comparison") -> list[Table]:
    """The same for what `compare` has ranked. Stored slices cannot leave out sessions."""
    stored = [row for id in comparison.runs for row in history.table("slices", id).to_pylist()]
    tables: list[Table] = []
    for ranking in {one.corpus: one for one in reversed(comparison.rankings)}.values():
        if (corpus := ranking.corpus) is None or ranking.left_out:
            continue
        names = {(one.run_id, corpus, one.system): one.name for one in ranking.systems}
        scores = [history.runs[id][corpus, system] for id, _, system in names]
        scores, slices = (
            [row | {"system": names[key]} for row in rows if (key := _KEY(row)) in names]
            for rows in (scores, stored)
        )
        tables[:0] = slice_tables(scores, slices, ranking.metric)
    return tables


def rose_most(slices: Sequence["SliceBlame"], metric: str) -> str:
    """A sentence for `check`, or nothing."""
    places = " and ".join(
        f"{one.slicing} is {one.slice} "
        f"({figure(metric, one.before)} to {figure(metric, one.after)})"
        for one in slices
    )
    return places and f"It rose most where {places}. "


def with_slices(scores: Iterable[Row], slices: Iterable[Row]) -> list[Row]:
    """Rows of `corpora` for JSON. One that has the user's slices lists them, with their figures."""
    own: dict[tuple[str, str], list[Row]] = {}
    for row in slices:
        if row["source"]:
            names = list(row)[list(row).index("slicing") :]
            figures = {name: row[name] for name in names if row[name] is not None}
            own.setdefault((row["corpus"], row["system"]), []).append(figures)
    keyed = (((row["corpus"], row["system"]), row) for row in scores)
    return [row | {"slices": own[key]} if key in own else row for key, row in keyed]


def _corpora(
    scores: Iterable[Row], slices: Iterable[Row], metric: str | None
) -> Iterator[tuple[str, list[str], list[_Slicing]]]:
    """Each corpus that has slicings, with its systems from the best on."""
    scored = {(row["corpus"], row["system"]): row for row in scores if row["status"] == "ok"}
    corpora: dict[str, dict[str, dict[str, dict[str, Row]]]] = {}
    for row in slices:
        if row["source"] and (row["corpus"], row["system"]) in scored:
            slicing = corpora.setdefault(row["corpus"], {}).setdefault(row["slicing"], {})
            slicing.setdefault(row["slice"], {})[row["system"]] = row
    for corpus, slicings in corpora.items():
        rows = [row for key, row in scored.items() if key[0] == corpus]
        headline = metric or min((row["headline"] for row in rows), key=list(METRICS).index)
        rows.sort(key=lambda row: (row[headline] is None, row[headline]))
        found = []
        for name, own in slicings.items():
            # A slicing of speakers or of segments may lack the headline.
            cells = [cell for by_system in own.values() for cell in by_system.values()]
            has = (m for m in (headline, *METRICS) if any(c.get(m) is not None for c in cells))
            if by := next(has, None):
                found.append(_Slicing(name, by, own, official(by, rows[0]["protocol"]) != by))
        yield corpus, [row["system"] for row in rows], found


def _lines(slicing: _Slicing, systems: Sequence[str], most: int) -> list[list[str]]:
    """The largest slices, in their natural order."""
    size = "der_total" if _size_title(slicing.metric) == "seconds" else "ref_words"
    sizes = {
        name: max(row[size] or 0 for row in rows.values()) for name, rows in slicing.slices.items()
    }
    largest = sorted(sizes, key=lambda name: (name != UNPAIRED, -sizes[name]))[:most]
    return [
        [
            shortened(name),
            f"{sizes[name]:,.0f}",
            *(_rate(slicing.slices[name].get(system), slicing.metric) for system in systems),
        ]
        for name in sorted(largest, key=_natural)
    ]


def _size_title(metric: str) -> str:
    return "seconds" if metric in METRICS and not METRICS[metric].words else "words"


def _rate(row: Row | None, metric: str) -> str:
    """Errors without a word to divide them by, as of unpaired labels, are given as a number."""
    if row is None:
        return "-"
    errors = row[RATES[metric][0]]
    return f"+{errors:,.0f}" if row[metric] is None and errors else figure(metric, row[metric])


def _natural(name: str) -> tuple[int, float, bool, str]:
    """
    >>> sorted(["unknown", "20 and over", "5 to under 20", "under 5"], key=_natural)
    ['under 5', '5 to under 20', '20 and over', 'unknown']
    """
    if number := _NUMBER.fullmatch(name):
        return 0, float(number[2]), not number[1], name
    return 1 + (name == UNKNOWN) + 2 * (name == UNPAIRED), 0, False, name.casefold()
