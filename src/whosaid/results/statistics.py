"""Intervals and paired tests for pooled rates. A unit is a session, or a group of sessions.

`score` calls these, and importing scipy's versions would more than double a small command's time.
The tests hold them to scipy's results.
"""

import math
from collections.abc import Iterator, Sequence
from statistics import NormalDist
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

LEVEL = 0.05
"""The chance of calling any equal systems different, and of an interval missing the truth."""

POWER = 0.8
"""The chance that the advised number of units finds the gap."""

UNITS_FOR_INTERVAL = 3

MOST_FOR_PAIRS = 12
"""With more systems, each is tested against the best alone."""

WIDEST = 1_000
"""An interval that reaches past this many times the rate says nothing, and is not given."""

BUNDLES = 128
"""More units than this are swapped in bundles: as valid, nearly as sharp, and quick."""

WIDEST_RESAMPLES = 2_000

_DUST = 1e-12
"""What rounding may leave of a sum that is 0. Ties must stay ties."""

Floats = NDArray[np.float64]


class Sample(NamedTuple):
    """One system's sums on each unit of one corpus."""

    errors: Floats
    totals: Floats

    @property
    def rate(self) -> float:
        return math.fsum(self.errors.tolist()) / math.fsum(self.totals.tolist())


Samples = Sequence[Sample]
"""One system on one or more corpora. Its figure is the plain mean of their rates."""


class Gap(NamedTuple):
    """One system's figure minus another's."""

    difference: float
    low: float | None
    high: float | None
    p: float


class Effect(NamedTuple):
    """What the test sees of a gap in one unit."""

    size: float
    """The mean of the units' parts of the gap over their spread."""
    differing: float
    """The share of the units on which the two systems differ."""


def rate(samples: Samples) -> float:
    return math.fsum(sample.rate for sample in samples) / len(samples)


def interval(samples: Samples) -> tuple[float, float] | tuple[None, None]:
    """A jackknife t interval for the figure, on the log scale because rates are skewed.

    With a few units it keeps its coverage, which a percentile bootstrap does not.

    >>> low, high = interval([Sample(np.array([18, 20, 22, 20.0]), np.full(4, 100.0))])
    >>> round(low, 3), round(high, 3)
    (0.176, 0.228)
    """
    centre = rate(samples)
    # Without one error there is no spread to measure, and 0 to 0 would claim certainty.
    if not centre or any(np.count_nonzero(s.totals) < UNITS_FOR_INTERVAL for s in samples):
        return None, None
    variances, freedoms = np.array([_jackknife(sample) for sample in samples]).T
    if not variances.any():
        return centre, centre
    freedom = variances.sum() ** 2 / (variances**2 / freedoms).sum()  # Welch and Satterthwaite.
    margin = student(freedom) * math.sqrt(variances.sum()) / len(samples)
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
    units = sum(len(sample.totals) for sample in pairs[0][0])
    corrected_for = len(pairs) if for_holm else 1
    exact = is_exact(units, corrected_for)
    swaps = _all_swaps(units) if exact else _some_swaps(units, _resamples(corrected_for), seed)
    for start in range(0, len(pairs), 64):  # All pairs of many systems would fill the memory.
        some = pairs[start : start + 64]
        shares = np.hstack([_bundled(_shares(a, b)) for a, b in some])
        swapped = shares.T @ swaps.T
        for at, (a, b) in enumerate(some):
            low, high = _not_rejected(swapped[2 * at], swapped[2 * at + 1])
            yield Gap(rate(a) - rate(b), low, high, _p(swapped[2 * at], exact))


def student(freedom: float) -> float:
    """The value of Student's t that is passed, on either side, with the chance `LEVEL`.

    >>> round(student(2), 4), round(student(1e6), 4)
    (4.3027, 1.96)
    """
    # With t = sqrt(freedom) * tan(angle), the angle's density is a power of its cosine.
    scale = math.exp(math.lgamma((freedom + 1) / 2) - math.lgamma(freedom / 2)) / math.sqrt(math.pi)
    simpson = np.array([1, *[4, 2] * 127, 4, 1]) / (3 * 256)
    angle = 0.0
    for _ in range(9):  # Newton's method, which cannot overshoot here.
        density = scale * np.cos(np.linspace(0, angle, len(simpson))) ** (freedom - 1)
        angle += ((1 - LEVEL) / 2 - angle * (simpson @ density)) / density[-1]
    return math.sqrt(freedom) * math.tan(angle)


def effect(a: Samples, b: Samples) -> Effect:
    shares, weights = _shares(a, b).T
    # The spread of few or uneven units is a poor guess, and too low a guess costs more power than
    # too high a one gains. The allowance for that was found by simulation.
    variance = shares.var(ddof=1) * (1 + 1.5 * (weights**2).sum())
    size = float(abs(shares.mean())) / max(math.sqrt(variance), _DUST / len(shares))
    return Effect(size if abs(shares.sum()) > _DUST else 0.0, float(np.mean(abs(shares) > 0)))


def units_to_find(effect: Effect, comparisons: int) -> int:
    """The units with which a test at `LEVEL / comparisons` finds an effect with the chance `POWER`.

    >>> units_to_find(Effect(0.5, 1), 1), units_to_find(Effect(0.5, 1), 6)
    (34, 52)
    """
    critical, margin = map(NormalDist().inv_cdf, (1 - LEVEL / comparisons / 2, POWER))
    units = ((critical + margin) / effect.size) ** 2
    # The spread is estimated too, from the units or their bundles: t in place of z (Guenther).
    units += critical**2 / 2 * max(1, units / BUNDLES)
    # However wide the gap, enough units must differ, since swapping the others changes nothing.
    fewest = units_needed(comparisons)
    fewest_drawn = (fewest + margin * math.sqrt(fewest * (1 - effect.differing))) / effect.differing
    return math.ceil(max(units, fewest_drawn))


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
    bundle = np.arange(len(shares)) % BUNDLES
    return np.column_stack([np.bincount(bundle, column) for column in shares.T])


def _all_swaps(units: int) -> Floats:
    """A row for each resample, with 1 for each unit whose two results it swaps."""
    return ((np.arange(2**units)[:, None] >> np.arange(units)) & 1).astype(float)


def _some_swaps(units: int, resamples: int, seed: int) -> Floats:
    """The same for bundles, drawn as `scipy.stats.permutation_test` draws them."""
    shape = resamples, min(units, BUNDLES)
    drawn = np.random.default_rng(seed).integers(2**32, size=shape, dtype=np.uint32)
    return (~drawn & 1).astype(float)


def _p(swapped: Floats, exact: bool) -> float:
    """From the sums of the swapped units' shares, each of which narrows or widens the gap."""
    own = int(not exact)  # The data as they are count as one resample.
    tail = min(np.count_nonzero(swapped >= -_DUST), np.count_nonzero(swapped <= _DUST))
    return min(1.0, 2 * (int(tail) + own) / (len(swapped) + own))


def _not_rejected(shares: Floats, weights: Floats) -> tuple[float, float] | tuple[None, None]:
    """The middle 95% of the differences on the swapped units alone (Hartigan's subsamples)."""
    held = weights > 0
    differences = np.sort(shares[held] / weights[held])
    # A resample that swaps nothing counts in both tails.
    tail = int(len(weights) * LEVEL / 2) - np.count_nonzero(~held)
    if tail < 0:
        return None, None
    return round(float(differences[tail]), 12), round(float(differences[-1 - tail]), 12)
