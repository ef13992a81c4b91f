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
    reference, hypothesis = comparison.reference, comparison.hypothesis
    pairs, order = comparison.once(same_words), reference.stream_order
    own = order[start : start + size]
    stream, session = reference.word_speaker[own[0]], reference.word_session[own[0]]
    first, end = reference.stream_bounds[stream : stream + 2]
    before = pairs.of_ref[order[max(first, start - MORE_WORDS - 1) : start]]
    after = pairs.of_ref[order[start + size : min(end, start + size + MORE_WORDS + 1)]]
    edges = hypothesis.session_words[session : session + 2]
    opening = [edges[0] - 1] * int(start - first <= MORE_WORDS) + [*before[before != NOWHERE]]
    closing = [*after[after != NOWHERE]] + [edges[1]] * int(end - start - size <= MORE_WORDS)
    if opening and closing and opening[-1] < closing[0]:
        between = np.arange(opening[-1] + 1, closing[0])
        between = between[np.isin(pairs.of_hyp[between], [NOWHERE, *own])]
        if len(between) <= size + MORE_WORDS:
            return between
    partners = comparison.once(aligned).of_ref[own]
    partners = partners[partners != NOWHERE]
    # A word that stands for another of the reference is beside this one only by chance.
    free: Ints = partners[np.isin(pairs.of_hyp[partners], [NOWHERE, *own])]
    return free
