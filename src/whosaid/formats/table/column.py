"""One column of a table, and what its cells look like."""

import re
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, groupby, islice
from typing import Any, NamedTuple

from whosaid import files
from whosaid.formats import headers, load, names
from whosaid.formats.document import Document
from whosaid.formats.rows import plain
from whosaid.formats.words import UNSPACED
from whosaid.model import limits

SAMPLE = 300
"""The number of different cells by which a column is judged."""

_COUNTERS = ("", "unnamed0", "id", "index", "idx", "n", "no", "nr", "row", "line", "turn")
_NUMBER = re.compile(r"[-+\d.,:/ %TZe]*\d[-+\d.,:/ %TZ]*(?: ?[ap]m)?|nan|true|false", re.I)
_ID = re.compile(r"(?=.*\d)[\w./\\:#@+-]{1,200}")
_SPEECH = re.compile(rf"\w\S* +[a-zà-ÿа-я]|(?:[^\W\d]\S* +){{4}}|(?:{UNSPACED.pattern}){{5}}")


@dataclass(eq=False)
class Column:
    name: str
    values: list[Any]

    @cached_property
    def meaning(self) -> headers.Meaning:
        return headers.meaning(self.name)

    @cached_property
    def is_nested(self) -> bool:
        """Whether cells are lists or objects. A list of words is a text."""
        if not {list, dict, tuple, bytes} & set(map(type, self.values)):
            return False
        cells = (value for value in self.values if value)
        return not all(isinstance(c, list) and isinstance(c[0], str) for c in islice(cells, SAMPLE))

    @cached_property
    def cells(self) -> list[str]:
        """The values as text, with "" for a blank."""
        if set(map(type, self.values)) == {str}:
            return list(map(str.strip, self.values))
        return list(map(_as_text, self.values))

    def repeats(self, row: int) -> bool:
        """Whether a row has the cell of the one above. Only those two are turned into text."""
        return _as_text(self.values[row]) == _as_text(self.values[row - 1])

    @cached_property
    def distinct(self) -> list[str]:
        return list(filter(None, dict.fromkeys(self.cells)))

    @cached_property
    def sample(self) -> list[str]:
        """The first distinct cells. The top rows mostly have enough, which spares the others."""
        top = list(filter(None, dict.fromkeys(map(_as_text, self.values[: 4 * SAMPLE]))))
        return (top if top[SAMPLE:] else self.distinct)[:SAMPLE]

    @cached_property
    def filled_down(self) -> list[str]:
        if all(self.cells):
            return self.cells
        filled: Iterator[str] = accumulate(self.cells, lambda above, cell: cell or above)
        return list(filled)

    @property
    def is_unique(self) -> bool:
        return len(self.distinct) == len(self.values)

    @property
    def is_number(self) -> bool:
        """Numbers, times, dates or flags."""
        return self._all(_NUMBER.fullmatch)

    @property
    def is_whole(self) -> bool:
        return self._all(str.isdecimal)

    @property
    def counts_rows(self) -> bool:
        first = int(self.cells[0]) if self.is_whole and self.cells[0] in ("0", "1") else None
        return first is not None and all(c == str(n) for n, c in enumerate(self.cells, first))

    @property
    def is_named_as_counter(self) -> bool:
        return plain(self.name) in _COUNTERS

    @property
    def holds_flags(self) -> bool:
        return self._all(lambda cell: cell.lower() in ("true", "false"))

    @property
    def holds_ids(self) -> bool:
        """Cells such as "c1" and "ES2004a"."""
        return self.holds_files or (self._all(_ID.fullmatch) and not self.is_number)

    @property
    def holds_files(self) -> bool:
        return self._all(files.is_media)

    @property
    def holds_labels(self) -> bool:
        """Cells such as "SPEAKER_00"."""
        return self._all(names.NUMBERED.fullmatch)

    @cached_property
    def is_prose(self) -> bool:
        sample = self.sample
        if sum(_SPEECH.search(cell[:200]) is not None for cell in sample) <= 0.3 * len(sample):
            return False
        filled = len(self.cells) - self.cells.count("")
        varied = len(self.distinct) >= min(0.3 * filled, 50) and len(sample) >= min(filled, 2)
        return varied and not self.holds_files

    @property
    def is_in_blocks(self) -> bool:
        """Whether each value fills one run of rows."""
        return sum(1 for _ in groupby(self.filled_down)) == len(self.distinct)

    def follows(self, keys: Sequence[Hashable]) -> bool:
        """Whether rows with the same key have the same cell."""
        pairs = {(key, cell) for key, cell in zip(keys, self.cells, strict=True) if cell}
        return len(pairs) == len({key for key, _ in pairs})

    def likeness(self, other: "Column") -> float:
        """How much of two texts is the same, from 0 to 1, in the rows that have both."""
        both = (pair for pair in zip(self.cells, other.cells, strict=True) if all(pair))
        return likeness(islice(both, SAMPLE))

    def _all(self, test: Callable[[str], object]) -> bool:
        return bool(self.sample) and all(map(test, self.sample))


def _as_text(value: Any) -> str:
    if type(value) is list:
        return " ".join(map(str, value))
    return "" if value is None else str(value).strip()


class Table(NamedTuple):
    columns: list[Column]
    line_of: Callable[[int], int | None] = lambda _: None
    typed: bool = False
    """Whether people may have filled it in, as they do a spreadsheet."""


def expect_table(document: Document, rows: int, columns: int) -> None:
    if columns > limits.COLUMNS:
        raise document.error(f"has over {limits.COLUMNS:,} columns, which is the limit")
    document.expect(load.CELL, max(rows * columns, document.load[load.CELL]))


def likeness(pairs: Iterable[tuple[str, str]]) -> float:
    """The share of words that pairs of texts have in common, whatever their case and marks."""
    from rapidfuzz.distance import Indel

    same = total = 0
    for pair in pairs:
        ours, theirs = map(words_of, pair)
        same += Indel.similarity(ours, theirs)
        total += len(ours) + len(theirs)
    return same / (total or 1)


def words_of(cell: str) -> list[str]:
    """The first of them, without case and marks."""
    return [*filter(None, map(plain, UNSPACED.sub(r" \g<0> ", cell[:2000]).split()))]
