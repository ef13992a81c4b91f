"""Square brackets mostly hold notes, but linguists put them around speech that overlaps."""

import re
from collections.abc import Iterable

BRACKETED = re.compile(r"\[([^\[\]]*+)\]")

_TALK = re.compile(
    r"\W*+(?:I|(?i:you(?=\W)|we|it['’]s|that['’]s|what|well|but|so|yeah|yes|yep|yup|okay|ok|oh|mm-hmm?"
    r"|uh-huh))\b(?!:|[-.]\w)"
)
"""How speech often begins, and a note or a label such as "You" does not."""


def hold_speech(texts: Iterable[str]) -> bool:
    """Whether the brackets in one transcript's English are around words that were said.

    >>> hold_speech(["so [I went]", "[Yeah.]", "[in town] [okay]"]), hold_speech(["[door] [yes]"])
    (True, False)
    """
    insides = [inside for text in texts if "[" in text for inside in BRACKETED.findall(text)]
    talk = sum(_TALK.match(inside) is not None for inside in insides)
    return talk >= max(min(3, len(insides)), len(insides) / 10, 1)
