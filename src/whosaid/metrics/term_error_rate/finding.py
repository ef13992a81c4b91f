"""Where one side has the listed terms and the numbers. A term lies within one speaker's words."""

import re
from collections.abc import Callable, Container, Sequence
from itertools import accumulate, count, pairwise
from typing import NamedTuple

import numpy as np

from whosaid.model.ragged import NOWHERE, Ints, Mask, owners, ranges
from whosaid.model.streams import Streams
from whosaid.model.terms import Lexicon, NumberWords, Words

_FIGURE = re.compile(r"[-+$€£¥₹(.]*\d")
_SCALES = {"hundred", "thousand", "million", "billion"}
_POINTING = {"no", "this", "that", "the", "which", "any", "every", "some", "another", "other"}
_POINTING |= {"each", "last", "next", "first", "second"}


class Found(NamedTuple):
    """Occurrences, each a run of places in `Streams.stream_order`."""

    start: Ints
    size: Ints
    term: Ints
    """Its position in the lexicon."""

    def where(self, keep: Mask | Ints) -> "Found":
        return Found(self.start[keep], self.size[keep], self.term[keep])

    def words(self, side: Streams) -> Ints:
        """The positions of their words in spoken order, one occurrence after the other."""
        return side.stream_order[ranges(self.start, self.size)]

    def session(self, side: Streams) -> Ints:
        return side.word_session[side.stream_order[self.start]]


def joined(parts: Sequence[Found]) -> Found:
    empty = Found(*np.empty((3, 0), np.intp))
    return Found(*map(np.concatenate, zip(empty, *parts, strict=True)))


def listed(side: Streams, lexicon: Lexicon) -> Found:
    """All occurrences but those inside a longer one, in order.

    Every place is followed word by word while its letters begin some term. Places with the same
    words are followed as one, so the work hardly grows with the list.
    """
    vocabulary, ids = np.array(side.vocabulary, object), side.words.take(side.stream_order)
    ends = side.stream_bounds[1:].repeat(side.lengths)
    # For each distinct phrase, its words and its letters; for each place, its phrase.
    words, letters = vocabulary[:, None], vocabulary
    start, phrase = np.arange(len(ids)), ids.astype(np.intp)
    found = []
    for size in count(1):
        alive = _among(letters.tolist(), lexicon.beginnings)
        words, letters, kept = words[alive], letters[alive], alive[phrase].nonzero()[0]
        start, phrase = start[kept], (alive.cumsum() - 1)[phrase[kept]]
        if not len(start):
            break
        term, whole = np.full(len(words), NOWHERE), _among(letters.tolist(), lexicon.by_letters)
        term[whole] = [_term_of(tuple(own), lexicon) for own in words[whole].tolist()]
        found.append(Found(start, np.full(len(start), size), term[phrase]).where(term[phrase] >= 0))

        room = start + size < ends[start]
        start, phrase = start[room], phrase[room]
        steps, phrase = np.unique(phrase * len(vocabulary) + ids[start + size], return_inverse=True)
        before, last = np.divmod(steps, len(vocabulary))
        words = np.column_stack([words[before], vocabulary[last]])
        letters = letters[before] + vocabulary[last]
    every = joined(found)
    every = every.where(np.lexsort((-every.size, every.start)))
    reach = np.maximum.accumulate(every.start + every.size)
    return every.where(np.diff(reach, prepend=0) > 0)


def numbers(side: Streams, known: NumberWords, term: int) -> Found:
    """Each run of number words that a speaker says without anyone else in between."""
    order = side.stream_order
    ids, stream = side.words.take(order), owners(side.stream_bounds)
    # Whether a word goes on from the one before it. The last entry ends the last word.
    goes_on = np.zeros(len(ids) + 1, bool)
    goes_on[1:-1] = (np.diff(order) == 1) & (np.diff(stream) == 0)

    def among(words: Container[str]) -> Mask:
        return _among(side.vocabulary, words).take(ids)

    def after(marked: Mask) -> Mask:
        return np.roll(marked, 1) & goes_on[:-1]

    def before(marked: Mask) -> Mask:
        return np.roll(marked, -1) & goes_on[1:]

    named = among(_number_words(side.vocabulary, known))
    joins = among(known.points) & after(named)
    if known.english:
        joins |= (among({"and"}) & after(among(_SCALES))) | among({"minus"})
        # As in "the first one", "one second" and "no one", these are mostly no numbers.
        tens = among({word for word in known.names if word.endswith("ty")} | _SCALES)
        named &= ~among({"first", "second"}) | after(tens | joins)
        named &= ~(among({"one"}) & after(among(_POINTING)) & ~before(named | among(known.points)))
    inside = named | (joins & before(named))
    start, last = (inside & ~after(inside)).nonzero()[0], (inside & ~before(inside)).nonzero()[0]
    return Found(start, last + 1 - start, np.full(len(start), term))


def _number_words(vocabulary: Sequence[str], known: NumberWords) -> set[str]:
    # The rules mark a number that is written with other digits, as in "five(125)".
    marked = {word for word in vocabulary if word[-1] == ")" and word.split("(")[0] in known.names}
    return {*known.names, *filter(_FIGURE.match, vocabulary), *marked}


def _among(words: Sequence[str], wanted: Container[str]) -> Mask:
    return np.fromiter(map(wanted.__contains__, words), bool, len(words))


def _term_of(words: Words, lexicon: Lexicon) -> int:
    """The term that has these words or, failing that, the same in another spacing."""
    forms, is_one_word = lexicon.by_letters["".join(words)], lexicon.is_one_word
    if words in forms or not is_one_word:
        return forms.get(words, NOWHERE)
    return next((at for own, at in forms.items() if _respaced(own, words, is_one_word)), NOWHERE)


def _respaced(one: Words, other: Words, is_one_word: Callable[[Words], bool]) -> bool:
    """Whether phrases of the same letters differ only in compounds, such as "hay fever"."""
    ends = [[0, *accumulate(map(len, words))] for words in (one, other)]
    for a, b in pairwise(sorted({*ends[0]} & {*ends[1]})):
        pieces = (w[e.index(a) : e.index(b)] for w, e in zip((one, other), ends, strict=True))
        whole, parts = sorted(pieces, key=len)
        if whole[1:] or (parts[1:] and not is_one_word(parts)):
            return False
    return True
