"""What each thing in a file costs to read, towards `limits.FILE_LOAD`.

A file's size says little of that: an empty line or a `{}` takes fifty times its bytes. A cost is
the memory that the thing takes or, if it is slow to read, 30 bytes for each microsecond.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple


class Item(NamedTuple):
    name: str
    cost: int


BYTE = Item("bytes", 2)
"""Once as it was read, and once in the strings that are made of it."""
CHARACTER_BYTE = Item("bytes of decoded text", 1)
SESSION = Item("sessions", 2_100)

LINE_END = Item("lines", 8)
"""Counted before the format is known, since telling it takes time too."""
LINE = Item("lines", 400)
"""With the segment that it may become."""
CUE_LINE = Item("lines of captions", 300)
TYPED_LINE = Item("lines or turns of text", 1_500)
TYPED_CHARACTER = Item("characters of text", 60)
CHOICE = Item("alternatives and optional words", 500)

OBJECT = Item("JSON objects", 400)
LIST = Item("JSON lists", 100)
VALUE = Item("JSON values", 60)
WORD = Item("words in single texts", 400)
ROW = Item("rows", 300)
CELL = Item("cells", 60)
PARAGRAPH = Item("paragraphs", 3_000)
ELEMENT = Item("XML elements", 500)

_STRETCH = 2**20


def of_json(content: bytes | str) -> Iterator[tuple[Item, int]]:
    """What JSON holds at most, by its marks alone.

    >>> [count for _, count in of_json(b'[{"a": 1}, {"a": 2}]')]
    [2, 1, 1, 0]
    """
    marks: Any = '{[," ' if isinstance(content, str) else b'{[," '
    brace, bracket, comma, quote, space = marks
    for item, mark in ((OBJECT, brace), (LIST, bracket), (VALUE, comma)):
        yield item, content.count(mark)
    # A long stretch without a quote is inside one text, which a reader may split into its words.
    stretches = [(at, at + _STRETCH) for at in range(0, len(content) - _STRETCH, _STRETCH)]
    inside = [span for span in stretches if content.find(quote, *span) < 0]
    yield WORD, sum(max(content.count(space, *s) - content.count(comma, *s), 0) for s in inside)
