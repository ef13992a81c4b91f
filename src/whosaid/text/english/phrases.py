"""Single words that are also written as two, and words whose sense shows only in a neighbour."""

# ruff: noqa: SIM905

import re
from itertools import compress, count

from whosaid.text.english import spoken, written

_JOINED = {
    ("mm", "hmm"): "mm-hmm",
    ("mm", "mm"): "mm-mm",
    ("per", "cent"): "percent",
    ("ph", "d"): "phd",
    ("o", "clock"): "o'clock",
    ("t", "vs"): "tvs",
}
CUES = {"mm", "cent", "ph", "clock", "vs", "cause", "cos"}
"""Every rule here needs one of these words."""

_ALONE = {"mm": "hmm", "vs": "versus"}
_FIRST = {*CUES, *(first for first, _ in _JOINED)}
_SUBJECTS = set("i you we they he she it that there then if otherwise".split())
_BEFORE_CAUSE = set(
    """a the to root main good common probable of no will would can could may might not that which
    and""".split()
)
_UH_HUH = re.compile(r"\b(uh)[\s,.-]++(huh)\b", re.IGNORECASE)
_KAY = re.compile(r"K(?:(?<=^K)|(?<=[a-zO][a-zK][.?!,] K))(?=[.?,](?! ?[A-Z]\b(?<![AI])))")
_LOOSE_SIGN = re.compile(rf"([{''.join(written.CURRENCIES)}<>])(?<!\S.)(?<!\d [^<>]) (?=\d)")


def rejoined(text: str) -> str:
    """Join a raw text's "uh huh" and "$ 5", whose first half means something else by itself.

    A "K." that is a sentence of its own is "OK".
    """
    return _LOOSE_SIGN.sub(r"\1", _UH_HUH.sub(r"\1-\2", _KAY.sub("OK", text)))


def rewrite(text: str) -> str:
    """
    >>> rewrite("mm hmm thirty five mm mm cause i said so")
    'mm-hmm thirty five mm hmm because i said so'
    """
    words = [*text.split(), ""]
    for at in compress(count(), map(_FIRST.__contains__, words)):
        before, word, after = words[at - 1], words[at], words[at + 1]
        if word == "mm" and before in spoken.CARDINALS and after != "hmm":
            pass  # Millimetres.
        elif (word, after) in _JOINED:
            words[at : at + 2] = _JOINED[word, after], ""
        elif word in ("cause", "cos") and after in _SUBJECTS and before not in _BEFORE_CAUSE:
            words[at] = "because"
        else:
            words[at] = _ALONE.get(word, word)
    return " ".join(filter(None, words))
