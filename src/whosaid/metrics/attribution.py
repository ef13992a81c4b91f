"""Which errors are words that were heard right and given to someone else."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from whosaid.metrics.comparison import Comparison
from whosaid.metrics.heard import heard
from whosaid.metrics.neighbours import pair_off
from whosaid.metrics.places import together
from whosaid.metrics.word_pairs import (
    NOWHERE,
    Mask,
    Positions,
    WordPairs,
    aligned,
    correct,
    partners,
)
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
    found = heard(comparison)
    ref, hyp = found.both()
    at_home = comparison.once(partners)[reference.word_speaker[ref]] == hypothesis.word_speaker[hyp]
    ref_moved, hyp_moved = (side != NOWHERE for side in found)
    ref_moved[ref[at_home]] = hyp_moved[hyp[at_home]] = False

    ref_right, hyp_right = (side != NOWHERE for side in comparison.once(correct))
    ref_seat = _reseated(reference, ref_right, ref[at_home])
    hyp_seat = _reseated(hypothesis, hyp_right, hyp[at_home])
    ref, hyp = comparison.once(aligned).both()
    ref, hyp = ref_seat[ref], hyp_seat[hyp]
    pairs = WordPairs.none(comparison)
    pairs.add(ref, hyp)

    ref_wrong = ~ref_right[ref_seat]
    ref_errors = ref_moved.copy()
    ref_errors[ref] |= hyp_moved[hyp]
    hyp_errors = hyp_moved & (pairs.of_hyp == NOWHERE)
    return Attribution(
        pairs, found, ref_wrong, ref_moved, hyp_moved, ref_errors & ref_wrong, hyp_errors
    )


def misheard(comparison: Comparison) -> tuple[Positions, Positions]:
    """The substitutions that stand where their word was said, with neither word found elsewhere."""
    blame = comparison.once(attribute)
    ref, hyp = blame.aligned.both()
    lost = (blame.heard.of_ref[ref] == NOWHERE) & (blame.heard.of_hyp[hyp] == NOWHERE)
    lost &= together(comparison, ref, hyp)
    return ref[lost], hyp[lost]


def _reseated(side: Streams, right: Mask, at_home: Positions) -> Positions:
    """Swap each word that is in its place yet counted wrong with an equal one that is the reverse.

    Of "yeah ... yeah" with one missing, the alignment deletes either. No count changes.
    """
    deserving = np.zeros(len(right), bool)
    deserving[at_home] = True
    wronged, favoured = np.flatnonzero(deserving & ~right), np.flatnonzero(right & ~deserving)

    def kind(at: Positions) -> NDArray[np.int64]:
        return side.word_speaker[at].astype(np.int64) << 32 | side.words[at]

    i, j = pair_off((kind(wronged), kind(favoured)), (wronged, favoured), np.inf)
    seat = np.arange(len(right))
    seat[wronged[i]], seat[favoured[j]] = favoured[j], wronged[i]
    return seat
