"""`english`: one form for each thing said, however a provider writes it.

The form is the spoken one, a token for a word, so it seldom matters where segments are cut. Each
distinct token is rewritten once (`words`), and comes back with marks where a rule may span words.
"""

import re
from collections.abc import Callable

from whosaid.text import notes
from whosaid.text.basic import untagged
from whosaid.text.cache import Cache
from whosaid.text.english import (
    acronyms,
    contractions,
    fragments,
    marks,
    phrases,
    repeats,
    spoken,
    words,
    written,
)

# Only a freak run of numbers needs more than three passes. The limit keeps the time linear.
_PASSES = 12

# A third of a meeting's segments are this short and much alike, so they are cached whole.
_SHORT = 20
_LONG = 500

_FRACTION_OR_POWER = re.compile("[¼-¾⅐-⅞²³¹⁰⁴-⁹]")

Rewrite = Callable[[str], str]
_clean_token, _verbatim_token = Cache(words.clean).__getitem__, Cache(words.verbatim).__getitem__


def normalize(text: str) -> str:
    """
    >>> normalize("Um, the the L.C.D.'s colour isn't OK at $3.5 million. Mhm.")
    'the lcds color is not ok at three point five million dollars mm-hmm'
    """
    return _normalize_short(text) if len(text) < _SHORT else repeats.dropped(_normalize(text))


def with_repeats(text: str) -> str:
    """All of `english` but its last step."""
    return _short(text) if len(text) < _SHORT else _normalize(text)


def verbatim(text: str) -> str:
    """
    >>> verbatim("Erm, it's it's sh- shipped.")
    'um it is it is sh shipped'
    """
    return _normalize(text, _verbatim_token)


def _normalize(text: str, rewrite: Rewrite = _clean_token) -> str:
    if not text.isascii():
        text = untagged(_FRACTION_OR_POWER.sub(r" \g<0>", text))  # NFKC makes "21/2" of "2½".
    elif "[" in text:  # Common enough to be worth seeing before the tokens are rewritten.
        text = untagged(text)
    marked = " ".join(filter(None, map(rewrite, text.split())))
    if marked.isprintable() and "a i" not in marked:  # No mark, as in most texts.
        return marked
    if marks.RAW in marked:
        marked = _marked(_tidied(text), rewrite).replace(marks.RAW, "").strip(" ")
        marked = re.sub("  +", " ", marked) if "  " in marked else marked
    if marks.CUT in marked:
        marked = fragments.without_false_starts(marked)
    if marks.VERB in marked:
        marked = contractions.with_perfect(marked)
    if len(marked) < _LONG:
        return _until_stable(marked, rewrite)
    # No rule spans "of the", so a long turn is cut there: an edit then repeats only its own piece.
    pieces = marked.replace(" of the ", " of\0the ").split("\0")
    return " ".join([_until_stable(piece, rewrite) for piece in pieces])


def _tidied(text: str) -> str:
    """A raw text after the rules that must see it before it is cut into tokens."""
    if "<" in text:
        text = untagged(text)
    text = notes.removed(text)
    if "ER" in text and text.isupper():
        text = text.lower()  # Among capitals, "ER" is a hesitation rather than a ward.
    if "/" in text or "⁄" in text:
        text = written.with_mixed_numbers(text)
    return phrases.rejoined(text)


def _until_stable(marked: str, rewrite: Rewrite) -> str:
    result = marked.replace(marks.NUMBER, "", 1)
    if result.isprintable() and "a i" not in result:
        return result
    # One rule's result can feed another. Going on until none applies makes this idempotent.
    for _ in range(_PASSES):
        plain, result = _across_words(marked)
        if result == plain:
            break
        marked = _marked(result, rewrite)
        if marked.isprintable() and "a i" not in marked:
            return marked
    return result


def _marked(text: str, rewrite: Rewrite) -> str:
    return " ".join(filter(None, map(rewrite, text.split())))


def _across_words(marked: str) -> tuple[str, str]:
    """A marked text before and after the rules that its marks call for."""
    if marks.CURRENCY in marked:
        marked = written.with_currency_last(marked)
    result = plain = marks.removed(marked)
    edited = marked
    if marks.GENITIVE in marked:
        edited = contractions.with_verb(edited)
    if marked.count(marks.NUMBER) > 1:
        edited = spoken.rewrite(edited)
    if edited is not marked:
        result = marks.removed(edited)
    if marks.PHRASE in marked:
        result = phrases.rewrite(result)
    if marks.LETTER in marked or "a i" in result:
        result = acronyms.joined(result)
    return plain, result


_short = Cache(_normalize).__getitem__
_normalize_short = Cache(lambda text: repeats.dropped(_normalize(text))).__getitem__
