"""Finding what is closest on a line, for many points at once."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from whosaid.model.ragged import Floats, Ints, keyed

ROUNDS = 50
"""Of pairing. Only one word repeated many times on one spot needs more than a few."""


def nearest(
    sessions: tuple[Ints, Ints], ordered: NDArray[Any], values: NDArray[Any]
) -> NDArray[np.intp]:
    """For each value, the position of the closest item of its session, which must have one.

    `sessions` gives each item's and each value's. The items are sorted within each session.

    >>> sessions = np.array([0, 0, 1]), np.array([0, 0, 0, 1])
    >>> nearest(sessions, np.array([0, 10, 20]), np.array([4, 6, 99, 0])).tolist()
    [0, 1, 1, 2]
    """
    ours, theirs = sessions
    halfway = np.where(ours[:-1] == ours[1:], (ordered[:-1] + ordered[1:]) / 2, np.inf)
    return np.searchsorted(keyed(ours[:-1], halfway), keyed(theirs, values))


def pair_off(
    kinds: tuple[NDArray[Any], NDArray[Any]],
    places: tuple[NDArray[Any], NDArray[Any]],
    reach: float | Floats,
) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Pair points of two sets one to one: of one kind, within reach, the closest first.

    The reach may differ for each point of the first set.

    >>> kinds = np.array([7, 7, 8]), np.array([7, 8])
    >>> pair_off(kinds, (np.array([0, 2, 3]), np.array([3, 9])), reach=5)
    (array([1]), array([0]))
    """
    split = len(kinds[0])
    found = [np.empty((2, 0), np.intp)]
    if split and len(kinds[1]):
        kind, place = np.concatenate(kinds), np.concatenate(places)
        left = np.lexsort((place, kind))
        limit = np.zeros(len(kind))
        limit[:split] = reach
        for _ in range(ROUNDS):
            a, b = left[:-1], left[1:]
            gap = place[b] - place[a]
            fits = (
                (kind[a] == kind[b])
                & ((a < split) != (b < split))
                & (gap <= limit[np.minimum(a, b)])
            )
            if not fits.any():
                break
            chosen = _narrowest(np.where(fits, gap, np.inf))
            found.append(np.sort([a[chosen], b[chosen]], axis=0))
            keep = np.ones(len(left), bool)
            keep[chosen] = keep[chosen + 1] = False
            left = left[keep]
    one, other = np.concatenate(found, axis=1)
    return one, other - split


def _narrowest(gaps: NDArray[np.float64]) -> NDArray[np.intp]:
    """The finite gaps that are no wider than those beside them, and never two in a row."""
    narrow = gaps < np.inf
    narrow[1:] &= gaps[1:] <= gaps[:-1]
    narrow[:-1] &= gaps[:-1] <= gaps[1:]
    best = narrow.nonzero()[0]
    run_start = np.maximum.accumulate(np.where(narrow[best - 1], 0, best))
    return best.compress((best - run_start) % 2 == 0)
