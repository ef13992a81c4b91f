"""Intervals and paired tests for pooled rates. A unit is a session, or a group of sessions."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

LEVEL = 0.05
"""The chance of calling any equal systems different, and of an interval missing the truth."""

UNITS_FOR_INTERVAL = 3

WIDEST = 1_000
"""An interval that reaches past this many times the rate says nothing, and is not given."""

BUNDLES = 128
"""More units than this are swapped in bundles: as valid, nearly as sharp, and quick."""

WIDEST_RESAMPLES = 2_000

Floats = NDArray[np.float64]


class Sample(NamedTuple):
    """One system's sums on each unit of one corpus."""

    errors: Floats
    totals: Floats

    @property
    def rate(self) -> float:
        return math.fsum(self.errors) / math.fsum(self.totals)


Samples = Sequence[Sample]
"""One system on one or more corpora. Its figure is the plain mean of their rates."""


class Gap(NamedTuple):
    """One system's figure minus another's."""

    difference: float
    low: float | None
    high: float | None
    p: float


def rate(samples: Samples) -> float:
    return math.fsum(sample.rate for sample in samples) / len(samples)


def interval(samples: Samples) -> tuple[float, float] | tuple[None, None]:
    """A jackknife t interval for the figure, on the log scale because rates are skewed.

    With a few units it keeps its coverage, which a percentile bootstrap does not.

    >>> low, high = interval([Sample(np.array([18, 20, 22, 20.0]), np.full(4, 100.0))])
    >>> round(low, 3), round(high, 3)
    (0.176, 0.228)
    """
    from scipy.special import stdtrit

    centre = rate(samples)
    # Without one error there is no spread to measure, and 0 to 0 would claim certainty.
    if not centre or any(np.count_nonzero(s.totals) < UNITS_FOR_INTERVAL for s in samples):
        return None, None
    variances, freedoms = np.array([_jackknife(sample) for sample in samples]).T
    if not variances.any():
        return centre, centre
    freedom = variances.sum() ** 2 / (variances**2 / freedoms).sum()  # Welch and Satterthwaite.
    margin = stdtrit(freedom, 1 - LEVEL / 2) * math.sqrt(variances.sum()) / len(samples)
    if margin > centre * math.log(WIDEST):
        return None, None
    return centre * math.exp(-margin / centre), centre * math.exp(margin / centre)


def gaps(
    pairs: Sequence[tuple[Samples, Samples]], seed: int = 0, *, for_holm: bool = True
) -> Iterator[Gap]:
    """Two-sided paired permutation tests: each unit's two results are swapped, or not.

    The interval holds the differences that the same test would not reject, so the two agree.

    >>> a, b = (Sample(np.full(4, errors), np.full(4, 100.0)) for errors in (10.0, 20.0))
    >>> list(gaps([([a], [b])]))
    [Gap(difference=-0.1, low=None, high=None, p=0.125)]
    """
    for start in range(0, len(pairs), 64):  # All pairs of many systems would fill the memory.
        some = pairs[start : start + 64]
        shares = np.hstack([_bundled(_shares(a, b)) for a, b in some])
        p, swapped = _swap(shares, len(pairs) if for_holm else 1, seed)
        for at, (a, b) in enumerate(some):
            low, high = _not_rejected(swapped[2 * at], swapped[2 * at + 1])
            yield Gap(rate(a) - rate(b), low, high, float(p[2 * at]))


def against_first(systems: Sequence[Samples], seed: int = 0) -> list[float]:
    """The p of each other system's gap to the first, corrected for every pair of the systems.

    The best is picked by the same data, so any pair might have been tested. Each gap, scaled by
    its own noise, is held against the widest that a resample gives any pair (Westfall and Young).
    """
    shares = _bundled(np.vstack([_parts(corpus) for corpus in zip(*systems, strict=True)]))
    signs = np.random.default_rng(seed).choice([-1.0, 1.0], (WIDEST_RESAMPLES, len(shares)))
    signs[0] = 1  # The data as they are.
    sums = (signs @ shares).T.copy()

    def scaled(first: int) -> Floats:
        noise = np.linalg.norm(shares[:, first + 1 :] - shares[:, [first]], axis=0)
        widths: Floats = np.abs(sums[first + 1 :] - sums[first])
        widths /= np.maximum(noise, 1e-12)[:, None]
        return widths

    widest = np.max([scaled(first).max(axis=0) for first in range(len(systems) - 1)], axis=0)
    return [float(np.mean(widest >= gap - 1e-9)) for gap in scaled(0)[:, 0]]


def is_exact(units: int, pairs: int) -> bool:
    """Whether the test tries every possible swap."""
    return units <= math.log2(_resamples(pairs))


def holm(p: Sequence[float]) -> list[float]:
    """Holm's correction for making several comparisons at once.

    >>> holm([0.04, 0.01, 0.03])
    [0.06, 0.03, 0.06]
    """
    corrected, floor = list(p), 0.0
    for done, at in enumerate(np.argsort(p)):
        corrected[at] = floor = min(1.0, max(floor, p[at] * (len(p) - done)))
    return corrected


def units_needed(pairs: int) -> int:
    """The fewest units with which a corrected test can find any difference at all.

    >>> units_needed(1), units_needed(15)
    (6, 10)
    """
    return math.ceil(math.log2(2 * pairs / LEVEL))


def _jackknife(sample: Sample) -> tuple[float, float]:
    """The variance of a corpus's rate, from leaving out each unit in turn, and its freedom."""
    errors, totals = sample
    rates = (errors.sum() - errors) / (totals.sum() - totals)
    # Units that are uneven in size or in errors count as fewer (Kish). It is squared since, in
    # simulations of skewed rates, less than that leaves the coverage near 90%.
    evenness = min(part.mean() ** 2 / (part**2).mean() for part in sample if part.any())
    return (len(rates) - 1) * rates.var(), max(2, (len(rates) - 1) * evenness**2)


def _resamples(pairs: int) -> int:
    """Enough that the smallest p stays well below the level once it is corrected."""
    return max(9_999, 200 * pairs)


def _shares(a: Samples, b: Samples) -> Floats:
    """For each unit, its part of the difference between two figures, and its weight in them."""
    shares = []
    for x, y in zip(a, b, strict=True):
        totals = x.totals + y.totals
        first, second = _parts([x, y]).T
        shares.append(np.column_stack([first - second, totals / totals.sum()]) / len(a))
    return np.vstack(shares)


def _parts(samples: Sequence[Sample]) -> Floats:
    """A column for each system on one corpus: each unit's part of its rate, less a common rate."""
    # The common rate cancels in a difference unless the denominators differ, as WDER's do.
    common = sum(s.errors.sum() for s in samples) / sum(s.totals.sum() for s in samples)
    return np.column_stack([(s.errors - common * s.totals) / s.totals.sum() for s in samples])


def _bundled(shares: Floats) -> Floats:
    # scipy refuses a single unit, and one more that holds nothing changes no p.
    bundles = np.zeros((min(max(2, len(shares)), BUNDLES), shares.shape[1]))
    np.add.at(bundles, np.arange(len(shares)) % BUNDLES, shares)
    return bundles


def _swap(bundles: Floats, pairs: int, seed: int) -> tuple[Floats, Floats]:
    """Test each column's sum, where swapping a unit turns the sign of its row.

    For each column this gives p, and twice the sum of the rows that each resample swapped.
    """
    from scipy import stats

    test = stats.permutation_test(
        [np.ones(len(bundles))],
        lambda signs, axis: (signs @ bundles).round(12),  # Ties must stay ties.
        permutation_type="samples",
        vectorized=True,
        n_resamples=_resamples(pairs),
        batch=2048,
        rng=seed,
    )
    return test.pvalue, (test.statistic - test.null_distribution).T


def _not_rejected(shares: Floats, weights: Floats) -> tuple[float, float] | tuple[None, None]:
    """The middle 95% of the differences on the swapped units alone (Hartigan's subsamples)."""
    held = weights > 0
    differences = np.sort(shares[held] / weights[held])
    # A resample that swaps nothing counts in both tails.
    tail = int(len(weights) * LEVEL / 2) - np.count_nonzero(~held)
    return (None, None) if tail < 0 else (float(differences[tail]), float(differences[-1 - tail]))
