"""What can be decided about a token by itself."""

import re
import unicodedata

from whosaid.text import basic
from whosaid.text.cache import Cache
from whosaid.text.english import (
    acronyms,
    contractions,
    fragments,
    lexicon,
    marks,
    phrases,
    spoken,
    written,
)
from whosaid.text.spelling import pairs

_MARKS = (
    dict.fromkeys(spoken.PARTS, marks.NUMBER)
    | dict.fromkeys(spoken.REWRITTEN_ALONE, marks.NUMBER * 2)
    | dict.fromkeys("bcdefghjklmnopqrstuvwxyz", marks.LETTER)
    | {letter + "s": marks.LETTER for letter in "bcdefghjklmnopqrstvwxyz"}
    | {"huh": marks.RAW, "k": marks.RAW + marks.LETTER}
)
_MARKS |= {word: _MARKS.get(word, "") + marks.PHRASE for word in phrases.CUES}
_SPECIAL = {word: mark + word for word, mark in _MARKS.items()}
_SPECIAL |= {
    word: " ".join([_SPECIAL.get(part, part) for part in form.split()])
    for word, form in lexicon.WORDS.items()
}

_HESITATION = re.compile(r"(?<!\S)u[hm](?!\S) ?")
_NEEDS_RAW_TEXT = re.compile(r"[<>(*{/⁄]|ER|Page|PAGE")
_SHARP = re.compile(r"[#♯](?<=\b[a-g].)")
_SYMBOLS = pairs(
    """& and, @ at, % percent, + plus, = equals, × times, ÷ divided by, ± plus or minus,
    ≤ at most, ≥ at least, ° degrees, ¢ cents"""
)
_SYMBOLS |= written.CURRENCIES
_LETTERS = pairs("œ oe, æ ae, ø o, ł l, ‐ -, ‑ -, – -, − -, ⁄ /, ‘ ', ` '")
# What must be seen before its punctuation goes.
_PUNCTUATED = re.compile(
    r"(?<![^\W_])(?:(?P<acronym>(?<!\w')[a-z](?:[._][a-z](?![a-z]))+(?:[._]?'s(?![a-z]))?)"
    r"|(?P<whole>(?:[mu]+h*|[uh]m+|[nh]uh|ah?)-[hmuo][a-z]{1,4}|'[a-z]{1,5})(?![^\W_]))"
)
_PLAIN = re.compile(r"([a-z ]*+)[.,?]?")
_APOSTROPHE = re.compile(r"[A-Za-z]+'[A-Za-z]+")
_DOMAIN = re.compile(r"\.(?:(?<=\w\w.)(?=(?:com|org|net|edu|gov|io|ai)\b)|(?<=\bwww.))")


def clean(token: str) -> str:
    """The marked words for what stood between two spaces, without hesitations and fragments."""
    bare = token.rstrip(".,?")
    if bare.isalpha() and bare.isascii() and bare not in ("ER", "Page", "PAGE"):
        word = _word(bare.lower())
        return "" if word in ("uh", "um") else word
    return _flagged(token, _clean(token))


def _clean(token: str) -> str:
    if "-" not in token and token.isascii():
        return _without_hesitations(_rewrite(token))
    lower = token.lower()
    if (whole := fragments.without_restarts(lower)) != lower:
        token = lower = whole
    marked = _without_hesitations(_rewrite(token))
    if not marked or not fragments.broken_off(lower):
        return marked
    return "" if fragments.is_no_word(lower) else marks.CUT + marked


def verbatim(token: str) -> str:
    """The same with them. A broken-off letter keeps its dash, or "s- s-" would spell "ss"."""
    letters = fragments.broken_off(token.lower())
    is_letter = letters and len(letters) == 1 and letters not in "ai"
    return f"{letters}-" if is_letter else _flagged(token, _rewrite(token))


def _flagged(token: str, marked: str) -> str:
    return marks.RAW + marked if _NEEDS_RAW_TEXT.search(token) else marked


def _without_hesitations(marked: str) -> str:
    return _HESITATION.sub("", marked).rstrip(" ") if "uh" in marked or "um" in marked else marked


def _rewrite(token: str) -> str:
    bare = token.rstrip('.,?!";:-').lstrip('"')
    if bare.isascii() and (bare.isalpha() or _APOSTROPHE.fullmatch(bare)):
        return "e.r" if bare == "ER" else _word(bare.lower())
    if token in written.CURRENCIES:
        return marks.NUMBER + marks.RAW + written.CURRENCIES[token]
    token = token.casefold()
    if not token.isascii():
        token = "".join(map(_character, token))
    if token.strip("0123456789$.,%"):
        token = _DOMAIN.sub(" dot ", _SHARP.sub(" sharp ", token.replace("%hesitation", " uh ")))
    found = []
    for index, part in enumerate(written.said(token).split(marks.CURRENCY)):
        words = list(filter(None, _words(part)))
        found.append(marks.CURRENCY * bool(index) + " ".join(words))
    return " ".join(filter(None, found))


def _words(text: str) -> list[str]:
    if plain := _PLAIN.fullmatch(text):
        return list(map(_word, plain[1].split()))
    words: list[str] = []
    start = 0
    for match in _PUNCTUATED.finditer(text):
        if match["acronym"]:
            letters = re.sub(r"[._]", "", match[0])
            word = _word(letters)
            word = ".".join(letters) if word in ("uh", "um") else word  # "E.R." is no hesitation.
        elif match[0] in lexicon.WORDS or lexicon.SOUND.fullmatch(match[0]):
            word = _word(match[0])
        else:
            continue
        words += [*_unpunctuated(text[start : match.start()]), word]
        start = match.end()
    return words + _unpunctuated(text[start:])


def _unpunctuated(text: str) -> list[str]:
    text = "".join(map(_symbol, text)).replace("-", " ")
    return [_word(word.strip("'")) for token in text.split() for word in basic.words(token)]


def _word(word: str) -> str:
    if word in _SPECIAL:
        return _SPECIAL[word]
    if "'" in word:
        return _contracted(word)
    if (
        word[:1] in "aehmnou"
        and not word.strip(lexicon.SOUND_LETTERS)
        and (sound := lexicon.SOUND.fullmatch(word))
    ):
        name = str(sound.lastgroup).replace("_", "-")
        return _MARKS.get(name, "") + name
    if len(word) < 6:  # Too short for the families below.
        return word
    if "our" in word or "ae" in word or "oe" in word:
        word = lexicon.BRITISH.sub(r"\1", word)
    return lexicon.ISE.sub("iz", word) if "is" in word else word


def _contracted(word: str) -> str:
    stem, verbs = contractions.split(word)
    if stem != word:
        return " ".join(filter(None, [_word(stem), *verbs]))
    stem = word.removesuffix("'s")
    if stem == word or stem.endswith("'s"):
        return word
    # The plural of an acronym is written with an apostrophe or without.
    form = marks.removed(_word(stem)) if stem.isalpha() else stem
    form = form if form.isalpha() else stem
    ending = "s" if acronyms.is_acronym(form) else "'s"
    return marks.LETTER * (len(form) == 1) + form + marks.GENITIVE + ending


def _unaccented(character: str) -> str:
    if character == "\xad" or "\u0300" <= character <= "\u036f":
        return ""
    base = unicodedata.normalize("NFD", character)[0]
    return _LETTERS.get(base) or (base if base.isascii() else character)


def _spoken_symbol(character: str) -> str:
    if character in _SYMBOLS:
        return f" {_SYMBOLS[character]} "
    category = unicodedata.category(character)
    if category == "Sc":
        return f" {character} "
    return " " if category[0] == "S" or category in ("Cc", "Cf") else character


_character = Cache(_unaccented).__getitem__
_symbol = Cache(_spoken_symbol).__getitem__
