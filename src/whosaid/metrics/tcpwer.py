"""tcpWER: cpWER in which two words may match or substitute only if they are close in time."""

from collections.abc import Callable
from typing import Any

import numba
import numpy as np
from numpy.typing import NDArray

from whosaid.metrics.assignment import assign, with_leftovers
from whosaid.metrics.comparison import Comparison, Tally
from whosaid.model.streams import Streams

Side = tuple[NDArray[np.int64], NDArray[np.uint32], NDArray[np.float64], NDArray[np.float64]]
"""Where each stream begins; then the words, their starts and their ends, stream after stream."""


def count(comparison: Comparison, tally: Tally) -> None:
    reference, hypothesis = comparison.reference, comparison.hypothesis
    collar = comparison.settings.tcp_collar
    middle = np.add(*hypothesis.word_times) / 2
    saved = _savings(
        _side(reference, comparison.ref_words, *reference.word_times),
        _side(hypothesis, comparison.hyp_words, middle - collar, middle + collar),
    )
    rows = []
    for ref, hyp in with_leftovers(assign(-saved), *saved.shape):
        row = comparison.speaker_row(ref, hyp)
        saving = 0 if ref is None or hyp is None else int(saved[ref, hyp])
        rows.append(row | {"tcp_errors": row["ref_words"] + row["hyp_words"] - saving})
    tally.map_speakers("tcpwer", rows)
    tally.counts["tcp_errors"] = sum(row["tcp_errors"] for row in rows)


def _side(
    streams: Streams,
    words: NDArray[np.uint32],
    start: NDArray[np.float64],
    end: NDArray[np.float64],
) -> Side:
    order = streams.stream_order
    # Rounding makes a word exactly on the collar's edge fall as it does in decimal arithmetic.
    return streams.stream_bounds, words[order], start[order].round(9), end[order].round(9)


def _compiled(function: Callable[..., Any]) -> Callable[..., Any]:
    try:
        return numba.njit(cache=True, nogil=True)(function)
    except RuntimeError:  # No folder can be written, as in a locked-down container.
        return numba.njit(nogil=True)(function)


@_compiled
def _envelopes(side: Side) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """At each word, its stream's earliest start from there on, and its latest end up to there.

    A speaker may overlap themselves, so times need not rise along a stream. These do.
    """
    bounds, _, start, end = side
    next_start, last_end = start.copy(), end.copy()
    for stream in range(len(bounds) - 1):
        for at in range(bounds[stream] + 1, bounds[stream + 1]):
            last_end[at] = max(last_end[at], last_end[at - 1])
        for at in range(bounds[stream + 1] - 2, bounds[stream] - 1, -1):
            next_start[at] = min(next_start[at], next_start[at + 1])
    return next_start, last_end


@_compiled
def _savings(reference: Side, hypothesis: Side) -> NDArray[np.int32]:
    """For each pair of streams, the errors that aligning them saves over leaving both unpaired.

    A match saves 2 and a substitution 1. Only the cells that can overlap in time are visited.
    """
    ref_bounds, ref_words, ref_start, ref_end = reference
    hyp_bounds, hyp_words, hyp_start, hyp_end = hypothesis
    ref_next_start, ref_last_end = _envelopes(reference)
    next_start, last_end = _envelopes(hypothesis)
    saved = np.zeros((len(ref_bounds) - 1, len(hyp_bounds) - 1), np.int32)

    # best[j]: the most saved with the hypothesis words before j. It is valid up to `reached`.
    best = np.zeros(len(hyp_words) + 1, np.int32)
    for r in range(len(ref_bounds) - 1):
        for h in range(len(hyp_bounds) - 1):
            first, stop = hyp_bounds[h], hyp_bounds[h + 1]
            low = high = reached = first
            best[first] = 0
            i, ref_stop = ref_bounds[r], ref_bounds[r + 1]
            while i < ref_stop:
                # Only the hypothesis words from `low` to `high` can overlap this one.
                start, end = ref_start[i], ref_end[i]
                while low < stop and last_end[low] <= start:
                    low += 1
                while low > first and last_end[low - 1] > start:
                    low -= 1
                while high < stop and next_start[high] < end:
                    high += 1
                while high > first and next_start[high - 1] >= end:
                    high -= 1
                while reached < high:
                    best[reached + 1] = best[reached]
                    reached += 1

                diagonal = left = best[low]
                for j in range(low, reached if low < high else low):
                    above = best[j + 1]
                    if j >= high and above >= left:
                        break
                    left = max(left, above)
                    if hyp_start[j] < end and hyp_end[j] > start:
                        left = max(left, diagonal + 1 + (hyp_words[j] == ref_words[i]))
                    best[j + 1] = left
                    diagonal = above

                i += 1
                if low >= high and (low == first or last_end[low - 1] <= ref_next_start[i - 1]):
                    # The earlier words are past for good, so skip to where this label next speaks.
                    wake = next_start[low] if low < stop else np.inf
                    i += np.searchsorted(ref_last_end[i:ref_stop], wake, "right")
            saved[r, h] = best[reached]
    return saved
