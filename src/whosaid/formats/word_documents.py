"""The text of a Word document, for the readers of captions, tables and typed transcripts."""

import io
from collections.abc import Iterator
from typing import Any

from whosaid.files import explained


def text_of(data: bytes, name: str) -> str:
    """A paragraph a line with a blank line after it, and a table's row as cells between tabs."""
    import docx

    with explained(name):
        return "\n".join(_lines(docx.Document(io.BytesIO(data))))


def _lines(document: Any) -> Iterator[str]:
    for block in document.iter_inner_content():
        if hasattr(block, "rows"):
            for row in block.rows:
                yield "\t".join(" ".join(_text(cell).split()) for cell in row.cells)
        else:
            yield _text(block).strip()
        yield ""


def _text(block: Any) -> str:
    """With the runs that tracked changes have inserted, which the library's `text` leaves out."""
    if hasattr(block, "paragraphs"):
        return " ".join(map(_text, block.paragraphs))
    return "".join(run.text for run in block._element.xpath(".//w:r[not(ancestor::w:moveFrom)]"))
