"""cpWER: the edit distance between speakers' streams under the best pairing."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Editops, Levenshtein

from whosaid.metrics.comparison import Comparison
from whosaid.metrics.metric import ByStream, Metric, Tally, edit_columns, edit_parts
from whosaid.metrics.pairing import Align, Pairing, best_pairing
from whosaid.model.ragged import Ints


class Aligned(NamedTuple):
    pairing: Pairing
    edits: list[Editops]
    """Each reference stream's alignment with its partner. jiwer makes the same call."""


def aligner(_: Comparison) -> Align:
    """For `once`: metrics often align the same two streams, which takes long if they are long."""
    return cache(Levenshtein.editops)


def align(comparison: Comparison) -> Aligned:
    editops = comparison.once(aligner)
    pairing = best_pairing(comparison, editops)
    paired = comparison.paired_streams(pairing.partners)
    return Aligned(pairing, list(map(editops, comparison.ref_streams, paired)))


def partners(comparison: Comparison) -> Ints:
    """Each reference stream's hypothesis stream, or `NOWHERE`."""
    return comparison.once(align).pairing.partners


def count(comparison: Comparison) -> Tally:
    return tally("cp", comparison, partners(comparison), *split(comparison.once(align).edits))


def tally(
    prefix: str,
    comparison: Comparison,
    mapping: Ints,
    substitutions: Ints,
    deletions: Ints,
    insertions: Ints,
) -> Tally:
    """The counts of paired streams, to which the labels left over add their words as insertions."""
    extra = comparison.extra_words(mapping)
    counts = {
        f"{prefix}_errors": ByStream(substitutions + deletions + insertions, extra),
        f"{prefix}_substitutions": ByStream(substitutions, 0 * extra),
        f"{prefix}_deletions": ByStream(deletions, 0 * extra),
        f"{prefix}_insertions": ByStream(insertions, extra),
    }
    return Tally(by_stream=counts, partners=mapping)


def split(alignments: Sequence[Editops]) -> tuple[Ints, Ints, Ints]:
    """Substitutions, deletions and insertions, from the number of words that each one matches."""
    sizes = [
        (len(one), one.src_len, one.dest_len, sum([b.size for b in one.as_matching_blocks()]))
        for one in alignments
    ]
    errors, said, written, matched = np.array(sizes, np.intp).reshape(-1, 4).T
    deletions, insertions = errors - (written - matched), errors - (said - matched)
    return errors - deletions - insertions, deletions, insertions


METRIC = Metric(
    "cpWER",
    count,
    rate=("cp_errors", "ref_words"),
    speaker_counts=edit_columns("cp"),
    parts=[
        {"wrong words": "cp_recognition_errors", "wrong speaker": "cp_attribution_errors"},
        edit_parts("cp"),
    ],
    needs_speakers=True,
)
