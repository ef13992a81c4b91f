"""One run's results in memory."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from whosaid.model.problems import UsageError, unknown
from whosaid.results.pooling import Mean, means
from whosaid.results.schema import TABLES, Row, Rows, arrow_schema

if TYPE_CHECKING:
    import pyarrow as pa


@dataclass(frozen=True, repr=False)
class Results:
    """The result tables. Each attribute is a `pyarrow.Table`; `rows` gives plain dicts."""

    _rows: Rows
    _stamp: Row = field(default_factory=dict)
    """The columns that are the same in every row."""

    def rows(self, table: str) -> list[Row]:
        """A table's rows, each with all of its columns. This needs no pyarrow."""
        blank = dict.fromkeys(_columns(table)) | self._stamp
        return [blank | row for row in self._rows.get(table, ())]

    def table(self, name: str) -> "pa.Table":
        import pyarrow as pa

        rows, stamp = self._rows.get(name, []), self._stamp
        columns = {
            column: [stamp[column]] * len(rows)
            if column in stamp
            else [row.get(column) for row in rows]
            for column in _columns(name)
        }
        return pa.table(columns, schema=arrow_schema(name))

    corpora = property(lambda self: self.table("corpora"))
    sessions = property(lambda self: self.table("sessions"))
    speakers = property(lambda self: self.table("speakers"))
    slices = property(lambda self: self.table("slices"))
    roster = property(lambda self: self.table("roster"))
    problems = property(lambda self: self.table("problems"))
    runs = property(lambda self: self.table("runs"))

    @property
    def failed(self) -> bool:
        """Whether any system could not be scored on some corpus."""
        return any(row["status"] != "ok" for row in self._rows["corpora"])

    @property
    def means(self) -> list[Mean]:
        """Each system's mean across corpora, best first."""
        return means(self.rows("corpora"), self.rows("runs")[0]["protocol"])

    def __add__(self, other: "Results") -> "Results":
        """Both sets of results as one, such as those of two corpora."""
        ours, theirs = (results.rows("corpora") for results in (self, other))
        if len({row["signature"] for row in ours + theirs}) > 1:
            raise UsageError("results made under different settings cannot be put together")
        keys = [(row["corpus"], row["system"]) for row in ours + theirs]
        if len(set(keys)) < len(keys):
            raise UsageError("both results have the same corpus and system; set `corpus`")
        return Results({table: self.rows(table) + other.rows(table) for table in TABLES})

    def __repr__(self) -> str:
        from whosaid.report.ranking import rankings

        return "\n\n".join(table.as_text() for table in rankings(self))

    def _repr_html_(self) -> str:
        from whosaid.report.ranking import rankings

        return "\n".join(table.as_html() for table in rankings(self))


def _columns(table: str) -> dict[str, type]:
    if table not in TABLES:
        raise UsageError(unknown("table", table, TABLES))
    return TABLES[table]
