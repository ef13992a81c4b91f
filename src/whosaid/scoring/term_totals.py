"""The table `terms`: one system's sums of `session_terms`, by term and by category."""

from collections import Counter
from collections.abc import Iterator

from whosaid.model.terms import TERM_COUNTS
from whosaid.results.pooling import with_rate_columns
from whosaid.results.schema import Block, Columns, Row

Key = tuple[str, str | None]
"""A category, and a term or None for all of it."""


class TermTotals:
    def __init__(self) -> None:
        self._sums = {name: Counter[Key]() for name in TERM_COUNTS}

    def add(self, rows: Columns) -> None:
        """Take in some rows of `session_terms`."""
        keys = list(zip(rows["category"], rows["term"], strict=True))
        for name, sums in self._sums.items():
            for key, number in zip(keys, rows[name], strict=True):
                if number:
                    sums[key] += number

    def blocks(self, shared: Row, *, has_speakers: bool) -> Iterator[Block]:
        """Each category's row, followed by those of its terms."""
        whole = {name: sums.copy() for name, sums in self._sums.items()}
        for name, sums in self._sums.items():
            for (category, term), number in sums.items():
                whole[name][category, None] += number * (term is not None)
        keys = sorted(set[Key]().union(*whole.values()), key=lambda key: (key[0], key[1] or ""))
        columns: Columns = {name: [sums[key] for key in keys] for name, sums in whole.items()}
        if not has_speakers:
            del columns["terms_wrong_speaker"]
        if keys:
            named: Columns = {
                "category": [key[0] for key in keys],
                "term": [key[1] for key in keys],
            }
            yield Block("terms", shared, named | with_rate_columns(columns))
