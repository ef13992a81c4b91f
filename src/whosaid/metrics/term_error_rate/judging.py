"""What became of each occurrence: whether the other side has its words in the same place."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from whosaid.metrics import cpwer
from whosaid.metrics.comparison import Comparison
from whosaid.metrics.heard import heard
from whosaid.metrics.places import lacks_order
from whosaid.metrics.term_error_rate import finding
from whosaid.metrics.term_error_rate.finding import Found
from whosaid.metrics.word_pairs import WordPairs, aligned, correct
from whosaid.model.ragged import NOWHERE, Ints, Mask, bounds_of, sizes_of, sums
from whosaid.model.streams import Streams
from whosaid.model.terms import Lexicon


class Judged(NamedTuple):
    """The occurrences in the sessions that share a lexicon."""

    lexicon: Lexicon
    said: Found
    missed: Mask
    moved: Mask
    """Heard, with a word under another label than the one that cpWER pairs with its speaker."""
    invented: Found


def in_words(comparison: Comparison) -> Comparison:
    """Under `unit = "char"` too, "pain" must not be found in "Spain"."""
    sides = comparison.reference, comparison.hypothesis
    if not any(side.in_words for side in sides):
        return comparison
    reference, hypothesis = (side.in_words or side for side in sides)
    return replace(comparison, reference=reference, hypothesis=hypothesis, _done={})


def judge(comparison: Comparison) -> Iterator[Judged]:
    reference, hypothesis = comparison.reference, comparison.hypothesis
    pairs, partners = comparison.once(same_words), cpwer.partners(comparison)
    for lexicon in dict.fromkeys(comparison.lexicons):
        own = np.array([one is lexicon for one in comparison.lexicons])
        said, written = (_find(side, lexicon, own) for side in (reference, hypothesis))
        number = len(lexicon.terms) - 1
        missed = _lost(said, reference, written, hypothesis, pairs, number)
        mirrored = WordPairs(pairs.of_hyp, pairs.of_ref)
        invented = _lost(written, hypothesis, said, reference, mirrored, number)
        words = said.words(reference)
        label = np.append(hypothesis.word_speaker, NOWHERE)[pairs.of_ref[words]]
        astray = sums(label != partners[reference.word_speaker[words]], bounds_of(said.size))
        moved = (astray > 0) & ~missed
        for ours, theirs in _reworded(comparison, said, missed & (said.term < number), written):
            missed[ours] = invented[theirs] = False
        for ours, theirs in _untraced(comparison, said, missed, written, invented):
            missed[ours], moved[ours], invented[theirs] = False, True, False
        yield Judged(lexicon, said, missed, moved, written.where(invented))


def _reworded(
    comparison: Comparison, said: Found, missed: Mask, written: Found
) -> Iterator[tuple[int, int]]:
    """A term that stands in its place in another form, as "Pfizer" for "Pfizer's", was heard."""
    if not (missed.any() and len(written.start)):
        return
    firsts = comparison.hypothesis.stream_order[written.start].tolist()
    there = {key: at for at, key in enumerate(zip(firsts, written.term.tolist(), strict=True))}
    partner = comparison.once(aligned).of_ref[comparison.reference.stream_order[said.start]]
    for at in missed.nonzero()[0].tolist():
        if (other := there.get((partner[at], said.term[at]))) is not None:
            yield at, other


def _untraced(
    comparison: Comparison, said: Found, missed: Mask, written: Found, invented: Mask
) -> Iterator[tuple[int, int]]:
    """Where no word has a place, a term that one speaker lacks and another has extra has moved."""
    reference, hypothesis = comparison.reference, comparison.hypothesis
    if not (lacking := lacks_order(comparison)).any():
        return

    def each(found: Found, lost: Mask, side: Streams) -> Iterator[tuple[int, object, int]]:
        for at in (lost & lacking[found.session(side)]).nonzero()[0].tolist():
            words = side.stream_order[found.start[at] :][: found.size[at]]
            yield at, (side.word_session[words[0]], side.text(words)), side.word_speaker[words[0]]

    extra: dict[object, dict[int, int]] = {}
    for at, key, label in each(written, invented, hypothesis):
        extra.setdefault(key, {})[at] = label
    for at, key, speaker in each(said, missed, reference):
        own, labels = cpwer.partners(comparison)[speaker], extra.get(key, {})
        if (other := next((one for one in labels if labels[one] != own), None)) is not None:
            del labels[other]
            yield at, other


def same_words(comparison: Comparison) -> WordPairs:
    """The words that the alignment matches, and those heard in their place under another label."""
    reference, hypothesis = comparison.reference, comparison.hypothesis
    right = comparison.once(correct)
    # With one stream a side, cpWER's alignment is WER's, and no word can be anywhere else.
    several = np.maximum(*(sizes_of(side.session_streams) for side in (reference, hypothesis))) > 1
    if not several.any():
        return right
    partner = np.where(several[reference.word_session], comparison.once(heard).of_ref, right.of_ref)
    ref = reference.stream_order[partner[reference.stream_order] != NOWHERE]
    hyp = partner[ref]
    # Two drugs in each other's place were both heard nearby, but out of their speaker's order.
    same = np.diff(reference.word_speaker[ref]) == 0
    crosses, adjoins = same & (np.diff(hyp) < 0), same & (np.diff(hyp) == 1)
    kept = (right.of_ref[ref] == hyp) | ~_either_end(crosses, len(ref))
    kept |= _either_end(adjoins, len(ref))
    pairs = WordPairs.none(comparison)
    pairs.add(ref[kept], hyp[kept])
    return pairs


def _either_end(steps: Mask, size: int) -> Mask:
    """For each item, whether the step to it or the step from it is marked."""
    marked = np.zeros(size, bool)
    marked[1:] |= steps
    marked[:-1] |= steps
    return marked


def _find(side: Streams, lexicon: Lexicon, sessions: Mask) -> Found:
    if lexicon not in side.terms:  # A reference is searched once for all systems.
        parts = [finding.listed(side, lexicon)] if lexicon.by_letters else []
        if lexicon.numbers:
            parts.append(finding.numbers(side, lexicon.numbers, len(lexicon.terms) - 1))
        side.terms[lexicon] = finding.joined(parts)
    found = Found(*side.terms[lexicon])
    return found.where(sessions[found.session(side)])


def _lost(
    own: Found, side: Streams, theirs: Found, other: Streams, pairs: WordPairs, number: int
) -> Mask:
    """Which occurrences the other side lacks. `pairs.of_ref` is of this side, whichever it is."""
    bounds, partner = bounds_of(own.size), pairs.of_ref[own.words(side)]
    wrong = partner == NOWHERE
    if wrong.all():
        return np.ones(len(own.start), bool)
    place = np.empty(len(other.words), np.intp)
    place[other.stream_order] = np.arange(len(place))
    spare = pairs.of_hyp == NOWHERE

    # Between two words of a phrase there may be only what somebody else said meanwhile.
    first, second = partner[:-1], partner[1:]
    inserted = bounds_of(spare)
    follows = place[second] == place[first] + 1
    follows |= (second > first) & (inserted[second] == inserted[first])
    follows[bounds[1:-1] - 1] = True
    wrong[1:] |= ~follows

    # "Twenty" was not heard where "twenty five" was written.
    figures = theirs.where(theirs.term == number)
    runs, words = bounds_of(figures.size), figures.words(other)
    grown = np.zeros(len(place), bool)
    grown[words] = (sums(spare[words], runs) > 0).repeat(figures.size)
    wrong |= grown[partner] & (own.term == number).repeat(own.size)
    lost: Ints = sums(wrong, bounds)
    return lost > 0
