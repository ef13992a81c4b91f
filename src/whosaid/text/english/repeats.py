"""Stammered repeats: a word or a short phrase said again at once counts once.

Each side drops those within a segment. But sides cut their segments differently, and a speaker's
"yeah" in two turns is two words. So where the reference has the same run of repeats, a hypothesis
keeps as much of it as the reference does.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from operator import eq
from typing import NamedTuple

from whosaid.text.english import lexicon, spoken
from whosaid.text.speech import BREAK, Context, Words, context, keys

_MOST_COPIES = {1: 5, 2: 3, 3: 3, 4: 3}
"""By the words in a phrase. More copies are a recognizer's loop, and all of them count."""

_MATCHES = {size: re.compile(b"\1" * size + b"\1*").finditer for size in _MOST_COPIES}
_NEVER = {*spoken.CARDINALS, BREAK}


class Run(NamedTuple):
    phrase: tuple[str, ...]
    around: Context
    length: int
    kept: int


class Known:
    """The reference's runs, to be found by their neighbours."""

    def __init__(self, runs: Sequence[Run], texts: Sequence[str]) -> None:
        self.texts = set(texts)
        self._runs: dict[object, dict[tuple[int, int], None]] = {}
        for phrase, around, length, kept in runs:
            for key in keys(around):
                self._runs.setdefault((phrase, key), {})[length, kept] = None

    def kept(self, run: Run, cut_alike: bool) -> int:
        """How many words of a hypothesis's run to keep."""
        # Segments that the reference has too are right as they are, short of strong evidence.
        for key in keys(run.around)[: 1 if cut_alike else None]:
            if found := self._runs.get((run.phrase, key)):
                length, kept = min(
                    found, key=lambda one: (abs(one[0] - run.length), abs(one[1] - run.kept))
                )
                return max(min(run.length, kept), run.kept - (length - kept))
        return run.kept


def dropped(text: str) -> str:
    """One normalized text without its repeats.

    >>> dropped("i i think it is it is five five two")
    'i think it is five five two'
    """
    words = text.split()
    length = len(words)
    doubles = length - len({*words})  # A repeated phrase needs as many of these as it has words.
    for size in _MOST_COPIES:
        if doubles < size:
            break
        if b"\1" * size in bytes(map(eq, words, words[size:])):
            for start, stop in reversed(list(_spans(words, size))):
                del words[start : start + _spare(stop - start, size)]
    return text if len(words) == length else " ".join(words)


def drop(side: Words, reference: Callable[[], Known] | None = None) -> list[Run]:
    """Drop the repeats of one side of a session, and give all its runs."""
    runs = []
    for size in _MOST_COPIES:
        words, extra = side.words, list[int]()
        for start, stop in _spans(words, size):
            own: list[int] = []
            for _, positions in groupby(range(start, stop), side.segments.__getitem__):
                within = list(positions)
                own += within[: _spare(len(within), size)]
            phrase, length = tuple(words[start : start + size]), stop - start
            runs.append(Run(phrase, context(words, start, stop), length, length - len(own)))
            if reference:
                known = reference()
                cut_alike = known.texts.issuperset(map(side.original, (start, stop - 1)))
                kept = max(known.kept(runs[-1], cut_alike), size)
                own += sorted({*range(start, stop)}.difference(own))
                del own[(length - kept) // size * size :]
            extra += own
        if extra:
            side.remove(extra)
    return runs


def _spans(words: list[str], size: int) -> Iterator[tuple[int, int]]:
    """Where a phrase of `size` words goes on for two copies or more."""
    for match in _MATCHES[size](bytes(map(eq, words, words[size:]))):
        start, stop = match.span()
        phrase = words[start : start + size]
        # A loop of a shorter phrase is no stammer of a longer one.
        if (size > 1 and phrase[: size // 2] == phrase[size // 2 :]) or phrase == phrase[:1] * 3:
            continue
        # Numbers are repeated on purpose, but "one of, one of" is a stammer.
        is_pronoun = size > 1 and {*phrase} - lexicon.FUNCTION_WORDS == {"one"}
        if is_pronoun or _NEVER.isdisjoint(phrase):
            yield start, stop + size


def _spare(length: int, size: int) -> int:
    """How many words go from a run within one segment."""
    copies = length // size
    return (copies - 1) * size if 0 < copies <= _MOST_COPIES[size] else 0
