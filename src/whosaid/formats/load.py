"""What each thing in a file costs to read, towards `limits.FILE_LOAD`.

A file's size says little of that: an empty line or a `{}` takes fifty times its bytes. A cost is
the memory that the thing takes or, if it is slow to read, 30 bytes for each microsecond.
"""

from typing import NamedTuple


class Item(NamedTuple):
    name: str
    cost: int


BYTE = Item("bytes", 2)
"""Once as it was read, and once in the strings that are made of it."""
CHARACTER_BYTE = Item("bytes of decoded text", 1)
SESSION = Item("sessions", 2_100)

LINE = Item("lines", 400)
"""With the segment that it may become."""
CUE_LINE = Item("lines of captions", 300)
TYPED_LINE = Item("lines or turns of text", 1_500)
TYPED_CHARACTER = Item("characters of text", 60)
CHOICE = Item("alternatives and optional words", 500)

OBJECT = Item("JSON objects", 400)
LIST = Item("JSON lists", 100)
VALUE = Item("JSON values", 60)
JSON_MARKS = (OBJECT, "{"), (LIST, "["), (VALUE, ",")
"""What counts each of them, before the JSON is parsed."""

ROW = Item("rows", 300)
CELL = Item("cells", 60)
PARAGRAPH = Item("paragraphs", 3_000)
ELEMENT = Item("XML elements", 500)
