"""Compiling a kernel with numba, which is slow to import: import kernels only where they run."""

from collections.abc import Callable
from typing import TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., object])


def compiled(function: Function) -> Function:
    try:
        return cast(Function, numba.njit(cache=True, nogil=True)(function))
    except RuntimeError:  # No folder can be written, as in a locked-down container.
        return cast(Function, numba.njit(nogil=True)(function))
