"""Narrow a corpus to the sessions that every system has, so that all figures cover the same.

`places` are those of `batching`: a row for each part, which starts with its session's number.
"""

from collections.abc import Sequence
from functools import reduce

import numpy as np
from numpy.typing import NDArray

from whosaid.model.problems import InputError, Problem
from whosaid.scoring.matching import Remark


def among(places: Sequence[NDArray[np.int32]]) -> NDArray[np.int32]:
    """The numbers of the sessions that all of these sides have."""
    return reduce(np.intersect1d, (np.unique(own[:, 0]) for own in places))


def only(kept: NDArray[np.int32], places: NDArray[np.int32]) -> NDArray[np.int32]:
    """One side's places in the kept sessions, which are numbered anew."""
    found = places[np.isin(places[:, 0], kept)]
    found[:, 0] = kept.searchsorted(found[:, 0])
    return found


def reworded(remark: Remark) -> Remark:
    session, problem = remark
    if problem.kind != "missing_session":
        return remark
    cause = f"the session {session} is missing, so it is left out for every system"
    return session, problem._replace(kind="left_out", cause=cause)


def none(reference: str) -> Problem:
    cause = "no session is common to all the systems; leave out the one that lacks the most"
    return InputError(cause, reference).problem
