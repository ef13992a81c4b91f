"""tcpWER: cpWER in which two words may match or substitute only if they are close in time."""

import numpy as np
from numpy.typing import NDArray

from whosaid.metrics.assignment import Grid
from whosaid.metrics.comparison import Comparison
from whosaid.metrics.metric import ByStream, Metric, Tally
from whosaid.metrics.setting import Setting, seconds
from whosaid.model.ragged import Floats, Ints
from whosaid.model.streams import Streams

COLLAR = Setting("tcp_collar", 5.0, seconds, "tcpWER's tolerance (default: 5)")


def count(comparison: Comparison) -> Tally:
    from whosaid.metrics.timed_distance import savings  # Only here, since it imports numba.

    reference, hypothesis = comparison.reference, comparison.hypothesis
    collar = COLLAR.among(comparison.settings)
    middle = np.add(*hypothesis.word_times) / 2
    grid = Grid(reference.session_streams, hypothesis.session_streams)
    saved = savings(
        _timed(reference, comparison.ref_words, *reference.word_times),
        _timed(hypothesis, comparison.hyp_words, middle - collar, middle + collar),
        grid.row_bounds,
        grid.first,
    )
    partners = grid.assign(-saved)
    words = reference.lengths + np.append(hypothesis.lengths, 0)[partners]
    errors = ByStream(words - grid.chosen(saved, partners), comparison.extra_words(partners))
    return Tally(by_stream={"tcp_errors": errors}, partners=partners)


def _timed(
    side: Streams, words: NDArray[np.uint32], start: Floats, end: Floats
) -> tuple[Ints, NDArray[np.uint32], Floats, Floats]:
    order = side.stream_order
    # Rounding makes a word exactly on the collar's edge fall as it does in decimal arithmetic.
    return side.stream_bounds, words[order], start[order].round(9), end[order].round(9)


METRIC = Metric(
    "tcpWER",
    count,
    rate=("tcp_errors", "ref_words"),
    speaker_counts=("tcp_errors",),
    settings=[COLLAR],
    times=True,
)
