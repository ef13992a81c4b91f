"""`chime8`, as the challenge's scorer behaves, oddities included.

`_rewrite` is right for any text. It runs once for each distinct word, and on a stretch of words
only where one can change another.
"""

import re
import unicodedata
from collections.abc import Callable, Iterator
from itertools import pairwise

from whosaid.text import numerals, spelling, tokenwise
from whosaid.text.cache import Cache
from whosaid.text.tags import without_asides, without_tags

# Marks on a cached word whose neighbours can change it: always, or only after "'s" or "'d".
# They are whitespace, so no real output has one.
_ALWAYS, _AFTER_CONTRACTION = "\n", "\t"

_AS_TYPED = {"shan't": "shall not", "han't": "has not", "ain't": "ain not"}
_SOUND = re.compile(
    r"\b(?:(?P<hmm>hm+|mhm|mm+|m+h|uh?m+)|(?P<ah>a+h+|ha+)|(?P<oh>o+h+|h+o+)|(?P<uh>u+h+|h+u+h*))\b"
)
_FILLERS = ("hmm", "uh", "ah", "eh")
_TITLES = spelling.pairs(
    """mr mister, mrs missus, st saint, dr doctor, prof professor, capt captain, gov governor,
    ald alderman, gen general, sen senator, rep representative, pres president, rev reverend,
    hon honorable, asst assistant, assoc associate, lt lieutenant, col colonel, jr junior,
    sr senior, esq esquire"""
)
_EXPANSIONS = spelling.pairs(
    """goin going, won't will not, can't can not, let's let us, ain't aint, y'all you all,
    wanna want to, gotta got to, gonna going to, i'ma i am going to, imma i am going to,
    woulda would have, coulda could have, shoulda should have, ma'am madam, okay ok,
    setup set up, everyday every day"""
) | {title: word + " " for title, word in _TITLES.items()}
_ENDINGS = spelling.pairs("re are, s is, d would, ll will, t not, ve have, m am")
_LETTERS = spelling.pairs(
    "œ oe, Œ OE, ø o, Ø O, æ ae, Æ AE, ß ss, ẞ SS, đ d, Đ D, ð d, Ð D, þ th, Þ th, ł l, Ł L"
)
_AMERICAN = spelling.american()
_SUFFIXED = {"0th": "zeroth", "1st": "first", "2nd": "second", "3rd": "third", "9th": "nineth"}
for _number in [*range(1, 20), *range(20, 100, 10)]:
    (_name,) = numerals.cardinal(_number)
    _SUFFIXED[f"{_number}s"] = numerals.plural(_name)
    if _number > 3:
        _SUFFIXED.setdefault(f"{_number}th", numerals.ordinal(_name))

_PERFECT = re.compile(r"['’][sd][!?.]*\s+(?:been|gone|done|got)")
_PARTICIPLES = ("been", "gone", "done", "got")
_FI = re.compile(r"fi\b")

# Each step is skipped unless the text has its first item.
_STEPS: list[tuple[str, str, str | Callable[[re.Match[str]], str]]] = [
    ("", _SOUND.pattern, lambda match: str(match.lastgroup)),
    ("", r"(?<![!?.])[!?.]++(?!\S)", ""),
    ("wi fi", r"\bwi fi\b", "wifi"),
    ("i-fi", r"\wi-fi\b", "wifi"),  # Hence "hi-fi" too.
    ("", rf"\b(?:{'|'.join(_EXPANSIONS)})\b", lambda match: _EXPANSIONS[match[0]]),
    ("'d ", r"'d(?= (?:been|gone|done)\b)", " had"),
    ("'s ", r"'s(?= (?:been|gone|got)\b)", " has"),
    ("n't", r"n't\b", " not"),
    ("'", rf"'({'|'.join(_ENDINGS)})\b", lambda match: " " + _ENDINGS[match[1]]),
    (",", r"(\d),(\d)", r"\1\2"),
    (".", r"\.([^0-9]|$)", r" \1"),
]
_COMPILED = [(needed, re.compile(pattern).sub, new) for needed, pattern, new in _STEPS]


def normalize(text: str) -> str:
    """
    >>> normalize("Mm-hmm, it's been $20, okay?")
    'it has been twenty dollars ok'
    """
    if "[" in text or "<" in text or "(" in text:
        text = without_asides(without_tags(text.lower()))
    tokens = text.split()
    result = " ".join(filter(None, map(_normalized_token, tokens)))
    if _ALWAYS in result or (_AFTER_CONTRACTION in result and _PERFECT.search(text.lower())):
        return " ".join(filter(None, _in_stretches(tokens)))
    return result.replace(_AFTER_CONTRACTION, "")


def _in_stretches(tokens: list[str]) -> Iterator[str]:
    """No rule reaches between two words that are neither marked nor dropped, so cut there."""
    words = list(map(_normalized_token, tokens))
    plain = [word and not word[-1].isspace() for word in words]
    cuts = [at for at in range(1, len(words)) if plain[at - 1] and plain[at]]
    for start, end in pairwise([0, *cuts, len(words)]):
        if end - start == 1 and plain[start]:
            yield words[start]
        else:
            yield _stretch(" ".join(tokens[start:end]))


def _word(token: str) -> str:
    token = token.lower()
    bare = token.rstrip("!?.").removesuffix(",")
    if bare.isascii() and bare.isalpha() and bare not in _EXPANSIONS and not _SOUND.match(bare):
        result = "" if bare in _FILLERS else _AMERICAN.get(bare, bare)
    else:
        result = _rewrite(token)
        # A stray symbol goes or stays by what stands beside it; an apostrophe joins its neighbour.
        if token[0] == "'" or result.startswith("%") or result.endswith(tuple(".$¢€£")):
            return _ALWAYS
        result = _finish(result)
    if _FI.match(token):
        return _ALWAYS
    return result + _AFTER_CONTRACTION if token.startswith(_PARTICIPLES) else result


def _alone(token: str) -> str | None:
    if "[" in token or "<" in token or "(" in token:
        return None
    word = _normalized_token(token)
    return None if word[-1:].isspace() else word


def _rewrite(text: str) -> str:
    words = text.split()
    text = " ".join(map(_AS_TYPED.get, words, words)).replace(" '", "'").replace("’", "'")
    for needed, substitute, replacement in _COMPILED:
        if needed in text:
            text = substitute(replacement, text)
    text = "".join(map(_character, unicodedata.normalize("NFKD", text)))
    if "$" in text:
        text = re.sub(r"(?<=\d)\$", " dollars", re.sub(r"\$(\d+(?:\.\d+)?)", r"\1 dollars", text))
    if "%" in text:
        text = re.sub(r"(?<=\d)%", " percent", text)
    return " ".join(map(_said, text.split()))


def _finish(text: str) -> str:
    if not text.replace(" ", "").isalnum():
        text = re.sub(r"([^0-9])%", r"\1 ", re.sub(r"[.$¢€£]([^0-9])", r" \1", text))
        text = re.sub(rf"\b(?:{'|'.join(_FILLERS)})\b", "", text)
    return " ".join([word for word in text.split() if word not in _FILLERS])


def _plain(character: str) -> str:
    category = unicodedata.category(character)
    if category[0] not in "MSP" or character in ".%$¢€£":
        return _LETTERS.get(character, character)
    return "" if category == "Mn" else " "


def _said(word: str) -> str:
    if not word.isdecimal():
        return _SUFFIXED.get(word) or _AMERICAN.get(word, word)
    number = 1000 if word == "000" else int(word[-4:])
    if number > 1000 or any(map(int, word[:-4])):
        return word
    return " ".join(numerals.cardinal(number)[number in (100, 1000) :])


_character = Cache(_plain).__getitem__
_normalized_token = Cache(_word).__getitem__
_stretch = Cache(lambda text: _finish(_rewrite(text.lower()))).__getitem__
tokenwise.declare(normalize, Cache(_alone).__getitem__)
