"""cpWER's alignment, word by word. A word is known by its position in spoken order."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from rapidfuzz.distance import Editops

from whosaid.metrics import cpwer
from whosaid.metrics.comparison import Comparison
from whosaid.model.ragged import NOWHERE, Ints, Mask, ranges


class WordPairs(NamedTuple):
    """One to one: each reference word's hypothesis word or `NOWHERE`, and the other way."""

    of_ref: Ints
    of_hyp: Ints

    @classmethod
    def none(cls, comparison: Comparison) -> "WordPairs":
        return cls(
            *(np.full(len(w), NOWHERE) for w in (comparison.ref_words, comparison.hyp_words))
        )

    def add(self, ref: Ints, hyp: Ints) -> None:
        self.of_ref[ref], self.of_hyp[hyp] = hyp, ref

    def both(self) -> tuple[Ints, Ints]:
        """The pairs, in the reference's order."""
        ref = np.flatnonzero(self.of_ref != NOWHERE)
        return ref, self.of_ref[ref]


def paired_words(alignments: Sequence[Editops]) -> tuple[Mask, Mask]:
    """Of each side's words, alignment after alignment, those that are matched or substituted."""
    deleted: list[int] = []
    inserted: list[int] = []
    said = written = 0
    for alignment in alignments:
        steps: list[Any] = alignment.as_list()  # rapidfuzz's stubs give these five fields.
        deleted += [said + at for tag, at, _ in steps if tag == "delete"]
        inserted += [written + at for tag, _, at in steps if tag == "insert"]
        said, written = said + alignment.src_len, written + alignment.dest_len
    ref, hyp = np.ones(said, bool), np.ones(written, bool)
    ref[deleted] = hyp[inserted] = False
    return ref, hyp


def aligned(comparison: Comparison) -> WordPairs:
    """The correct and the substituted words. The others are deleted or inserted."""
    reference, hypothesis = comparison.reference, comparison.hypothesis
    ref, hyp = paired_words(comparison.once(cpwer.align).edits)
    partners = cpwer.partners(comparison)
    partners = partners[partners != NOWHERE]
    written = ranges(hypothesis.stream_bounds[partners], hypothesis.lengths[partners])
    pairs = WordPairs.none(comparison)
    pairs.add(reference.stream_order[ref], hypothesis.stream_order[written[hyp]])
    return pairs


def correct(comparison: Comparison) -> WordPairs:
    ref, hyp = comparison.once(aligned).both()
    same = comparison.ref_words[ref] == comparison.hyp_words[hyp]
    pairs = WordPairs.none(comparison)
    pairs.add(ref[same], hyp[same])
    return pairs
