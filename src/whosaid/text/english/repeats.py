"""Stammered repeats: a word or a short phrase said again at once counts once.

Each side drops those within a segment. But sides cut their segments differently, and a speaker's
"yeah" in two turns is two words. So where the reference has the same run of repeats, a hypothesis
keeps as much of it as the reference does.
"""

from collections.abc import Callable, Iterable, Sequence
from itertools import groupby
from operator import eq
from typing import NamedTuple

from whosaid.text.english import lexicon, spoken
from whosaid.text.speech import BREAK, Context, Words, context, keys

_MOST_COPIES = {1: 5, 2: 3, 3: 3, 4: 3}
"""By the words in a phrase. More copies are a recognizer's loop, and all of them count."""

_NEVER = {*spoken.CARDINALS, BREAK}

Phrase = tuple[str, ...]


class Run(NamedTuple):
    words: list[str]
    start: int
    stop: int
    kept: int
    """How many of its words stay if each segment drops its own repeats."""

    def keys(self) -> list[tuple[int, Context]]:
        return keys(context(self.words, self.start, self.stop))


class Known:
    """The reference's runs, to be found by their neighbours."""

    def __init__(self, runs: Iterable[tuple[Phrase, Run]], texts: Sequence[str]) -> None:
        self.texts = set(texts)
        self._runs: dict[Phrase, list[Run]] = {}
        self._across: set[Phrase] = set()
        for phrase, run in runs:
            self._runs.setdefault(phrase, []).append(run)
            if run.kept >= 2 * len(phrase):
                self._across.add(phrase)
        self._places: dict[Phrase, dict[object, dict[tuple[int, int], None]]] = {}

    def may_change(self, phrase: Phrase, run: Run) -> bool:
        return phrase in (self._runs if run.kept >= 2 * len(phrase) else self._across)

    def kept(self, phrase: Phrase, run: Run, cut_alike: bool) -> int:
        """How many words of a hypothesis's run to keep."""
        if phrase not in self._places:
            places = self._places[phrase] = {}
            for one in self._runs[phrase]:
                for key in one.keys():  # noqa: SIM118
                    places.setdefault(key, {})[one.stop - one.start, one.kept] = None
        own = run.stop - run.start
        # Segments that the reference has too are right as they are, short of strong evidence.
        for key in run.keys()[: 1 if cut_alike else None]:
            if found := self._places[phrase].get(key):
                length, kept = min(found, key=lambda x: (abs(x[0] - own), abs(x[1] - run.kept)))
                return max(min(own, kept), run.kept - (length - kept), len(phrase))
        return run.kept


def dropped(text: str) -> str:
    """One normalized text without its repeats.

    >>> dropped("i i think it is it is five five two")
    'i think it is five five two'
    """
    words = text.split()
    doubled, has_phrases = _echoes(words)
    if not has_phrases:
        if not doubled:
            return text
        if len(doubled) == len({*doubled}):  # The usual stammers, which need no search.
            for word in {*doubled} - _NEVER:
                text = f" {text} ".replace(f" {word} {word} ", f" {word} ")[1:-1]
            return text
    for size in _sizes(doubled, has_phrases):
        for start, stop in reversed(_spans(words, size)):
            del words[start : start + _spare(stop - start, size)]
    return " ".join(words)


def drop(side: Words, reference: Callable[[], Known] | None = None) -> list[tuple[Phrase, Run]]:
    """Drop the repeats of one side of a session, and give all its runs."""
    runs = []
    for size in _sizes(*_echoes(side.words)):
        words, segments, extra = side.words, side.segments, list[int]()
        for start, stop in _spans(words, size):
            if segments[start] == segments[stop - 1]:
                own = [*range(start, start + _spare(stop - start, size))]
            else:
                parts = (list(at) for _, at in groupby(range(start, stop), segments.__getitem__))
                own = [at for part in parts for at in part[: _spare(len(part), size)]]
            phrase = tuple(words[start : start + size])
            run = Run(words, start, stop, stop - start - len(own))
            runs.append((phrase, run))
            if reference and (known := reference()).may_change(phrase, run):
                cut_alike = known.texts.issuperset(map(side.original, (start, stop - 1)))
                spare = stop - start - known.kept(phrase, run, cut_alike)
                own += sorted({*range(start, stop)}.difference(own))
                del own[spare // size * size :]
            extra += own
        if extra:
            side.remove(extra)
    return runs


def _echoes(words: list[str]) -> tuple[list[str], bool]:
    """The words that come twice in a row, up to where a phrase may be repeated, and if one may.

    This one pass spares most texts a search for each size of phrase.
    """
    doubled = []
    one = two = three = four = ""
    echoes = 0
    for word in words:
        if word == one:
            doubled.append(word)
            continue
        if word != two and word != three and word != four:
            echoes = 0
        elif (echoes := echoes + 1) >= (2 if word == two else 3):
            return doubled, True
        four, three, two = three, two, one
        one = word
    return doubled, False


def _sizes(doubled: list[str], has_phrases: bool) -> Iterable[int]:
    return _MOST_COPIES if has_phrases else [1] * bool(doubled)


def _spans(words: list[str], size: int) -> list[tuple[int, int]]:
    """Where a phrase of `size` words goes on for two copies or more."""
    echoes, copy = bytes(map(eq, words, words[size:])) + b"\0", b"\1" * size
    spans, stop = [], 0
    while (start := echoes.find(copy, stop)) >= 0:
        stop = echoes.find(0, start)
        phrase = words[start : start + size]
        if size > 1 and (phrase[: size // 2] == phrase[size // 2 :] or phrase == phrase[:1] * 3):
            continue  # A loop of a shorter phrase is no stammer of a longer one.
        # Numbers are repeated on purpose, but "one of, one of" is a stammer.
        if _NEVER.isdisjoint(phrase) or (
            size > 1 and {*phrase} - lexicon.FUNCTION_WORDS == {"one"}
        ):
            spans.append((start, stop + size))
    return spans


def _spare(length: int, size: int) -> int:
    """How many words go from a run within one segment."""
    copies = length // size
    return (copies - 1) * size if 0 < copies <= _MOST_COPIES[size] else 0
