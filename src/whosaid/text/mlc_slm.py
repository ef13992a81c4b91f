"""The MLC-SLM challenge's text: lower case, few marks, and characters for three languages."""

import re
import string

_MARKS = str.maketrans("", "", re.sub("['-]", "", string.punctuation) + "。、？！・¿¡，")

_ONE_BY_ONE = re.compile(
    "["
    "\u0e00-\u0e7f"  # Thai.
    "\u1100-\u11ff\ua840-\ud7af"  # Hangul, with the blocks that lie before its syllables.
    "\u2e80-\ua4cf\uf900-\ufaff\U00020000-\U0002ffff"  # Han, kana, and their marks.
    "\ufe30-\ufe4f\uff01-\uff60\uff65-\uffdc"  # Vertical, full-width and half-width forms.
    "]"
)


def normalize(text: str) -> str:
    """
    >>> normalize("It's well-known, ¿no? 東京のiPhone。")
    "it's well-known no 東 京 の iphone"
    """
    return " ".join(_ONE_BY_ONE.sub(r" \g<0> ", text.lower().translate(_MARKS)).split())
