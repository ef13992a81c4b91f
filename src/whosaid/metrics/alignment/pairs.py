"""Which words are shown one above the other. No two pairs of a speaker cross, so each side reads
in its own order."""

from typing import NamedTuple

import numpy as np

from whosaid.metrics import cpwer
from whosaid.metrics.attribution import attribute, misheard
from whosaid.metrics.comparison import Comparison
from whosaid.metrics.neighbours import pair_off
from whosaid.metrics.places import places
from whosaid.metrics.word_pairs import WordPairs, correct
from whosaid.model.ragged import NOWHERE, Ints, Mask
from whosaid.model.streams import Streams


class Costs(NamedTuple):
    """For each word of one side, the errors that it bears."""

    errors: Ints
    attribution_errors: Ints


def right_pairs(comparison: Comparison) -> WordPairs:
    """The words that cpWER has right.

    Of "yeah ... yeah" with one missing it may take either, so a pair moves to the one that was
    heard, where that passes no other pair.
    """
    found, heard = comparison.once(correct), comparison.once(attribute).heard
    speakers, labels = comparison.reference.word_speaker, comparison.hypothesis.word_speaker
    pairs = WordPairs.none(comparison)
    for stream in comparison.reference.positions:
        ref = stream[found.of_ref[stream] != NOWHERE]
        hyp = found.of_ref[ref]
        ref, hyp = np.r_[-1, ref, len(speakers)], np.r_[-1, hyp, len(labels)]
        for at in 1 + np.flatnonzero(heard.of_ref[ref[1:-1]] != hyp[1:-1]):
            said, written = heard.of_hyp[hyp[at]], heard.of_ref[ref[at]]
            if ref[at - 1] < said < ref[at + 1] and speakers[said] == speakers[ref[at]]:
                ref[at] = said
            elif hyp[at - 1] < written < hyp[at + 1] and labels[written] == labels[hyp[at]]:
                hyp[at] = written
        pairs.add(ref[1:-1], hyp[1:-1])
    return pairs


def aligned_pairs(comparison: Comparison) -> WordPairs:
    """Each reference word and what was written for it under its own speaker, right or wrong."""
    blame = comparison.once(attribute)
    pairs = WordPairs(*(side.copy() for side in comparison.once(right_pairs)))
    _add_in_order(comparison, pairs, *blame.heard.both())
    _add_in_order(comparison, pairs, *misheard(comparison))

    # Beside words that moved, cpWER may substitute one of those and insert the misheard word.
    ref, hyp = (
        np.flatnonzero(np.maximum(*both) == NOWHERE)
        for both in zip(pairs, blame.heard, strict=True)
    )
    where, gaps = comparison.once(places), _gaps(comparison, pairs)
    i, j = pair_off((gaps[0][ref], gaps[1][hyp]), (where.ref[ref], where.hyp[hyp]), where.reach)
    _add_in_order(comparison, pairs, ref[i], hyp[j])
    return pairs


def costs(comparison: Comparison) -> tuple[Costs, Costs]:
    """The breakdown's errors, for each side, with none on a word that is shown as right."""
    blame, right = comparison.once(attribute), comparison.once(right_pairs)
    hyp_right = np.zeros(len(blame.hyp_errors), bool)
    hyp_right[blame.aligned.of_ref[~blame.ref_wrong]] = True
    ref = _exchanged(comparison.reference, ~blame.ref_wrong, right.of_ref != NOWHERE)
    hyp = _exchanged(comparison.hypothesis, hyp_right, right.of_hyp != NOWHERE)
    inserted = blame.aligned.of_hyp == NOWHERE
    return (
        Costs(blame.ref_wrong[ref].astype(int), blame.ref_errors[ref].astype(int)),
        Costs(inserted[hyp].astype(int), blame.hyp_errors[hyp].astype(int)),
    )


def _exchanged(side: Streams, counted: Mask, shown: Mask) -> Ints:
    """For each word, whose errors it takes. The masks differ only among a speaker's equal words."""
    one, other = (
        at[np.lexsort((side.words[at], side.word_speaker[at]))]
        for at in (np.flatnonzero(counted & ~shown), np.flatnonzero(shown & ~counted))
    )
    source = np.arange(len(shown))
    source[one], source[other] = other, one
    return source


def _add_in_order(comparison: Comparison, pairs: WordPairs, ref: Ints, hyp: Ints) -> None:
    """Add those of these pairs whose words are free, and which cross no other."""
    said, written = _gaps(comparison, pairs)
    fits = (pairs.of_ref[ref] == NOWHERE) & (pairs.of_hyp[hyp] == NOWHERE)
    fits &= said[ref] == written[hyp]
    last: dict[int, int] = {}
    for i, j in sorted(zip(ref[fits].tolist(), hyp[fits].tolist(), strict=True)):
        if j > last.get(said[i], -1):
            last[said[i]] = j
            pairs.add(i, j)


def _gaps(comparison: Comparison, pairs: WordPairs) -> tuple[Ints, Ints]:
    """For each side's words, a key that is equal for those of one label between the same pairs."""

    def keys(side: Streams, partner: Ints, label: Ints) -> Ints:
        before = np.zeros(len(partner), np.int64)
        for stream in side.positions:
            before[stream] = np.cumsum(partner[stream] != NOWHERE)
        return label.astype(np.int64) << 32 | before

    reference, hypothesis = comparison.reference, comparison.hypothesis
    return (
        keys(reference, pairs.of_ref, cpwer.partners(comparison)[reference.word_speaker]),
        keys(hypothesis, pairs.of_hyp, hypothesis.word_speaker),
    )
