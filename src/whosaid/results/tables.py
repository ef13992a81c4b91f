"""One run's result tables."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Self

from whosaid.model.problems import UsageError, unknown
from whosaid.results.pooling import Mean, means
from whosaid.results.schema import TABLES, Block, Row, arrow_table

if TYPE_CHECKING:
    import pyarrow as pa


@dataclass(frozen=True, repr=False)
class Results:
    """The result tables. Each attribute is a `pyarrow.Table`; `rows` gives plain dicts."""

    _blocks: Mapping[str, Iterable[Block]]

    @classmethod
    def of(cls, blocks: Iterable[Block]) -> Self:
        tables: dict[str, list[Block]] = {table: [] for table in TABLES}
        for block in blocks:
            tables[block.table].append(block)
        return cls(tables)

    def rows(self, table: str) -> list[Row]:
        """A table's rows, each with all of its columns. This needs no pyarrow."""
        return list(self.each_row(table))

    def each_row(self, table: str) -> Iterator[Row]:
        """The same one at a time, for a stored table that would not fit in memory."""
        return (row for block in self.blocks(table) for row in block.rows())

    def table(self, name: str) -> "pa.Table":
        return arrow_table(name, list(self.blocks(name)))

    corpora = property(lambda self: self.table("corpora"))
    sessions = property(lambda self: self.table("sessions"))
    speakers = property(lambda self: self.table("speakers"))
    slices = property(lambda self: self.table("slices"))
    roster = property(lambda self: self.table("roster"))
    terms = property(lambda self: self.table("terms"))
    session_terms = property(lambda self: self.table("session_terms"))
    problems = property(lambda self: self.table("problems"))
    runs = property(lambda self: self.table("runs"))

    @property
    def failed(self) -> bool:
        """Whether any system could not be scored on some corpus."""
        return any(row["status"] != "ok" for row in self.each_row("corpora"))

    @property
    def means(self) -> list[Mean]:
        """Each system's mean across corpora, best first."""
        return means(self.rows("corpora"), self.rows("runs")[0]["protocol"])

    def __add__(self, other: "Results") -> Self:
        """Both sets of results as one, such as those of two corpora."""
        keys = [(row["corpus"], row["system"]) for r in (self, other) for row in r.rows("corpora")]
        if len(set(keys)) < len(keys):
            raise UsageError("both results have the same corpus and system; set `corpus`")
        return self.of(b for r in (self, other) for table in TABLES for b in r.blocks(table))

    def blocks(self, table: str) -> Iterable[Block]:
        if table not in TABLES:
            raise UsageError(unknown("table", table, TABLES))
        return self._blocks[table]
