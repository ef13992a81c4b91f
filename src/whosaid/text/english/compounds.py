"""Spacing: "night time" for "nighttime". A hypothesis is given the reference's own."""

# ruff: noqa: SIM905

from collections.abc import Iterable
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
        self._words, self._vocabulary, self._joined = words, {*words}, _joined(words)

    def respell(self, hypothesis: Words) -> None:
        """Split or join words wherever the reference has the same letters spaced otherwise."""
        words, vocabulary = hypothesis.words, {*hypothesis.words}
        # Where one side has apart what the other has as a word.
        ours = _apart(words, _joined(words), self._vocabulary)
        theirs = _apart(self._words, self._joined, vocabulary)
        if not (ours or theirs):
            return
        doubtful = {"".join(parts) for _, parts in ours + theirs}
        if unseen := doubtful - vocabulary:
            theirs += _apart(self._words, self._joined, unseen)
        known: dict[str, dict[Parts, set[tuple[int, Context]]]] = {one: {} for one in doubtful}
        for start, parts in _whole(self._words, doubtful) + theirs:
            around = keys(context(self._words, start, start + len(parts)))
            known["".join(parts)].setdefault(parts, set()).update(around)

        done, extra = 0, list[int]()
        for start, own in sorted(ours + _whole(words, doubtful), key=lambda x: (x[0], -len(x[1]))):
            spellings = known["".join(own)]
            if start < done or spellings.keys() == {own}:
                continue
            # The reference may have both spellings. Then the words around tell which is here.
            around = keys(context(words, start, start + len(own)))
            _, _, best = max(
                ([key in places for key in around], parts == own, parts)
                for parts, places in spellings.items()
            )
            if best != own:
                done = start + len(own)
                hypothesis.replace(start, " ".join(best))
                extra += range(start + 1, done)
        if extra:
            hypothesis.remove(extra)


def is_one_word(parts: Parts) -> bool:
    """Whether words mean the same when they are joined.

    A word of grammar mostly turns into something else, often a prefix that negates.

    >>> [is_one_word(tuple(said.split())) for said in ("check up", "no table", "the rapist")]
    [True, False, False]
    """
    if "-".join(parts) in _SPACED_BOTH_WAYS:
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


def _joined(words: list[str]) -> tuple[list[str], list[str]]:
    """From each position on, two words joined, and three."""
    pairs = list(map(add, words, words[1:]))
    return pairs, list(map(add, pairs, words[2:]))


def _apart(
    words: list[str], joined: Iterable[list[str]], wanted: set[str]
) -> list[tuple[int, Parts]]:
    return [
        (start, parts)
        for size, letters in enumerate(joined, 2)
        if not wanted.isdisjoint(letters)
        for start in compress(count(), map(wanted.__contains__, letters))
        if is_one_word(parts := tuple(words[start : start + size]))
    ]


def _whole(words: list[str], wanted: set[str]) -> list[tuple[int, Parts]]:
    return [(at, (words[at],)) for at in compress(count(), map(wanted.__contains__, words))]
