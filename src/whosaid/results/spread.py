"""How much a system's figure varies from night to night, as a variance.

Noise moves a figure both ways, and a real change moves it one way. So each estimate here counts a
step only up to what the steps in the other direction make likely.
"""

import math
from collections.abc import Sequence

import numpy as np

from whosaid.metrics import RATES
from whosaid.results.changes import Paired, mean

OUTLIER = 2.5
"""In standard deviations."""
SESSIONS_WEIGHT = 15
"""What the sessions show of the noise counts as much as this many nights."""


def from_sessions(pairs: Paired, metric: str) -> float:
    """One night's variance, from how unevenly the sessions changed between two runs."""
    errors, total = RATES[metric]
    counts = [
        (mean(old, errors), mean(old, total), new[errors], new[total])
        for old, new in pairs.values()
        if new[total] and mean(old, total)
    ]
    if not counts:
        return 0.0
    wrong_before, size_before, wrong, size = np.array(counts, float).T
    fewest, sessions = min(wrong_before.sum(), wrong.sum()), len(counts)
    # Two or three sessions say little, so they lean on the noise of any count of errors.
    likely = min(fewest, (0.05 * fewest) ** 2)
    if sessions == 1:
        return float(likely / size.sum() ** 2)

    moves = wrong / size - wrong_before / size_before
    moves *= -1 if moves @ size < 0 else 1
    scaled = (moves - np.median(moves)) * np.sqrt(size)
    against = math.sqrt(2 * np.mean(scaled.clip(max=0) ** 2))
    if against < 1e-9:
        return 0.0
    variance = scaled.clip(max=OUTLIER * against).var(ddof=1) * size.sum() / 2
    variance = max(variance, ((sessions - 1) * variance + 4 * likely) / (sessions + 3))
    # Half of a few sessions breaking would look like a great deal of noise.
    most = max(2 * fewest, (0.1 * fewest) ** 2)
    return float(min(variance, most) / size.sum() ** 2)


def from_nights(steps: Sequence[float]) -> float:
    """One night's variance, from the steps between nights. Drift and gains add none.

    >>> from_nights([2, -2, 2, -2]), from_nights([1, 1, 1]), from_nights([0, -20, 0])
    (2.0, 0.0, 0.0)
    """
    if not steps:
        return 0.0
    rises = sum([step * step for step in steps if step > 0])
    falls = sum([step * step for step in steps if step < 0])
    most = (OUTLIER + 1) ** 2 * 2 * min(rises, falls) / len(steps)
    return (rises + falls - sum([s * s - most for s in steps if s * s > most])) / (2 * len(steps))


def combined(by_sessions: float, steps: Sequence[float]) -> float:
    """The sessions' estimate gives way to the nights' as those gather."""
    by_nights = from_nights(steps)
    both = (SESSIONS_WEIGHT * by_sessions + len(steps) * by_nights) / (SESSIONS_WEIGHT + len(steps))
    # Noise that moves all the sessions together shows only between nights.
    return by_nights if by_nights > 4 * by_sessions else both
