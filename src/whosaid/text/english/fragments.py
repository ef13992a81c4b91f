"""Words that were broken off: "sh- shipped", "th-things". A whole word before a dash stays."""

import re

from whosaid.text import dictionary
from whosaid.text.english import lexicon, marks

_BROKEN_OFF = re.compile(r"([a-z]+)([-‐‑]|--|[—–])[.,?!\"”]*")
_RESTART = re.compile(r"(?<![\w'])([a-z]{1,12})(?:-+|[—–])(?=(?:\1-+){0,5}\1[a-z])")
# These look like a restart and are not.
_PREFIXED = re.compile(r"(?:re|co|de|pre|pro|un|non|sub|ex|bi)-[a-z]|t-test|d-day|c-corp|e-ed")
_BEFORE_ITS_WORD = re.compile(
    rf"{marks.CUT}\s*(\w+) (?=(?:{marks.CUT}\s*\1 ){{0,5}}\s*\1[a-z])", re.ASCII
)


def without_restarts(token: str) -> str:
    """
    >>> without_restarts("w-w-what"), without_restarts("re-read")
    ('what', 're-read')
    """
    return token if _PREFIXED.match(token) else _RESTART.sub("", token)


def broken_off(token: str) -> str | None:
    """The letters of a token that ends in a dash."""
    match = _BROKEN_OFF.fullmatch(token)
    return match and match[1]


def is_no_word(token: str) -> bool:
    """Whether a token that ends in a dash is only the start of a word.

    >>> [is_no_word(token) for token in ("sh-", "gener-", "it-", "pain-", "dioralyte-", "b—")]
    [True, True, False, False, False, False]
    """
    letters = broken_off(token) or ""
    if letters in lexicon.FUNCTION_WORDS or letters in lexicon.WORDS or letters in _WHOLE:
        return False
    if len(letters) <= 2:
        return len(letters) == 2 or "—" not in token  # "Plan B— no" is a letter and a pause.
    return not dictionary.has(letters) and dictionary.begins_a_word(letters)


def without_false_starts(marked: str) -> str:
    """Drop what was broken off and begins the next word, even if it is a word: "any- anything"."""
    return _BEFORE_ITS_WORD.sub("", marked).replace(marks.CUT, "")


_WHOLE = {"go", "ok", "oh", "ah", "mm", "hmm", "tv", "gp", "uk", "pre", "non", "mid", "multi"}
