"""The text of a Word document, for the readers of captions, tables and typed transcripts."""

import io
from collections.abc import Iterator
from typing import Any

from whosaid.files import explained
from whosaid.formats import load
from whosaid.formats.document import Document


def text_of(document: Document) -> str:
    """A paragraph a line with a blank line after it, and a table's row as cells between tabs."""
    import docx

    document.expect_xml()
    with explained(document.name):
        parsed = docx.Document(io.BytesIO(document.data))
        body = parsed.element.body
        document.expect(load.PARAGRAPH, int(body.xpath("count(.//w:p)")))
        # A merged cell is given once for each column that it spans.
        document.expect(load.PARAGRAPH, int(body.xpath("sum(.//w:gridSpan/@w:val)")), more=True)
        return "\n".join(_lines(parsed))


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
