"""The columns chosen so far for one table, and how to ask the user about the rest."""

from collections.abc import Sequence

from whosaid.formats import choices
from whosaid.formats.document import Document
from whosaid.formats.rows import LABELS, plain
from whosaid.formats.table.column import Column
from whosaid.model.problems import InputError, not_in_file, quoted, some

Chosen = dict[str, Column]


class Selection:
    def __init__(self, document: Document, columns: Sequence[Column]) -> None:
        self.document, self.columns = document, columns
        self.open = {*choices.FIELDS, *LABELS.values()} - document.columns.keys()
        """The fields on which the user has not spoken."""
        self.chosen: Chosen = {
            field: self._called(name)
            for field, name in document.columns.items()
            if name and field in choices.FIELDS
        }

    def free(self, *, nested: bool = False) -> list[Column]:
        taken = self.chosen.values()
        return [c for c in self.columns if c not in taken and (nested or not c.is_nested)]

    def named(self, field: str) -> list[Column]:
        """The free columns whose names suggest a field, the surest first."""
        found = [c for c in self.columns if c.meaning.field == field]
        found = [c for c in found if c not in self.chosen.values()]
        return sorted(found, key=lambda column: column.meaning.rank)

    def for_side(self, columns: list[Column]) -> list[Column]:
        """Of `text` and `pred_text`, a reference reads the first and a hypothesis the second."""
        side = "reference" if self.document.is_reference else "hypothesis"
        own = [c for c in columns if c.meaning.side == side]
        return own or [c for c in columns if c.meaning.side is None] or columns

    def take(self, field: str, best_first: Sequence[Column]) -> None:
        if best_first and field in self.open:
            self.chosen[field] = best_first[0]

    def cells(self, field: str) -> list[str]:
        """Each row's session or speaker; the same for all if there is no such column."""
        column = self.chosen.get(field)
        return column.filled_down if column else [""] * len(self.columns[0].values)

    def doubt(self, field: str, columns: Sequence[Column], *, optional: bool = False) -> InputError:
        which = f"any of {listed(columns)}" if columns[1:] else f"the column {listed(columns)}"
        cause = f"{which} may hold the {'words' if field == 'text' else field}"
        return self.document.error(f"{cause}; {self.advice(field, columns, optional=optional)}")

    def advice(self, field: str, columns: Sequence[Column], *, optional: bool) -> str:
        name = columns[0].name[:30] if len(columns) == 1 else "NAME"
        if len({plain(column.name) for column in columns}) < len(columns):
            name = "NUMBER"
        none = f', or to "{field}=" if there is none' if optional else ""
        return f"set {self.document.option} to {quoted(f'{field}={name}', 50)}{none}"

    def _called(self, name: str) -> Column:
        for fold in (str, plain):
            if len(found := [c for c in self.columns if fold(c.name) == fold(name)]) == 1:
                return found[0]
        if name.isdecimal() and 0 < int(name[:9]) <= len(self.columns):
            return self.columns[int(name[:9]) - 1]
        cause = not_in_file("column", name, [column.name for column in self.columns])
        raise self.document.error(f"in {self.document.option}: {cause}")


def listed(columns: Sequence[Column]) -> str:
    return some((quoted(column.name) for column in columns), 8)
