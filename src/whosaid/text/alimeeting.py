"""The text of AliMeeting's recipes: upper case, without its tags and a few of its marks."""

import string

# One after the other, since taking one out can make the next.
_TAGS = ("<sil>", "<%>", "<->", "<$>", "<#>", "<_>", "<space>")
_LETTERS = str.maketrans(
    string.ascii_lowercase + "Ａａｂｃｋｔ",
    string.ascii_uppercase + "AABCKT",
    "`&,，丶。、？",
)


def normalize(text: str) -> str:
    """
    >>> normalize("好的<sil>，ok。对!")
    '好的OK对!'
    """
    for tag in _TAGS:
        text = text.replace(tag, "")
    return " ".join(text.translate(_LETTERS).split())
