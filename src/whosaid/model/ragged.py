"""Many short lists held as one array, with `bounds`: where each begins, and where the last ends."""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike, NDArray

Ints = NDArray[np.intp]
Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]

NOWHERE = -1
"""In place of a position, for something that has no partner."""


def bounds_of(sizes: ArrayLike) -> Ints:
    """
    >>> bounds_of([2, 0, 1]).tolist()
    [0, 2, 2, 3]
    """
    lengths = np.asarray(sizes, np.intp)
    bounds = np.zeros(len(lengths) + 1, np.intp)
    lengths.cumsum(out=bounds[1:])
    return bounds


def sizes_of(bounds: Ints) -> Ints:
    return bounds[1:] - bounds[:-1]


def spans_of(bounds: Ints) -> Iterator[tuple[int, int]]:
    return pairwise(bounds.tolist())


def owners(bounds: Ints) -> Ints:
    """For each item, the number of its list.

    >>> owners(bounds_of([2, 0, 1])).tolist()
    [0, 0, 2]
    """
    return np.arange(len(bounds) - 1).repeat(sizes_of(bounds))


def sums(values: ArrayLike, bounds: Ints) -> Ints:
    """Each list's sum of whole numbers.

    >>> sums([5, 1, 7], bounds_of([2, 0, 1])).tolist()
    [6, 0, 7]
    """
    return sizes_of(bounds_of(values)[bounds])


def ranges(starts: Ints, sizes: Ints) -> Ints:
    """Several ranges of positions, one after the other.

    >>> ranges(np.array([7, 2]), np.array([2, 3])).tolist()
    [7, 8, 2, 3, 4]
    """
    bounds = bounds_of(sizes)
    positions: Ints = (starts - bounds[:-1]).repeat(sizes)
    positions += np.arange(len(positions))
    return positions


def keyed(owner: Ints, values: ArrayLike) -> NDArray[np.complex128]:
    """Keys that sort by list, then by value, since numpy orders complex numbers that way.

    Adding an offset for each list would round the values, and so move ties.
    """
    keys = np.empty(len(owner), np.complex128)
    keys.real, keys.imag = owner, values
    return keys


def exact_sum(values: Sequence[float]) -> Fraction:
    total = Fraction()
    rest = list(values)
    while rounded := math.fsum(rest):  # Each round takes what the one before it rounded off.
        total += Fraction(rounded)
        rest.append(-rounded)
    return total
