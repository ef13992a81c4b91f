"""Which words were heard right, under whichever label."""

import numpy as np

from whosaid.metrics.comparison import Comparison
from whosaid.metrics.neighbours import pair_off
from whosaid.metrics.places import Places, by_order, near, places, together
from whosaid.metrics.word_pairs import WordPairs, correct
from whosaid.model.ragged import NOWHERE, Floats, Ints

SAME_SPOT = 2.0
"""How far off, in words, order may place a word whose time does not fit."""


def heard(comparison: Comparison) -> WordPairs:
    """cpWER's correct words, and each missed word with the same word wrongly present near it."""
    where, session = comparison.once(places), comparison.reference.word_session
    ref, hyp = comparison.once(correct).both()
    # cpWER knows nothing of place, and may match a "yeah" with one said a minute later.
    close = near(comparison, ref, hyp)
    pairs = WordPairs.none(comparison)
    pairs.add(ref[close], hyp[close])
    said, written = _leftovers(comparison, pairs)
    pairs.add(*_pair(comparison, said, written, where, where.reach[session[said]]))

    said, written = _leftovers(comparison, pairs)
    said = said[where.timed[session[said]]]
    if len(said):  # Within a long segment, order knows better than a guessed time.
        said, written = _pair(comparison, said, written, comparison.once(by_order), SAME_SPOT)
        possible = together(comparison, said, written)
        pairs.add(said[possible], written[possible])

    free = (pairs.of_ref[ref] == NOWHERE) & (pairs.of_hyp[hyp] == NOWHERE)
    pairs.add(ref[free], hyp[free])
    return pairs


def _leftovers(comparison: Comparison, pairs: WordPairs) -> tuple[Ints, Ints]:
    """Each side's unpaired words, less most of those that the other side cannot pair."""
    ref, hyp = ((side == NOWHERE).nonzero()[0] for side in pairs)
    slots = 8 * (len(ref) + len(hyp)) + 1
    said, written = (kind % slots for kind in _kinds(comparison, ref, hyp))
    in_ref, in_hyp = np.zeros((2, slots), bool)
    in_ref[said] = in_hyp[written] = True
    return ref[in_hyp[said]], hyp[in_ref[written]]


def _kinds(comparison: Comparison, ref: Ints, hyp: Ints) -> tuple[Ints, Ints]:
    """For words of each side, a number that those of one spelling and one session share."""
    spellings = len(comparison.reference.vocabulary) + 1
    return (
        comparison.reference.word_session[ref] * spellings + comparison.ref_words[ref],
        comparison.hypothesis.word_session[hyp] * spellings + comparison.hyp_words[hyp],
    )


def _pair(
    comparison: Comparison, ref: Ints, hyp: Ints, where: Places, reach: float | Floats
) -> tuple[Ints, Ints]:
    i, j = pair_off(_kinds(comparison, ref, hyp), (where.ref[ref], where.hyp[hyp]), reach)
    return ref[i], hyp[j]
