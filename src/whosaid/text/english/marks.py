"""Marks on a rewritten word, which say what rule must look at its neighbours.

They are whitespace, so no token of the input can hold one.
"""

NUMBER = "\n"
"""A part of a number. The number rules run where there are two; "hundred" alone carries two."""

LETTER = "\r"
"""A single letter, which may be part of a spelled acronym."""

PHRASE = "\f"
"""A word that a rule in `phrases` needs."""

RAW = "\v"
"""A token that only the raw text explains: part of a tag or a note, of "uh huh" or of "$ 5"."""

VERB = "\t"
"""Before an "is" or a "would" that was contracted, and so may be "has" or "had"."""

GENITIVE = "\x1c"
"""Before the ending of a noun with "'s", which may be a verb."""

CURRENCY = "\x1d"
"""Before the name of a currency whose sign stood in front of the number."""

CUT = "\x1e"
"""Before a word that ended in a dash, and so may be the start of the next."""


def removed(marked: str) -> str:
    for mark in (NUMBER, LETTER, PHRASE, RAW, GENITIVE, CURRENCY, VERB):
        if mark in marked:
            marked = marked.replace(mark, "")
    return marked
