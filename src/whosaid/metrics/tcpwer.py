"""tcpWER: cpWER in which two words may match or substitute only if they are close in time."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from whosaid.metrics.assignment import Grid
from whosaid.metrics.comparison import Comparison
from whosaid.metrics.cpwer import tally
from whosaid.metrics.metric import Metric, Tally, edit_columns, edit_parts
from whosaid.metrics.setting import Setting, seconds
from whosaid.model.ragged import Floats, Ints

COLLAR = Setting("tcp_collar", 5.0, seconds, "tcpWER's tolerance (default: 5)")


class Words(NamedTuple):
    """Word ids, each with the interval that its partner's must overlap."""

    ids: NDArray[np.uint32]
    start: Floats
    end: Floats

    def take(self, positions: Ints | slice) -> "Words":
        return Words(self.ids[positions], self.start[positions], self.end[positions])


class Paired(NamedTuple):
    """For each reference stream: its partner, and the words that the two match and substitute."""

    partners: Ints
    matches: Ints
    substitutions: Ints


def timed_words(comparison: Comparison) -> tuple[Words, Words]:
    """The reference's and the hypothesis's, in spoken order."""
    collar = COLLAR.among(comparison.settings)
    start, end = comparison.reference.word_times
    middle = np.add(*comparison.hypothesis.word_times) / 2
    # Rounding makes a word exactly on the collar's edge fall as it does in decimal arithmetic.
    return (
        Words(comparison.ref_words, start.round(9), end.round(9)),
        Words(comparison.hyp_words, (middle - collar).round(9), (middle + collar).round(9)),
    )


def pair(comparison: Comparison) -> Paired:
    from whosaid.metrics.timed_distance import check_work, savings

    reference, hypothesis = comparison.reference, comparison.hypothesis
    said, written = comparison.once(timed_words)
    grid = Grid(reference.session_streams, hypothesis.session_streams)
    ours = (reference.stream_bounds, *said.take(reference.stream_order))
    theirs = (hypothesis.stream_bounds, *written.take(hypothesis.stream_order))
    check_work(ours, theirs, reference.session_words, hypothesis.session_words)
    saved, matches = savings(ours, theirs, grid.row_bounds, grid.first)
    partners = grid.assign(-saved)
    saved, matches = grid.chosen(saved, partners), grid.chosen(matches, partners)
    return Paired(partners, matches, saved - 2 * matches)


def count(comparison: Comparison) -> Tally:
    partners, matches, substitutions = comparison.once(pair)
    deletions = comparison.reference.lengths - matches - substitutions
    insertions = np.append(comparison.hypothesis.lengths, 0)[partners] - matches - substitutions
    return tally("tcp", comparison, partners, substitutions, deletions, insertions)


METRIC = Metric(
    "tcpWER",
    count,
    rate=("tcp_errors", "ref_words"),
    speaker_counts=edit_columns("tcp"),
    parts=[edit_parts("tcp")],
    settings=[COLLAR],
    times=True,
)
