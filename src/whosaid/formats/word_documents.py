"""The text of a Word document, for the readers of captions, tables and typed transcripts."""

import io
from collections.abc import Iterator
from typing import Any

from whosaid.files import explained
from whosaid.formats import load, names
from whosaid.formats.document import Document

_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_WRAPPERS = {f"{_W}{tag}" for tag in ("sdt", "sdtContent", "customXml")}
_WIDEST = 63
"""Word's tables have no more columns."""

# A text box is stored twice, the second time for older programs.
_RUNS = ".//w:r[not(ancestor::w:moveFrom or ancestor::*[local-name() = 'Fallback'])]"


def text_of(document: Document) -> str:
    """A paragraph a line with a blank line after it, and a table's row as cells between tabs."""
    import docx

    document.expect_xml()
    with explained(document.name):
        body = docx.Document(io.BytesIO(document.data)).element.body
        document.expect(load.PARAGRAPH, int(body.xpath("count(.//w:p)")))
        return "\n".join(_lines(body))


def _lines(parent: Any) -> Iterator[str]:
    for block in _children(parent, "p", "tbl"):
        if block.tag == f"{_W}tbl":
            yield from _rows(block)
        else:  # With the runs that tracked changes have inserted, which its `text` leaves out.
            yield "".join(run.text for run in block.xpath(_RUNS)).strip()
        yield ""


def _rows(table: Any) -> Iterator[str]:
    """A merged cell's words are given once, but a speaker's name on each row that it spans."""
    above: list[str] = []
    for row in _children(table, "tr"):
        cells = list(_children(row, "tc"))
        if len(cells) == 1:  # A frame around text, and no row of a table.
            yield from "\n".join(_lines(cells[0])).strip().split("\n")
            continue
        texts: list[str] = []
        for cell in cells:
            text = " ".join(" ".join(_lines(cell)).split())
            merged = "".join(above[len(texts) :][:1]) if cell.vMerge == "continue" else ""
            texts.append(merged if merged and names.could_speak(merged) else text)
            texts += [""] * (min(cell.grid_span, _WIDEST) - 1)
        yield "\t".join(above := texts)


def _children(parent: Any, *tags: str) -> Iterator[Any]:
    """Also those inside content controls, other than a cover page or a table of contents."""
    for child in parent:
        if child.tag in _WRAPPERS and child.find(f"{_W}sdtPr/{_W}docPartObj") is None:
            yield from _children(child, *tags)
        elif str(child.tag).removeprefix(_W) in tags:
            yield child
