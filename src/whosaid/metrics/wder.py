"""WDER: of the words that WER's alignment matches or substitutes, those on the wrong speaker."""

import numpy as np

from whosaid.metrics.assignment import Grid
from whosaid.metrics.comparison import Comparison
from whosaid.metrics.cpwer import aligner
from whosaid.metrics.metric import Metric, Tally
from whosaid.metrics.word_pairs import paired_words
from whosaid.model.ragged import sums


def count(comparison: Comparison) -> Tally:
    reference, hypothesis = comparison.reference, comparison.hypothesis
    alignments = list(map(comparison.once(aligner), *comparison.session_strings()))
    said, given = paired_words(alignments)
    grid = Grid(reference.session_streams, hypothesis.session_streams)
    cells = grid.cell(reference.word_speaker[said], hypothesis.word_speaker[given])
    together = np.bincount(cells, minlength=grid.row_bounds[-1])
    right = sums(grid.chosen(together, grid.assign(-together)), reference.session_streams)
    words = sums(said, reference.session_words)
    return Tally({"wder_errors": words - right, "wder_words": words})


METRIC = Metric(
    "WDER",
    count,
    rate=("wder_errors", "wder_words"),
    session_counts={"wder_errors": int, "wder_words": int},
    needs_order=True,
    is_share=True,
)
