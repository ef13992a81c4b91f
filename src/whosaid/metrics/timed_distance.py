"""Edit distance between words that have times, compiled by numba, which is slow to import."""

import numpy as np
from numpy.typing import NDArray

from whosaid.metrics.compiling import compiled
from whosaid.model import limits
from whosaid.model.ragged import Floats, Ints, sizes_of

TimedWords = tuple[Ints, NDArray[np.uint32], Floats, Floats]
"""Where each stream begins; then the words, their starts and their ends, stream after stream."""

_ONE = np.uint64(1)

# One number holds the savings and, to settle ties, the matches.
_SUBSTITUTION = 1 << 32
_MATCH = 2 * _SUBSTITUTION + 1


@compiled
def envelopes(side: TimedWords) -> tuple[Floats, Floats]:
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


def check_work(
    reference: TimedWords, hypothesis: TimedWords, ref_sessions: Ints, hyp_sessions: Ints
) -> None:
    """Refuse a session in which `savings` would visit too many pairs. The bounds are of words."""
    pairs = sizes_of(ref_sessions) * sizes_of(hyp_sessions)
    for at in (pairs > limits.WORD_PAIRS).nonzero()[0].tolist():
        said, written = (slice(*bounds[at : at + 2]) for bounds in (ref_sessions, hyp_sessions))
        start, end = (np.sort(times[said]) for times in reference[2:])
        first, last = (times[written] for times in envelopes(hypothesis))
        if (start.searchsorted(last) - end.searchsorted(first, "right")).sum() > limits.WORD_PAIRS:
            excess = (
                f"has over {limits.WORD_PAIRS:,} pairs of words that may overlap in time, which is "
                "the limit; check its times and tcp_collar, or split it"
            )
            raise limits.SessionTooLargeError(at, excess)


@compiled
def savings(
    reference: TimedWords, hypothesis: TimedWords, row_bounds: Ints, row_first: Ints
) -> tuple[Ints, Ints]:
    """For each cell of a `Grid`, the errors that pairing its streams saves over leaving both alone.

    A match saves 2 and a substitution 1. Only the cells that can overlap in time are visited.
    Beside the savings come the matches: the most that any best alignment has.
    """
    ref_bounds, ref_words, ref_start, ref_end = reference
    hyp_bounds, hyp_words, hyp_start, hyp_end = hypothesis
    ref_next_start, ref_last_end = envelopes(reference)
    next_start, last_end = envelopes(hypothesis)
    saved = np.zeros(row_bounds[-1], np.intp)

    # best[j]: the most saved with the hypothesis words before j. It is valid up to `reached`.
    best = np.zeros(len(hyp_words) + 1, np.int64)
    for r in range(len(ref_bounds) - 1):
        for cell in range(row_bounds[r], row_bounds[r + 1]):
            h = row_first[r] + cell - row_bounds[r]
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
                word = ref_words[i]
                # Unsigned, so that numba does not check each index for a negative one.
                for j in range(np.uint64(low), np.uint64(high)):
                    above = best[j + _ONE]
                    overlap = (hyp_start[j] < end) & (hyp_end[j] > start)
                    gain = _MATCH if hyp_words[j] == word else _SUBSTITUTION
                    left = max(left, max(above, diagonal + overlap * gain))
                    best[j + _ONE] = left
                    diagonal = above
                for later in range(high + 1, reached + 1 if low < high else 0):
                    if best[later] >= left:
                        break
                    best[later] = left

                i += 1
                if low >= high and (low == first or last_end[low - 1] <= ref_next_start[i - 1]):
                    # The earlier words are past for good, so skip to where this label next speaks.
                    wake = next_start[low] if low < stop else np.inf
                    i += np.searchsorted(ref_last_end[i:ref_stop], wake, "right")
            saved[cell] = best[reached]
    return saved // _SUBSTITUTION, saved % _SUBSTITUTION
