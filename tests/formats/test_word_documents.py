"""Each word of a Word document is read once, wherever it stands."""

import io

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from formats.samples import said

TURNS = [("Ana", "hi there"), ("Bo", "yes we did")]
MC = 'xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006"'
WIDE, TALL, UNDER = '<w:gridSpan w:val="2"/>', '<w:vMerge w:val="restart"/>', "<w:vMerge/>"


def paragraph(text):
    return f"<w:p><w:r><w:t>{text}</w:t></w:r></w:p>"


def cell(text, merged=""):
    return f"<w:tc><w:tcPr>{merged}</w:tcPr>{paragraph(text)}</w:tc>"


def table(*rows):
    return f"<w:tbl>{''.join(f'<w:tr>{row}</w:tr>' for row in rows)}</w:tbl>"


def said_in(body):
    document = docx.Document()
    document.element.body[:0] = parse_xml(f"<w:body {nsdecls('w')} {MC}>{body}</w:body>")[:]
    document.save(saved := io.BytesIO())
    return said(saved.getvalue(), "call.docx")


ANA, BO = (paragraph(f"{name}: {text}") for name, text in TURNS)
BODIES = {
    "content control": f"{ANA}<w:sdt><w:sdtContent>{BO}</w:sdtContent></w:sdt>",
    "table of contents": f"{ANA}{BO}<w:sdt><w:sdtPr><w:docPartObj/></w:sdtPr>"
    f"<w:sdtContent>{paragraph('Contents')}</w:sdtContent></w:sdt>",
    "frame": table(f"<w:tc>{ANA}{BO}</w:tc>"),
    "nested table": ANA + table(f"<w:tc>{table(cell('Bo: yes we did'))}<w:p/></w:tc>"),
    "text box": f"{ANA}<w:p><w:r><mc:AlternateContent><mc:Choice>{BO}</mc:Choice>"
    f"<mc:Fallback>{BO}</mc:Fallback></mc:AlternateContent></w:r></w:p>",
    "wide cells": table(*(cell(f"{name}:") + cell(text, WIDE) for name, text in TURNS)),
}


@pytest.mark.parametrize("body", BODIES.values(), ids=BODIES)
def test_a_turn_is_read_once(body):
    assert said_in(body) == TURNS


def test_a_tall_cell_repeats_a_name_and_no_words():
    rows = (
        cell("Speaker") + cell("Text"),
        cell("Ana", TALL) + cell("hi"),
        cell("", UNDER) + cell("there"),
        cell("Bo") + cell("yes we did", TALL),
        cell("Bo") + cell("", UNDER),
    )
    assert said_in(table(*rows)) == [("Ana", "hi"), ("Ana", "there"), TURNS[1], ("Bo", "")]
