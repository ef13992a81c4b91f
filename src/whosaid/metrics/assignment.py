"""The assignment of least cost between two sides' streams, in one session or in each of many."""

import math
from collections.abc import Callable
from functools import cache, cached_property
from importlib import import_module
from importlib.machinery import PathFinder
from importlib.util import find_spec, module_from_spec
from itertools import permutations
from typing import cast

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import ArrayLike

from whosaid.model.ragged import NOWHERE, Ints, Mask, bounds_of, owners, ranges, sizes_of

_FEW_WAYS = 120

_Solver = Callable[[ArrayLike], tuple[Ints, Ints]]


def _load_solver() -> _Solver:
    """scipy's solver. Importing all of `scipy.optimize` for it would double a small command's time.

    The solver is an extension module that needs only numpy. If an upgrade moves it or changes it,
    the public import takes over.
    """
    try:
        scipy = find_spec("scipy")
        assert scipy and scipy.submodule_search_locations  # noqa: PT018
        spec = PathFinder.find_spec("_lsap", [f"{scipy.submodule_search_locations[0]}/optimize"])
        assert spec and spec.loader  # noqa: PT018
        module = module_from_spec(spec)
        spec.loader.exec_module(module)
        if module.linear_sum_assignment([[4, 1]])[1].tolist() == [1]:
            return cast(_Solver, module.linear_sum_assignment)
    except Exception:
        pass
    return cast(_Solver, import_module("scipy.optimize").linear_sum_assignment)


_solve = _load_solver()


def assign(costs: ArrayLike) -> list[tuple[int, int]]:
    """The cells, at most one in each row and column and as many as fit, of least total cost.

    >>> assign([[4, 1, 3], [2, 0, 5]])
    [(0, 1), (1, 0)]
    """
    rows, columns = _solve(costs)
    return list(zip(rows.tolist(), columns.tolist(), strict=True))


class Grid:
    """A cell for each pair of a reference stream and a hypothesis stream of the same session.

    The cells lie in one array, session after session and row by row.

    >>> grid = Grid(bounds_of([1, 2]), bounds_of([2, 1]))
    >>> [side.tolist() for side in grid.pairs]
    [[0, 0, 1, 2], [0, 1, 2, 2]]
    >>> grid.assign(np.array([5, 3, 9, 4])).tolist()
    [1, -1, 2]
    """

    def __init__(self, ref_bounds: Ints, hyp_bounds: Ints, only: Mask | bool = True) -> None:
        """The bounds are those of each session's streams. Sessions outside `only` get no cell."""
        self._ref_bounds, self._hyp_bounds = ref_bounds, hyp_bounds
        self._rows, self._columns = sizes_of(ref_bounds), sizes_of(hyp_bounds) * only
        self.first = hyp_bounds[:-1].repeat(self._rows)
        """For each row, the hypothesis stream of its first cell."""
        self.row_bounds = bounds_of(self._columns.repeat(self._rows))

    @cached_property
    def pairs(self) -> tuple[Ints, Ints]:
        """Each cell's two streams."""
        return owners(self.row_bounds), ranges(self.first, sizes_of(self.row_bounds))

    def cell(self, ref: Ints, hyp: Ints) -> Ints:
        return self.row_bounds[ref] + hyp - self.first[ref]

    def chosen(self, values: Ints, partners: Ints) -> Ints:
        """For each reference stream, the value of the cell that it has with its partner, or 0."""
        paired = (partners != NOWHERE).nonzero()[0]
        found = np.zeros(len(partners), np.intp)
        found[paired] = values[self.cell(paired, partners[paired])]
        return found

    def assign(self, costs: Ints) -> Ints:
        """Each reference stream's partner, or `NOWHERE`, under the least cost in each session."""
        partners = np.full(len(self.first), NOWHERE)
        shapes = (self._rows << 32 | self._columns) * (self._rows * self._columns > 0)
        for shape in set(shapes.tolist()) - {0}:
            rows, columns = divmod(shape, 1 << 32)
            sessions = (shapes == shape).nonzero()[0]
            ref, hyp = self._ref_bounds[sessions, None], self._hyp_bounds[sessions, None]
            tables = sliding_window_view(costs, rows * columns)[self.row_bounds[ref[:, 0]]]
            chosen_rows, chosen_columns = _solve_each(tables.reshape(-1, rows, columns))
            partners[ref + chosen_rows] = hyp + chosen_columns
        return partners


def _solve_each(tables: Ints) -> tuple[Ints, Ints]:
    """The chosen rows and columns of each of some tables of one shape."""
    count, rows, columns = tables.shape
    chosen = np.empty((count, 2, min(rows, columns)), np.intp)
    unsettled = np.arange(count)
    if math.perm(max(rows, columns), min(rows, columns)) <= min(_FEW_WAYS, count):
        # Trying every way at once is quicker than a call for each. The solver still settles ties.
        ways = _ways(rows, columns)
        totals = tables[:, ways[:, 0], ways[:, 1]].sum(axis=2)
        chosen = ways[totals.argmin(axis=1)]
        unsettled = ((totals == totals.min(axis=1)[:, None]).sum(axis=1) > 1).nonzero()[0]
    if len(unsettled):
        chosen[unsettled] = list(map(_solve, tables[unsettled].astype(float)))
    return chosen[:, 0], chosen[:, 1]


@cache
def _ways(rows: int, columns: int) -> Ints:
    """Every assignment in a table of this shape, as its rows and its columns."""
    fewer, more = sorted((rows, columns))
    ways = np.array([(range(fewer), way) for way in permutations(range(more), fewer)])
    return ways if rows <= columns else ways[:, ::-1]
