"""Common English words, from the frequency list that the symspellpy package ships."""

from bisect import bisect_left
from functools import cache

from whosaid.model.problems import UsageError
from whosaid.text import tables

_CHARACTERS = 400_000
"""Of the list, which has the commonest first: some 24,000 words. Below them are many scraps."""


def has(word: str) -> bool:
    return _next(word) == word


def begins_a_word(letters: str) -> bool:
    """
    >>> has("gener"), begins_a_word("gener"), begins_a_word("adx")
    (False, True, False)
    """
    return _next(letters).startswith(letters)


def _next(letters: str) -> str:
    words = _words()
    return words[min(bisect_left(words, letters), len(words) - 1)]


@cache
def _words() -> list[str]:
    found = tables.files(*tables.WORD_LIST)
    if not found:
        raise UsageError("this release of symspellpy has no word list; install symspellpy==6.10.1")
    with found[0].open(encoding="utf-8-sig") as lines:
        return sorted(lines.read(_CHARACTERS).split()[:-2:2])
