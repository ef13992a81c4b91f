"""Where the parts of a trend chart go, in pixels from its top left. `chart.html` draws them."""

import math
from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

import numpy as np

WIDTH, HEIGHT = 400, 250
"""Of the area within the axes."""
_LABEL_GAP = 15
_FEW_RUNS = 30
"""Up to this many, every score has a dot; with more, only those at the ends of a stretch."""

Pixel = tuple[float, float]


class Point(NamedTuple):
    run: int
    percent: float
    joined: bool
    """Whether a line may be drawn to it from the point before."""
    incomplete: bool
    label: str


class Line(NamedTuple):
    stretches: list[list[Pixel]]
    """Each is drawn unbroken."""
    dots: dict[Pixel, str]
    """Each with its label."""
    rings: list[Pixel]
    label_y: float


class Chart(NamedTuple):
    lines: list[Line]
    breaks: list[float]
    columns: list[tuple[float, float, str]]
    """Each run's left edge, width and label, to point at."""
    x_ticks: dict[float, str]
    y_ticks: dict[float, str]
    width: int = WIDTH
    height: int = HEIGHT


def lay_out(
    lines: Sequence[Sequence[Point]], runs: Sequence[tuple[datetime, str]], breaks: Iterable[int]
) -> Chart:
    """Lines over the runs, each a time and a name, with a rule before each run in `breaks`."""
    times = [time for time, _ in runs]
    percents = _round_ticks([point.percent for line in lines for point in line])
    last = len(times) - 1

    def x(run: float) -> float:
        return round(WIDTH * run / last, 1)

    def y(percent: float) -> float:
        return round(HEIGHT * (percents[-1] - percent) / (percents[-1] - percents[0]), 1)

    placed = []
    label_ys = _spread([y(line[-1].percent) if line else 0 for line in lines])
    for line, label_y in zip(lines, label_ys, strict=True):
        stretches: list[list[Pixel]] = []
        for point in line:
            if not point.joined:
                stretches.append([])
            stretches[-1].append((x(point.run), y(point.percent)))
        labels = {(x(point.run), y(point.percent)): point.label for point in line}
        dots = {
            pixel: labels[pixel]
            for stretch in stretches
            for pixel in (stretch if len(times) <= _FEW_RUNS else (stretch[0], stretch[-1]))
        }
        rings = [(x(point.run), y(point.percent)) for point in line if point.incomplete]
        placed.append(Line(stretches, dots, rings, label_y))

    ticks = sorted({round(last * step / 3) for step in range(4)})
    labels_of_runs = [f"The run {name}, {time:%Y-%m-%d %H:%M:%S} UTC" for time, name in runs]
    return Chart(
        placed,
        breaks=[x(run - 0.5) for run in breaks],
        columns=[(x(run - 0.5), x(1), label) for run, label in enumerate(labels_of_runs)],
        x_ticks=dict(zip(map(x, ticks), _dates([times[run] for run in ticks]), strict=True)),
        y_ticks={y(percent): f"{percent:g}%" for percent in percents},
    )


def _dates(times: Sequence[datetime]) -> list[str]:
    """In the coarsest form that tells them apart."""
    span = times[-1] - times[0]
    forms = ["%b %Y"] * (span > timedelta(180)) + ["%b %d", "%b %d %H:%M"]
    for form in ["%H:%M", "%H:%M:%S"] if times[0].date() == times[-1].date() else forms:
        dates = [f"{time:{form}}" for time in times]
        if len(set(dates)) == len(dates):
            break
    return dates


def _round_ticks(percents: Sequence[float]) -> list[float]:
    """Round numbers around the values, two points tall or more, so that noise looks small.

    >>> _round_ticks([8.5, 24.9]), _round_ticks([0.0])
    ([5.0, 10.0, 15.0, 20.0, 25.0], [0.0, 0.5, 1.0, 1.5, 2.0])
    """
    low = max(0, min(*percents, (min(percents) + max(percents)) / 2 - 1))
    high = max(*percents, low + 2)
    power = 10.0 ** math.floor(math.log10((high - low) / 5))
    step = next(size * power for size in (1, 2, 5, 10) if 5 * size * power >= high - low)
    return [step * n for n in range(math.floor(low / step), math.ceil(high / step) + 1)]


def _spread(levels: Sequence[float]) -> list[float]:
    """Move labels as little as will keep them apart, in their order and within the chart.

    >>> _spread([100, 101, 200])
    [93.0, 108.0, 200.0]
    """
    from scipy.optimize import isotonic_regression  # Slow to import, and one run has no chart.

    order = np.argsort(levels, kind="stable")
    steps = np.arange(len(levels)) * min(_LABEL_GAP, HEIGHT / len(levels))
    fitted = isotonic_regression(np.take(levels, order) - steps).x.clip(0, HEIGHT - steps[-1])
    return [round(float(level), 1) for level in (fitted + steps)[order.argsort()]]
