"""Spacing: "night time" for "nighttime". A hypothesis is given the reference's own."""

# ruff: noqa: SIM905

from collections.abc import Iterator
from itertools import compress, count
from operator import add

from whosaid.text.english import acronyms, lexicon, spoken
from whosaid.text.speech import BREAK, Context, Words, context, keys

Parts = tuple[str, ...]

# Words of grammar that keep their sense in a compound: "check up", "off line".
_PARTICLES = set("up down out off over under back on through after".split())
_LAST = _PARTICLES | set("in by about around between how being all".split())
_QUANTIFIERS = {"any", "some", "every"}
_SPACED_BOTH_WAYS = set(
    """in-to on-to no-one a-while a-lot in-house in-store in-line in-flow in-flows i-phone i-phones
    i-pad i-pads i-pod none-the-less never-the-less what-so-ever with-in with-out""".split()
)
"""Where a word of grammar comes first, and yet the space changes nothing."""


class Spellings:
    """How a session's reference spaces its words."""

    def __init__(self, words: list[str]) -> None:
        self._words = words
        self._joined = _joined(words)
        self._single = {*words}
        self._several = {*self._joined[1], *self._joined[2]}
        self._known: dict[str, dict[Parts, set[tuple[int, Context]]]] = {}

    def respell(self, hypothesis: Words) -> None:
        """Split or join words wherever the reference has the same letters spaced otherwise."""
        words = hypothesis.words
        joined = _joined(words)
        doubtful = self._several.intersection(words)
        doubtful |= self._single.intersection(joined[1] + joined[2])
        if not doubtful:
            return
        self._learn(doubtful - self._known.keys())
        done, extra = 0, list[int]()
        for start, stop in sorted(_places(joined, doubtful), key=lambda at: (at[0], -at[1])):
            if start < done:
                continue
            own = tuple(words[start:stop])
            known = self._known["".join(own)]
            if known.keys() <= {own} or not is_one_word(own):
                continue
            # The reference may have both spellings. Then the words around tell which is here.
            around = keys(context(words, start, stop))
            best = max(
                known, key=lambda parts: ([key in known[parts] for key in around], parts == own)
            )
            if best != own:
                hypothesis.replace(start, " ".join(best))
                extra += range(start + 1, stop)
                done = stop
        if extra:
            hypothesis.remove(extra)

    def _learn(self, letters: set[str]) -> None:
        self._known |= {one: {} for one in letters}
        for start, stop in _places(self._joined, letters) if letters else ():
            if is_one_word(parts := tuple(self._words[start:stop])):
                around = keys(context(self._words, start, stop))
                self._known["".join(parts)].setdefault(parts, set()).update(around)


def is_one_word(parts: Parts) -> bool:
    """Whether words mean the same when they are joined.

    A word of grammar mostly turns into something else, often a prefix that negates.

    >>> [is_one_word(tuple(said.split())) for said in ("check up", "no table", "the rapist")]
    [True, False, False]
    """
    if len(parts) == 1 or "-".join(parts) in _SPACED_BOTH_WAYS:
        return True
    first, last, whole = parts[0], parts[-1], "".join(parts)
    if first in _QUANTIFIERS or last in ("self", "selves", "ever", "abouts"):
        return len(parts) == 2 and len(last) > 2
    if BREAK in parts or whole in lexicon.FUNCTION_WORDS or whole in spoken.PARTS:
        return False
    if len(whole) == len(parts):  # Spelled letters.
        return first != "i" and (first != "a" or whole not in ("ah", "ax"))
    if first == "a" and not set(whole[1:]) & set("aeiouy"):  # "A DX", but not "a TV".
        return not acronyms.is_known(whole[1:])
    if first in lexicon.FUNCTION_WORDS and first not in _PARTICLES:
        return False
    return (
        last in _LAST
        or (last == "s" and acronyms.is_acronym(first))
        or (last not in lexicon.FUNCTION_WORDS and len(last) > 1)
    )


def _joined(words: list[str]) -> list[list[str]]:
    """From each position on: one word, two joined, and three joined."""
    pairs = list(map(add, words, words[1:]))
    return [words, pairs, list(map(add, pairs, words[2:]))]


def _places(joined: list[list[str]], wanted: set[str]) -> Iterator[tuple[int, int]]:
    for size, letters in enumerate(joined, 1):
        for start in compress(count(), map(wanted.__contains__, letters)):
            yield start, start + size
