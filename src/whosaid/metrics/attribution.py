"""Which errors are words that were heard right and given to someone else."""

from typing import NamedTuple

import numpy as np

from whosaid.metrics.comparison import Comparison
from whosaid.metrics.cpwer import partners
from whosaid.metrics.heard import heard
from whosaid.metrics.neighbours import pair_off
from whosaid.metrics.places import together
from whosaid.metrics.word_pairs import WordPairs, aligned, correct
from whosaid.model.ragged import NOWHERE, Ints, Mask
from whosaid.model.streams import Streams


class Attribution(NamedTuple):
    aligned: WordPairs
    """cpWER's alignment, where an error that equal words could bear is on the one at fault."""
    heard: WordPairs
    ref_wrong: Mask
    """Deleted or substituted."""
    ref_moved: Mask
    hyp_moved: Mask
    """Heard right, but not on the stream that is paired with the speaker's."""
    ref_errors: Mask
    """The deletions and substitutions that are attribution errors."""
    hyp_errors: Mask
    """The insertions that are."""


def attribute(comparison: Comparison) -> Attribution:
    reference, hypothesis = comparison.reference, comparison.hypothesis
    found = comparison.once(heard)
    ref, hyp = found.both()
    at_home = partners(comparison)[reference.word_speaker[ref]] == hypothesis.word_speaker[hyp]
    ref_moved, hyp_moved = (side != NOWHERE for side in found)
    ref_moved[ref[at_home]] = hyp_moved[hyp[at_home]] = False

    ref_right, hyp_right = (side != NOWHERE for side in comparison.once(correct))
    ref_swap = _blame_swaps(reference, ref_right, ref[at_home])
    hyp_swap = _blame_swaps(hypothesis, hyp_right, hyp[at_home])
    ref, hyp = comparison.once(aligned).both()
    ref, hyp = ref_swap[ref], hyp_swap[hyp]
    pairs = WordPairs.none(comparison)
    pairs.add(ref, hyp)

    ref_wrong = ~ref_right[ref_swap]
    ref_errors = ref_moved.copy()
    ref_errors[ref] |= hyp_moved[hyp]
    hyp_errors = hyp_moved & (pairs.of_hyp == NOWHERE)
    return Attribution(
        pairs, found, ref_wrong, ref_moved, hyp_moved, ref_errors & ref_wrong, hyp_errors
    )


def misheard(comparison: Comparison) -> tuple[Ints, Ints]:
    """The substitutions that stand where their word was said, with neither word found elsewhere."""
    blame = comparison.once(attribute)
    ref, hyp = blame.aligned.both()
    lost = (blame.heard.of_ref[ref] == NOWHERE) & (blame.heard.of_hyp[hyp] == NOWHERE)
    lost &= together(comparison, ref, hyp)
    return ref[lost], hyp[lost]


def _blame_swaps(side: Streams, right: Mask, at_home: Ints) -> Ints:
    """For each word, the position whose part in the alignment it takes: mostly its own.

    Of "yeah ... yeah" with one missing, the alignment deletes either. So a word that was heard in
    its place, yet counted wrong, swaps with an equal word of its speaker that was not heard, yet
    counted right. No count changes.
    """
    deserving = np.zeros(len(right), bool)
    deserving[at_home] = True
    wronged, favoured = np.flatnonzero(deserving & ~right), np.flatnonzero(right & ~deserving)

    def kind(at: Ints) -> Ints:
        return side.word_speaker[at] << 32 | side.words[at]

    i, j = pair_off((kind(wronged), kind(favoured)), (wronged, favoured), np.inf)
    swap = np.arange(len(right))
    swap[wronged[i]], swap[favoured[j]] = favoured[j], wronged[i]
    return swap
