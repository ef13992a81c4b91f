"""What a system wrote in place of the terms that it missed. It is shown, and never stored."""

from collections import Counter
from collections.abc import Iterable

import numpy as np

from whosaid.metrics.comparison import Comparison
from whosaid.metrics.term_error_rate.judging import in_words, judge, same_words
from whosaid.metrics.word_pairs import aligned
from whosaid.model.ragged import NOWHERE, Ints

MORE_WORDS = 2
"""A term may come back in this many words more than it has, as "a spring" does for "aspirin"."""

Instead = dict[str | None, Counter[tuple[str, str]]]
"""For each term, and under None for the numbers: how often what was said became what."""


def written_instead(comparisons: Iterable[Comparison]) -> Instead:
    found: Instead = {}
    for comparison in map(in_words, comparisons):
        reference = comparison.reference
        for judged in judge(comparison):
            missed = (column.tolist() for column in judged.said.where(judged.missed))
            for start, size, term in zip(*missed, strict=True):
                said = reference.text(reference.stream_order[start : start + size])
                written = comparison.hypothesis.text(_in_place_of(comparison, start, size))
                found.setdefault(judged.lexicon.terms[term].name, Counter())[said, written] += 1
    return found


def _in_place_of(comparison: Comparison, start: int, size: int) -> Ints:
    """The words between the speaker's nearest right ones or, if those are many, the aligned."""
    reference, pairs = comparison.reference, comparison.once(same_words)
    own = reference.stream_order[start : start + size]

    def unclaimed(written: Ints) -> Ints:
        return written[np.isin(pairs.of_hyp[written], [NOWHERE, *own])]

    before, after = _nearest(comparison, start, -1), _nearest(comparison, start + size - 1, 1)
    if before and after and before[1] < after[1]:
        between = unclaimed(np.arange(before[1] + 1, after[1]))
        if len(between) == before[0] + size + after[0]:  # Its wrong neighbours have a word each.
            return between[before[0] :][:size]
        if len(between) <= size + MORE_WORDS:
            return between
    partners = comparison.once(aligned).of_ref[own]
    return unclaimed(partners[partners != NOWHERE])


def _nearest(comparison: Comparison, place: int, step: int) -> tuple[int, int] | None:
    """How many wrong words part a place from its speaker's next right one, and where that is in
    the hypothesis. The session's edge stands in for it at the end of a stream."""
    reference = comparison.reference
    word = reference.stream_order[place]
    first, end = reference.stream_bounds[reference.word_speaker[word] :][:2]
    opening, closing = comparison.hypothesis.session_words[reference.word_session[word] :][:2]
    for wrong in range(MORE_WORDS + 1):
        if not first <= (place := place + step) < end:
            return wrong, closing if step > 0 else opening - 1
        if (
            partner := comparison.once(same_words).of_ref[reference.stream_order[place]]
        ) != NOWHERE:
            return wrong, partner
    return None
