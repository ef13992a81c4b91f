"""Places where all systems agree against the reference, which may then be the one at fault."""

from collections import Counter
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import compress, groupby
from typing import Literal, NamedTuple, get_args

import numpy as np
from rapidfuzz.distance import Indel

from whosaid.metrics import cpwer
from whosaid.metrics.alignment.blind import without_speakers
from whosaid.metrics.alignment.spots import Spots
from whosaid.metrics.alignment.words import word_texts
from whosaid.metrics.comparison import Comparison
from whosaid.metrics.heard import heard
from whosaid.metrics.word_pairs import correct
from whosaid.model.ragged import NOWHERE, sizes_of

FEWEST_SYSTEMS = 3

COMMON = 1 / 500
"""A word that is over this share of the reference is a filler or a small word of grammar."""

FEWEST_FOR_COMMON = 10
"""Of a short reference, every word would be such a share."""

Kind = Literal[
    "other number", "other words", "missing words", "extra words", "spacing", "filler", "stammer"
]
"""The likeliest mistakes first."""

MINOR: tuple[Kind, ...] = ("spacing", "filler", "stammer")
"""Where a careful reference and a fluent system differ, with neither at fault."""


class Mistake(NamedTuple):
    session: str
    kind: Kind
    """What the reference has, if the systems are right."""
    reference: str
    systems: str
    """Both as they are scored."""
    original: str
    """The reference's words before normalizing."""
    speaker: str
    position: int
    """Among the session's reference words, from 1. Missing words have that of the one before."""
    line: int | None
    start: float | None
    before: str
    after: str


class _Stretch(NamedTuple):
    """What lies between two words that a system has right."""

    said: Sequence[int]
    written: list[str]
    elsewhere: bool
    """Whether all of one side is near by in the other, so that only its place is wrong."""


class _Reading(NamedTuple):
    """One system's stretches, by the reference's words."""

    holding: dict[int, _Stretch]
    following: dict[int, _Stretch]
    opening: dict[int, _Stretch]
    """Those at the start of a stream, by its first word."""


class _Place(NamedTuple):
    first: int
    """The reference's first word here or, if it has none, the word before."""
    said: Sequence[int]
    written: list[str]
    opens: bool = False
    """Whether the words come before all of their speaker's, so that `first` is the word after."""


def mistakes(batches: Iterable[Sequence[Comparison]], numerals: Container[str]) -> list[Mistake]:
    """The likeliest first, from every system's comparison on each batch.

    `numerals` are the words in which the normalizer spells numbers out.
    """
    found: list[Mistake] = []
    said, written = Counter[str](), Counter[str]()
    for comparisons in batches:
        spots = Spots(comparisons[0].reference)
        readings = [_reading(_suited(one, comparisons[0])) for one in comparisons]
        # A system with no words in a session has no say there.
        voting = np.array([sizes_of(one.hypothesis.session_words) > 0 for one in comparisons]).T
        for voters in np.unique(voting[voting.sum(axis=1) >= FEWEST_SYSTEMS], axis=0):
            own = (voting == voters).all(axis=1)
            found += [
                _mistake(comparisons[0].sessions[spots.session[place.first]], spots, place)
                for place in _agreed(spots, list(compress(readings, voters)))
                if own[spots.session[place.first]]
            ]
        said.update(spots.words)
        for one in comparisons:
            written.update(word_texts(one.hypothesis))
    often = max(COMMON * said.total(), FEWEST_FOR_COMMON)
    common = {word for word, times in said.items() if times > often}
    found = [one._replace(kind=_kind(one, common, numerals)) for one in found]
    return sorted(found, key=lambda one: _doubt(one, said, written, common))


def _suited(comparison: Comparison, first: Comparison) -> Comparison:
    """By speaker if both sides have several, which overlapping speech does not confuse."""
    if comparison.reference is not first.reference:  # Of its alternatives, all get one reading.
        comparison = replace(comparison, reference=first.reference, _done={})
    blind = without_speakers(comparison)
    if any(sizes_of(s.session_streams).max() < 2 for s in (first.reference, comparison.hypothesis)):
        return blind
    return min(comparison, blind, key=lambda one: one.once(cpwer.align).pairing.errors.sum())


def _reading(comparison: Comparison) -> _Reading:
    right, near = comparison.once(correct), comparison.once(heard)
    words, labels = word_texts(comparison.hypothesis), comparison.hypothesis.positions
    reading = _Reading({}, {}, {})
    for own, label in zip(comparison.reference.positions, cpwer.partners(comparison), strict=True):
        theirs = own[:0] if label == NOWHERE else labels[label]
        ref = np.r_[-1, np.flatnonzero(right.of_ref[own] != NOWHERE), len(own)]
        hyp = np.r_[-1, np.flatnonzero(right.of_hyp[theirs] != NOWHERE), len(theirs)]
        for at in np.flatnonzero((np.diff(ref) > 1) | (np.diff(hyp) > 1)).tolist():
            said, written = own[ref[at] + 1 : ref[at + 1]], theirs[hyp[at] + 1 : hyp[at + 1]]
            partners = near.of_ref[said] if len(said) else near.of_hyp[written]
            texts = [words[word] for word in written.tolist()]
            stretch = _Stretch(said.tolist(), texts, NOWHERE not in partners)
            reading.holding.update(dict.fromkeys(stretch.said, stretch))
            touched = own[max(ref[at], 0) : ref[at + 1]].tolist()
            reading.following.update(dict.fromkeys(touched, stretch))
            if at == 0 and len(own):
                reading.opening[int(own[0])] = stretch
    return reading


def _agreed(spots: Spots, readings: Sequence[_Reading]) -> Iterator[_Place]:
    wrong = set.intersection(*(set(one.holding) for one in readings))
    runs = groupby(enumerate(sorted(wrong)), lambda at: (at[1] - at[0], spots.session[at[1]]))
    for _, run in runs:
        said = [word for _, word in run]
        if (written := _shared(said, [one.holding[said[0]] for one in readings])) is not None:
            yield _Place(said[0], said, written)
    for word in sorted(set.intersection(*(set(one.following) for one in readings)) - wrong):
        if written := _shared([], [one.following[word] for one in readings]):
            yield _Place(word, [], written)
    for word in sorted(set.intersection(*(set(one.opening) for one in readings)) - wrong):
        if written := _shared([], [one.opening[word] for one in readings]):
            yield _Place(word, [], written, opens=True)


def _shared(said: Sequence[int], stretches: Sequence[_Stretch]) -> list[str] | None:
    """What one system has for just these words, if all have it, among errors of their own."""
    exact = [one.written for one in stretches if one.said == said]
    if not exact or any(one.elsewhere for one in stretches):
        return None
    words = min(exact, key=len)
    phrase = f" {' '.join(words)} "
    agree = (
        phrase in f" {' '.join(one.written)} " if words else not one.written for one in stretches
    )
    return words if all(agree) else None


def _mistake(session: str, spots: Spots, place: _Place) -> Mistake:
    first, said, written, opens = place
    follows = not (said or opens)
    return Mistake(
        session=session,
        kind="missing words" if not said else "other words" if written else "extra words",
        reference=" ".join(spots.words[word] for word in said),
        systems=" ".join(written),
        original=spots.original(said),
        speaker=spots.speaker(first),
        position=spots.position(first) - opens,
        line=spots.segment(first).line,
        start=spots.end(first) if follows else spots.start(first),
        before=spots.before(first, including=follows),
        after=spots.after(max(said, default=first), including=opens),
    )


def _kind(one: Mistake, common: set[str], numerals: Container[str]) -> Kind:
    said, written = one.reference.split(), one.systems.split()
    if "".join(said) == "".join(written):
        return "spacing"
    if said and written:
        figures = (any(w in numerals or w[0].isdigit() for w in side) for side in (said, written))
        return "other number" if all(figures) else one.kind
    words = said or written
    reach = len(words) + 1
    beside = one.before.split()[-reach:] + one.after.split()[:reach]
    if all(any(other.startswith(word) for other in beside) for word in words):
        return "stammer"
    fills = common.issuperset(words) and not any(word in numerals for word in words)
    return "filler" if fills else one.kind


def _doubt(
    one: Mistake, said: Counter[str], written: Counter[str], common: set[str]
) -> tuple[float, ...]:
    """A sort key. A slip of the hand leaves a word that no system writes, like the true one."""
    words = one.reference.split(), one.systems.split()
    small = one.kind == "other words" and common.issuperset(words[0] + words[1])
    kind = get_args(Kind).index("extra words" if small else one.kind)
    known = all(written[word] for word in words[0])
    unlike = Indel.normalized_distance(one.reference, one.systems)
    rarity = sum(min((said[word] for word in side), default=0) for side in words)
    return kind, small, known, rarity if known else unlike
