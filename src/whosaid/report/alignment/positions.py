"""Writing where in a session something is."""

import math

from whosaid.metrics.alignment.passages import Passage


def passage_start(passage: Passage) -> str:
    """Its time or, without times, its number of words into the reference."""
    first = passage.turns[0]
    return clock(first.start) or f"word {max(int(first.position), 0) + 1:,}"


def clock(seconds: float) -> str:
    """
    >>> clock(3723.46), clock(59.97), clock(math.nan)
    ('1:02:03.4', '0:59.9', '')
    """
    if math.isnan(seconds):
        return ""
    minutes, tenths = divmod(int(abs(seconds) * 10 + 1e-6), 600)
    hours, minutes = divmod(minutes, 60)
    front = f"{hours}:{minutes:02}" if hours else str(minutes)
    return f"{'-' * bool(seconds < 0)}{front}:{tenths / 10:04.1f}"
