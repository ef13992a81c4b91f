"""The rules for languages other than English: `basic`, less what a script leaves optional."""

import unicodedata

import regex

from whosaid.text import basic, notes, signs
from whosaid.text.cache import Cache

_OPTIONAL = regex.compile(
    r"\p{Cf}|\p{Variation_Selector}"  # Joiners and marks of direction are not seen at all.
    r"|[\u064b-\u0652\u0656-\u065f\u0670\u06d6-\u06dc\u0640]"  # Arabic vowel marks, and tatweel.
    r"|(?<=\u0627\p{M}{0,3})[\u0653-\u0655]"  # Hamza and madda on an alef.
    r"|(?=\p{Hebrew})\p{Mn}"  # Vowel points and cantillation.
    r"|\u093c"  # Devanagari's nukta.
    r"|(?<=\p{Cyrillic})(?<![гк])\u0301|(?<=е)\u0308"  # Stress, and the dots of "ё".
    r"|(?<=i)\u0307"  # What folding the case leaves of "İ".
)
_VARIANTS = str.maketrans(
    {"\u0671": "\u0627", "\u06cc": "\u064a", "\u06a9": "\u0643"}  # Forms of alef, yeh and kaf.
    | {"\u0901": "\u0902"}  # Hindi writes a nasal vowel with either.
    | {"\u0326": "\u0327"}  # Romanian's comma below is often typed as a cedilla.
    | {"œ": "oe", "\u02bb": "'"}  # Many keyboards lack these; the second is Uzbek's.
    | dict.fromkeys("♩♪♫♬", " ")
)
# What looks the same on the page, typed in two ways.
_LOOKALIKES = {"เเ": "แ", "ເເ": "ແ", "ত্\u200d": "ৎ"}
_LOOKALIKES |= {f"{a}്\u200d": chillu for a, chillu in zip("ണനരലളക", "ൺൻർൽൾൿ", strict=True)}
_LOOKALIKE = regex.compile("|".join(_LOOKALIKES))
_THAI_AM = regex.compile("\u0e4d([\u0e48-\u0e4b])")  # The tone goes before the ring of "ำ".
# French, Italian and Catalan corpora, and word-level output, part an elided word from the next.
_ELIDED = regex.compile(
    r"(?<=(?<![\w'])(?:[cdjlmnst]|(?:jus|lors|puis|quoi)?qu|(?:a|da|de|ne|que|su)ll|un|quest))"
    r"(?:' | ')(?=[aeiouyhàâéèêëíîïóòôúùûœ])",
    regex.IGNORECASE,
)
# Vietnamese puts the tone on either vowel of a final "oa", "oe" or "uy".
_TONE = regex.compile(r"(o(?=.[ae])|u(?=.y))([\u0300\u0301\u0303\u0309\u0323])(.)\b")
_DIGIT = regex.compile(r"(?![0-9])\p{Nd}")
_UNSPACED = regex.compile(r"[\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}ー]")
_HANGUL = regex.compile(r"\p{Hangul}")


def normalize(text: str) -> str:
    """
    >>> normalize("Er kommt um zehn."), normalize("ज़रूर"), normalize("ใช้ Zoom")
    ('er kommt um zehn', 'जरूर', 'ใ ช ้ zoom')
    """
    text = notes.removed_in_any_language(basic.untagged(text)).replace("\u200b", " ")
    if "' " in text or " '" in text:
        text = _ELIDED.sub("'", text)
    tokens = signs.with_plain_figures(text).split()
    return " ".join(filter(None, map(_normalized_token, tokens)))


def turkish(text: str) -> str:
    """
    >>> turkish("Işık İzmir")
    'ışık izmir'
    """
    return normalize(notes.removed_in_any_language(basic.untagged(text)).replace("I", "ı"))


def korean(text: str) -> str:
    """By syllable, because writers differ on where the spaces go.

    >>> korean("할 수 있다") == korean("할수있다")
    True
    """
    return " ".join(_HANGUL.sub(r" \g<0> ", normalize(text)).split())


def _token(token: str) -> str:
    if token.isascii():
        return " ".join(signs.words(token))
    token = _THAI_AM.sub("\\1\u0e4d", _LOOKALIKE.sub(lambda typed: _LOOKALIKES[typed[0]], token))
    token = _OPTIONAL.sub("", unicodedata.normalize("NFD", token.casefold()))
    token = _DIGIT.sub(lambda digit: str(unicodedata.decimal(digit[0], digit[0])), token)
    token = unicodedata.normalize("NFC", _TONE.sub(r"\1\3\2", token).translate(_VARIANTS))
    return " ".join(_UNSPACED.sub(r" \g<0> ", " ".join(signs.words(token))).split())


_normalized_token = Cache(_token).__getitem__
