"""Figures and the signs beside them, outside English: one way to write each, and no sign lost."""

import re

import regex

from whosaid.text import basic

_DIGIT = re.compile(r"\d")
# Groups of three, or India's "1,00,000".
_GROUPED = regex.compile(
    r"(?<!\d[.,:]?)(?!0)\d{1,3}(?:(?:,\d\d){1,3},\d{3}|([ .,'\u066c])\d{3}(?:\1\d{3})*+)(?!\d)"
)
_SEPARATOR = regex.compile(r"\D")
_DECIMAL = regex.compile(r"(?<=\d)[,\u066b](?=\d)")
# At the start of a text or after a number, a dash is a caption's or a range's.
_MINUS = regex.compile(r"(?<=[\p{L}\p{M},] )-(?=\d)")
_CURRENCY_FIRST = regex.compile(r"(?:(?<!\d)(\p{Sc})|(?<!\d ?)(\p{Sc}) )(\d++(?:\.\d+)?)")
_SIGN = regex.compile(r"([%‰§°−+\p{Sc}])")


def with_plain_figures(text: str) -> str:
    """
    >>> with_plain_figures("um -1.000,5% auf €10 000").split()
    ['um', '−1000.5%', 'auf', '10000', '€']
    """
    if not _DIGIT.search(text):
        return text
    text = _GROUPED.sub(lambda figure: _SEPARATOR.sub("", figure[0]), text)
    text = _MINUS.sub("−", _DECIMAL.sub(".", text))
    return str(_CURRENCY_FIRST.sub(r" \3 \1\2 ", text))


def words(token: str) -> list[str]:
    """As `basic.words`, but a sign that is said aloud is a word of its own.

    >>> words("(5%/20°C)")
    ['5', '%', '20', '°', 'c']
    """
    parts = _SIGN.split(token.replace("\u066a", "%"))
    return [
        word for at, part in enumerate(parts) for word in ([part] if at % 2 else basic.words(part))
    ]
