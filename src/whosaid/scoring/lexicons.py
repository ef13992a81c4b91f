"""Normalize the terms by the very rules that each session's text got."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import accumulate, chain

from whosaid import text
from whosaid.model.problems import Problem, some
from whosaid.model.terms import NUMBERS, Lexicon, NumberWords, Term, TermList, Words
from whosaid.scoring.matching import Remark
from whosaid.settings import Settings
from whosaid.text import numerals

# Thai, Lao, Tibetan, Burmese, Khmer, Han, kana and Hangul, whose spaces do not part all words.
_UNSPACED = re.compile(
    "[\u0e00-\u109f\u1100-\u11ff\u1780-\u17ff\u2e80-\ud7af\uf900-\ufaff\uff00-\uffef"
    "\U00020000-\U0003ffff]"
)
_FIGURES = [
    *map(str, range(20)),
    *(f"{n}0" for n in range(2, 11)),
    *(f"{10**n}" for n in (3, 4, 6)),
]


@dataclass(frozen=True)
class _Rules:
    """Equal if they normalize alike, which the signature tells even of a user's function."""

    signature: str
    chosen: str | None
    settings: Settings = field(compare=False)


def lexicons(settings: Settings, chosen: Sequence[str], sessions: int) -> list[Lexicon]:
    """Each session's. `chosen` is what `auto` chose for them, if it is the normalizer."""
    names: Sequence[str | None] = chosen or [None] * sessions
    made = {name: _lexicon(_Rules(settings.signature, name, settings)) for name in set(names)}
    return list(map(made.__getitem__, names))


def doubts(found: Sequence[Lexicon], settings: Settings) -> Iterator[Remark]:
    for lexicon in dict.fromkeys(found):
        if lexicon.emptied and settings.terms:
            cause = f"normalizing leaves nothing of these terms: {some(lexicon.emptied, 10)}"
            yield None, Problem("warning", "empty_terms", cause, settings.terms.file)
        if lexicon.numbers and all(map(str.isdigit, lexicon.numbers.names)):
            cause = "in this language only digits are numbers, and one written in words is missed"
            yield None, Problem("note" if lexicon.is_listed else "warning", "only_digits", cause)


def spaced(words: str) -> str:
    """A text in the words by which terms are found under `unit = "char"`.

    >>> spaced("吃aspirin了 no pain").split()
    ['吃', 'aspirin', '了', 'no', 'pain']
    """
    return _UNSPACED.sub(r" \g<0> ", words)


@lru_cache(maxsize=32)
def _lexicon(rules: _Rules) -> Lexicon:
    settings = rules.settings
    normalizer, listed = rules.chosen or settings.normalizer, settings.terms or TermList()
    normalize = text.load(normalizer, settings.replacements)

    def words_of(phrase: str) -> Words:
        normal = normalize(phrase)
        return tuple((spaced(normal) if settings.unit == "char" else normal).split())

    same: dict[Words, Term] = {}
    entries, lost = listed.entries, dict[str, None]()
    for name, category in entries:
        if not (words := words_of(name)):
            lost[name] = None
        elif known := same.get(words):
            same[words] = known._replace(categories=tuple(sorted({*known.categories, category})))
        else:
            same[words] = Term(name, (category,))
    forms = {words: at for at, words in enumerate(same)}
    for at, (words, term) in enumerate(same.items()):
        for form in _other_forms(str(term.name), words, words_of):
            forms.setdefault(form, at)
    by_letters: dict[str, dict[Words, int]] = {}
    for words, at in forms.items():
        by_letters.setdefault("".join(words), {})[words] = at

    is_one_word = None
    if normalizer in text.ENGLISH:
        from whosaid.text.english import compounds

        is_one_word = compounds.is_one_word
    numbers = None
    if all(category.casefold() != NUMBERS for _, category in entries):
        figures, decimal = list(map(words_of, _FIGURES)), words_of("3.5")
        numbers = _number_words(figures, decimal, english=rules.chosen in (None, *text.ENGLISH))
    return Lexicon(
        terms=[*same.values(), Term(None, (NUMBERS,))],
        by_letters=by_letters,
        beginnings=frozenset(chain.from_iterable(map(accumulate, by_letters))),
        is_one_word=is_one_word,
        numbers=numbers,
        emptied=list(lost),
        is_listed=bool(entries),
    )


def _other_forms(name: str, words: Words, words_of: Callable[[str], Words]) -> Iterator[Words]:
    """What a term becomes beside other words: "5 mg", "Pfizer's", "Parkinson's been"."""
    number, counted = words_of("5"), words_of(f"5 {name}")
    if counted[: len(number)] == number and len(counted) == len(number) + len(words):
        yield counted[len(number) :]
    if name.endswith(("'s", "’s")):
        yield from (words_of(f"{name} {word}")[:-1] or words for word in ("been", "not"))
    else:
        yield *words[:-1], f"{words[-1]}'s"


def _number_words(figures: Sequence[Words], decimal: Words, *, english: bool) -> NumberWords:
    """The rules show their own language's names for numbers by what they make of figures."""
    names = {words[-1] for words in figures if words}
    points = {decimal[1]} if len(decimal) == 3 else set()
    if english:
        cardinals = {*numerals.SMALL, *numerals.TENS.values(), *numerals.SCALES}
        names |= cardinals | set(map(numerals.ordinal, cardinals))
        names |= set(map(numerals.plural, numerals.TENS.values()))
        points.add("point")
    return NumberWords(frozenset(names), frozenset(points), english)
