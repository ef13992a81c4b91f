"""How dscore prepares speaker turns: for md-eval, which gives its DER, and for its own JER."""

import numpy as np

from whosaid.model.ragged import Floats, ranges
from whosaid.model.speech import INSTANT, Regions, Spans

FRAME = 0.01
"""Seconds. JER counts frames."""


def for_md_eval(turns: Spans, regions: Regions | None) -> Spans:
    """Turns cut to the UEM, joined where one speaker's overlap, and rounded to milliseconds.

    Those that only touch stay apart, and so keep their collars.
    """
    if regions is not None:
        start, end = np.array(regions, float).reshape(-1, 2).T
        _, start, end = Spans(np.zeros(len(start), np.intp), start, end).lasting().merged()
        first = end.searchsorted(turns.start, "right")
        touched = np.maximum(start.searchsorted(turns.end) - first, 0)
        region = ranges(first, touched)
        speaker, onset, offset = Spans._make(column.repeat(touched) for column in turns)
        turns = Spans(speaker, np.maximum(onset, start[region]), np.minimum(offset, end[region]))
    turns = turns.lasting().merged(-2 * INSTANT)
    start = _rounded(turns.start)
    return Spans(turns.speaker, start, start + _rounded(turns.end - turns.start))


def in_frames(turns: Spans, last: float) -> Spans:
    """Each turn as the numbers of the frames that begin in it, of those that end by `last`."""
    # dscore adds a duration to a start, and the sum may fall on either side of a frame's edge.
    end = turns.start + (turns.end - turns.start).round(9)
    first, stop = (_frames_before(times).clip(0, int(last / FRAME)) for times in (turns.start, end))
    return Spans(turns.speaker, first, stop).lasting()


def regions_in_frames(regions: Regions) -> Regions:
    return [(start, end) for start, end in _frames_before(np.array(regions, float)).tolist()]


def _frames_before(times: Floats) -> Floats:
    nearest = (times / FRAME).round()
    frames: Floats = nearest + (nearest * FRAME < times)
    return frames


def _rounded(times: Floats) -> Floats:
    # numpy's own rounding multiplies first, which moves a half to the other side.
    return np.array([round(time, 3) for time in times.tolist()], float)
