"""A small table of text, shown on a terminal, in a notebook or as Markdown.

It pads its own columns: importing rich's tables or tabulate would add 50 ms to every command.
"""

import re
import textwrap
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from rich.cells import cell_len

from whosaid.report.escapes import printable

WIDTH = 100
"""The columns of a terminal that a ranking may fill."""

SHORTEST_NAME = 12

_NUMBER = re.compile(r"([-+<]?[\d.,]+( ?(%|s))?( to [-+]?[\d.,]+%?)?|-)?")
# What Markdown or a chat would take for markup, a link, a mention, an emoji or a formula.
_MARKUP = re.compile(r"[\\`*_~\[\]<>&|#@$]|:[^\s\d]|:\S+:|\w\.[^\W\d]")
_LIST_MARK = re.compile(r"^([-+]+|\d+[.)])(?= |$)")


def percent(rate: float | None) -> str:
    return "-" if rate is None else f"{100 * rate:.2f}%"


class Table(NamedTuple):
    """Every cell is plain text, and stays so in each form."""

    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    notes: Sequence[str] = ()
    keys: int = 0
    """If set, text wider than `WIDTH` is folded, and so many columns are repeated in each block."""
    names: Collection[str] = ()
    """Cells that a table above has in full. In text, their middles may go to make it fit."""

    @property
    def width(self) -> int:
        """Of its rows as text, before any folding."""
        return sum(self._widths())

    def as_text(self) -> str:
        """
        >>> print(Table("Scores", ["system", "cpWER"], [["a", "5.00%"], ["b", "12.50%"]]).as_text())
        Scores
          system   cpWER
          a        5.00%
          b       12.50%
        """
        if self.names and self.width > WIDTH:
            return self._abridged().as_text()
        widths, right = self._widths(), self.numeric()
        blocks = [
            "\n".join(
                "".join(_pad(printable(row[at]), widths[at], right[at]) for at in columns).rstrip()
                for row in (self.header, *self.rows)
            )
            for columns in self._folds(widths)
        ]
        notes = [f"  {printable(note)}" for note in self.notes]
        if self.keys:
            notes = [line for note in notes for line in _wrapped(note)]
        return "\n".join(filter(None, [printable(self.title), "\n\n".join(blocks), *notes]))

    def _abridged(self) -> "Table":
        """With the longest names that fit, or else the shortest that are still unlike."""
        table = self._replace(names=())
        for size in range(min(WIDTH, max(map(len, self.names))) - 1, SHORTEST_NAME - 1, -1):
            short = {name: _elided(name, size) for name in self.names}
            if table.width <= WIDTH or len({*short.values()}) < len(short):
                break
            header, *rows = ([short.get(c, c) for c in row] for row in (self.header, *self.rows))
            table = table._replace(header=header, rows=rows)
        return table

    def _widths(self) -> list[int]:
        columns = zip(self.header, *self.rows, strict=True)
        return [2 + max(cell_len(printable(cell)) for cell in column) for column in columns]

    def _folds(self, widths: Sequence[int]) -> Iterator[list[int]]:
        """The columns of each block."""
        keys = block = list(range(len(widths))[: self.keys])
        for at in range(self.keys, len(widths)):
            if 0 < self.keys < len(block) and sum(widths[one] for one in (*block, at)) > WIDTH:
                yield block
                block = keys
            block = [*block, at]
        yield block

    def as_html(self) -> str:
        from html import escape  # Here, since `whosaid score` never needs it.

        sides = ["right" if numeric else "left" for numeric in self.numeric()]

        def line(tag: str, row: Sequence[str]) -> str:
            cells = (
                f'<{tag} style="text-align:{side}">{escape(cell)}</{tag}>'
                for cell, side in zip(row, sides, strict=True)
            )
            return f"<tr>{''.join(cells)}</tr>"

        body = "".join(line("td", row) for row in self.rows)
        return (
            f"<table><caption>{escape(self.title)}</caption>"
            f"<thead>{line('th', self.header)}</thead><tbody>{body}</tbody></table>"
        ) + "".join(f"<p>{escape(note)}</p>" for note in self.notes)

    def as_markdown(self) -> str:
        """
        >>> print(Table("Scores", ["system", "cpWER"], [["*a*", "5.00%"]]).as_markdown())
        **Scores**
        <BLANKLINE>
        | system | cpWER |
        | :-- | --: |
        | `*a*` | 5.00% |
        """
        rule = ["--:" if numeric else ":--" for numeric in self.numeric()]
        header, *rows = (list(map(_markdown_cell, row)) for row in (self.header, *self.rows))
        grid = [f"| {' | '.join(row)} |" for row in (header, rule, *rows)] if rows else []
        notes = ["- " + _LIST_MARK.sub(r"`\1`", _markdown_text(note)) for note in self.notes]
        blocks = [f"**{_markdown_text(self.title)}**", "\n".join(grid), "\n".join(notes)]
        return "\n\n".join(filter(None, blocks))

    def numeric(self) -> list[bool]:
        """For each column, whether it holds figures, which line up on the right."""
        columns = range(len(self.header))
        return [all(_NUMBER.fullmatch(row[at]) for row in self.rows) for at in columns]


def as_markdown(tables: Iterable[Table]) -> str:
    return "\n\n".join(table.as_markdown() for table in tables)


def _markdown_cell(cell: str) -> str:
    # A p of <0.001 is no tag.
    return cell if _NUMBER.fullmatch(cell) else _markdown_text(cell).replace("|", r"\|")


def _markdown_text(text: str) -> str:
    """Text for Markdown. Code spans, unlike backslashes, also work in chats and stop links."""

    def quote(word: str) -> str:
        # Slack and Discord act on <!channel> and @everyone even in code, so those are broken up.
        word = re.sub(r"[<@]", "\\g<0>\u200b", word)
        fence = "`" * (1 + max(map(len, re.findall("`+", word)), default=0))
        return f"{fence} {word} {fence}" if "`" in word else f"`{word}`"

    words = printable(text).split()
    return " ".join(quote(word) if _MARKUP.search(word) else word for word in words)


def _elided(name: str, size: int) -> str:
    """The end stays, since that is where versions differ."""
    return name if len(name) <= size else f"{name[: size - 5]}..{name[-3:]}"


def _pad(cell: str, width: int, right: bool) -> str:
    space = " " * (width - 2 - cell_len(cell))
    return f"  {space}{cell}" if right else f"  {cell}{space}"


def _wrapped(note: str) -> list[str]:
    if len(note.split()) < 3:  # A signature stays on its line, to be found and copied.
        return [note]
    return textwrap.wrap(
        note, WIDTH, subsequent_indent="    ", break_long_words=False, break_on_hyphens=False
    )
