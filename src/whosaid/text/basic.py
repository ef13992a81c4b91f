"""`basic`: case, tags and punctuation go, in any language. No word is dropped or respelled."""

import re
import unicodedata

from whosaid.text import tokenwise
from whosaid.text.cache import Cache

# A tag in angle brackets has no space in it, so that "a < b, c > d" keeps its words.
_TAG = re.compile(r"\[[^\[\]]*\]|<[^<>\s]*>")
_IDEOGRAPH = r"[\p{Han}\p{Hiragana}\p{Katakana}]\p{M}*"


def normalize(text: str) -> str:
    """
    >>> normalize("[laughs] Well, it’s 3.5 - isn't it?")
    "well it's 3.5 isn't it"
    """
    if "[" in text or "<" in text or not text.isascii():
        text = untagged(text)
    return " ".join(filter(None, map(_normalized_token, text.split())))


def _alone(token: str) -> str | None:
    return None if "[" in token or "<" in token or not token.isascii() else _normalized_token(token)


def untagged(text: str) -> str:
    """A text in NFKC with plain apostrophes and no tags."""
    text = unicodedata.normalize("NFKC", text).replace("’", "'").replace("ʼ", "'")
    return _TAG.sub(" ", text) if "[" in text or "<" in text else text


def words(token: str) -> list[str]:
    """The words in what stood between two spaces."""
    token = token.casefold()
    if not token.isalnum():
        token = "".join(map(_unpunctuated, " " + token, token, token[1:] + " "))
    if max(token, default="") >= "\u2e80":
        import regex

        token = regex.sub(_IDEOGRAPH, r" \g<0> ", token)
    return token.split()


def _unpunctuated(before: str, character: str, after: str) -> str:
    if unicodedata.category(character)[0] != "P":
        return character
    if character == "'":
        ends_letter = before.isalnum() or unicodedata.category(before)[0] == "M"
        return character if ends_letter and after.isalnum() else " "
    return character if character in ".,:" and before.isdecimal() and after.isdecimal() else " "


_normalized_token = Cache(lambda token: " ".join(words(token))).__getitem__
tokenwise.declare(normalize, _alone)
