import numpy as np
import pytest
from scipy.optimize import linear_sum_assignment

from whosaid.metrics import assignment
from whosaid.model.ragged import NOWHERE, bounds_of


def test_many_sessions_at_once_are_assigned_as_scipy_assigns_each():
    rng = np.random.default_rng(0)
    rows, columns = rng.integers(0, 6, (2, 8000))
    tables = [rng.integers(-6, 0, shape) for shape in zip(rows, columns, strict=True)]
    grid = assignment.Grid(bounds_of(rows), bounds_of(columns))
    expected = np.full(rows.sum(), NOWHERE)
    for table, ref, hyp in zip(tables, bounds_of(rows), bounds_of(columns), strict=False):
        i, j = linear_sum_assignment(table)
        expected[ref + i] = hyp + j
    assert (grid.assign(np.concatenate([table.ravel() for table in tables])) == expected).all()


@pytest.mark.parametrize("name", ["find_spec", "module_from_spec"])
def test_the_solver_is_imported_the_public_way_if_scipy_has_moved_it(monkeypatch, name):
    monkeypatch.setattr(assignment, name, lambda _: None)
    assert assignment._load_solver() is linear_sum_assignment
