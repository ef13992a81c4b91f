"""A system's tags, as they stand beside its score."""

from collections.abc import Callable, Sequence
from functools import partial

from whosaid.report.table import Table
from whosaid.results import tags
from whosaid.results.schema import Row

LONGEST = 40
"""Characters of a tag that a table shows."""


def tag_columns(
    scores: Sequence[Row], taken: Sequence[str] = ()
) -> dict[str, Callable[[Row], str]]:
    """For each tag that some row of `corpora` has: a title not yet taken, and a row's cell."""
    names = dict.fromkeys(name for score in scores for name in tags.of(score))
    return {_title(name, taken): partial(_cell, name) for name in names}


def with_tags(table: Table, tagged: Sequence[tags.Tags]) -> Table:
    """A ranking with each row's tags, before its last column, which has the cautions."""
    names = list(dict.fromkeys(name for own in tagged for name in own))
    header = [*table.header[:-1], *(_title(name, table.header) for name in names), table.header[-1]]
    rows = [
        [*row[:-1], *(written(own.get(name)) for name in names), row[-1]]
        for row, own in zip(table.rows, tagged, strict=True)
    ]
    return table._replace(header=header, rows=rows, keys=2) if names else table


def listed(own: tags.Tags) -> str:
    """
    >>> listed({"model": "v2", "price": 0.4, "streaming": True})
    'model=v2, price=0.4, streaming=true'
    """
    return ", ".join(f"{name}={written(value)}" for name, value in own.items())


def written(value: object) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    return "-" if value is None else shortened(str(value))


def shortened(text: str) -> str:
    return text if len(text) <= LONGEST else f"{text[: LONGEST - 3]}..."


def _title(name: str, taken: Sequence[str]) -> str:
    return shortened(f"{name} (tag)" if name in taken else name)


def _cell(name: str, score: Row) -> str:
    return written(tags.of(score).get(name))
