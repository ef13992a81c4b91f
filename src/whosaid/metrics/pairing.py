"""The pairing of reference and hypothesis streams with the least total edit distance."""

from collections.abc import Callable, Sequence
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import process
from rapidfuzz.distance import Editops, Levenshtein

from whosaid.metrics.assignment import Grid, assign
from whosaid.metrics.comparison import Comparison
from whosaid.model.machine import cores
from whosaid.model.ragged import NOWHERE, Ints, sums

Words = Sequence[str]
"""A list of words or, which is much faster when long, a string with one character a word."""

Align = Callable[[str, str], Editops]

FEW_WORDS = 1_000
"""Up to this many in a session, trying every pair is quicker than ruling pairs out."""

_WORTH_THREADS = 20_000_000
"""Cells of edit distance: about a millisecond's work."""

_WORTH_BOUNDS = 4_000_000
"""Cells of assignments solved. Beyond it, another round costs more than the distances it saves."""


class Pairing(NamedTuple):
    partners: Ints
    """Each reference stream's hypothesis stream, or `NOWHERE`."""
    errors: Ints
    """Each session's."""


def distance(reference: str, hypothesis: str) -> int:
    # With a hint, rapidfuzz searches a band about the diagonal, and widens it until it is exact.
    shorter, longer = sorted((len(reference), len(hypothesis)))
    return Levenshtein.distance(reference, hypothesis, score_hint=longer - 2 * shorter // 3)


def best_pairing(comparison: Comparison, align: Align | None = None) -> Pairing:
    """`align` gives the distance of the likeliest long pairs, if they are to be aligned anyway."""
    bounds = comparison.reference.session_streams, comparison.hypothesis.session_streams
    return pair_sessions(comparison.ref_streams, comparison.hyp_streams, *bounds, align)


def pair_sessions(
    references: list[str],
    hypotheses: list[str],
    ref_bounds: Ints,
    hyp_bounds: Ints,
    align: Align | None = None,
) -> Pairing:
    """What `pair_session` gives for each of many sessions, with the short ones done together."""
    said, written = (np.fromiter(map(len, side), np.intp) for side in (references, hypotheses))
    errors = sums(said, ref_bounds) + sums(written, hyp_bounds)
    short = errors <= FEW_WORDS

    grid = Grid(ref_bounds, hyp_bounds, short)
    i, j = grid.pairs
    sides = np.array(references, object)[i].tolist(), np.array(hypotheses, object)[j].tolist()
    cells = process.cpdist(*sides, scorer=Levenshtein.distance, dtype=np.int64)
    cells = cells - said[i] - written[j]
    partners = grid.assign(cells)
    errors += sums(grid.chosen(cells, partners), ref_bounds)

    for at in (~short).nonzero()[0].tolist():
        (a, b), (c, d) = ref_bounds[at : at + 2], hyp_bounds[at : at + 2]
        own, errors[at] = pair_session(references[a:b], hypotheses[c:d], align)
        partners[a:b] = [NOWHERE if partner == NOWHERE else c + partner for partner in own]
    return Pairing(partners, errors)


def pair_session(
    references: Sequence[Words], hypotheses: Sequence[Words], align: Align | None = None
) -> tuple[list[int], int]:
    """Each reference stream's partner, and the errors. Over `FEW_WORDS`, streams must be strings.

    Unpaired, every word is an error. A pair's cell holds what pairing it changes of that.

    >>> pair_session([["to", "be"], ["or"]], [["to", "bee"]])
    ([0, -1], 2)
    """
    partners, errors = [NOWHERE] * len(references), sum(map(len, [*references, *hypotheses]))
    if not references or not hypotheses:
        return partners, errors
    if errors <= FEW_WORDS:
        exact = Levenshtein.distance
        cells = [[exact(r, h) - len(r) - len(h) for h in hypotheses] for r in references]
        pairs = assign(cells)
    else:
        pairs, cells = _pair_long_streams(
            list(map(str, references)), list(map(str, hypotheses)), align
        )
    for row, column in pairs:
        partners[row] = column
        errors += int(cells[row][column])
    return partners, errors


def _pair_long_streams(
    references: Sequence[str], hypotheses: Sequence[str], align: Align | None
) -> tuple[list[tuple[int, int]], Any]:
    """The best pairs, and a table in which their cells are exact, from few edit distances."""
    # Start each cell at a lower bound. A best pairing of exact cells alone is the best of all.
    bounds = _lower_bounds(references, hypotheses)
    known = np.zeros(bounds.shape, bool)
    rounds = 0
    while True:
        pairs = assign(bounds)
        wanted = [pair for pair in pairs if not known[pair]]
        if not wanted:
            return pairs, bounds
        rounds += 1
        if rounds * bounds.size > _WORTH_BOUNDS:
            return _pair_many_streams(references, hypotheses)
        if rounds > 32:  # The bounds tell little here, so settle whole rows to end sooner.
            rows = {row for row, _ in wanted}
            wanted = [
                (row, column) for row in rows for column in np.flatnonzero(~known[row]).tolist()
            ]
        # The longest first, so that threads end together.
        wanted.sort(key=lambda pair: -len(references[pair[0]]) * len(hypotheses[pair[1]]))
        tasks = [(references[row], hypotheses[at], bounds[row, at]) for row, at in wanted]
        if align and rounds == 1:
            cells = [len(align(r, h)) - len(r) - len(h) for r, h, _ in tasks]
        else:
            cells = _exact_cells(tasks)
        for pair, cell in zip(wanted, cells, strict=True):
            bounds[pair], known[pair] = cell, True


def _pair_many_streams(
    references: Sequence[str], hypotheses: Sequence[str]
) -> tuple[list[tuple[int, int]], Any]:
    """The same from every edit distance, in one call."""
    said, written = (np.fromiter(map(len, side), np.intp) for side in (references, hypotheses))
    cells = process.cdist(references, hypotheses, scorer=Levenshtein.distance, dtype=np.int64)
    cells = cells - said[:, None] - written
    return assign(cells), cells


def _exact_cells(tasks: Sequence[tuple[str, str, float]]) -> list[int]:
    threaded = sum(len(r) * len(h) for r, h, _ in tasks[1:]) > _WORTH_THREADS and cores() > 1

    def cell(task: tuple[str, str, float]) -> int:
        r, h, bound = task
        words = len(r) + len(h)
        hint = max(2 * int(words + bound), words // 6)
        if not threaded:
            return Levenshtein.distance(r, h, score_hint=hint) - words
        # Unlike the plain call, this one lets go of the GIL.
        (errors,) = process.cpdist([r], [h], scorer=Levenshtein.distance, score_hint=hint)
        return int(errors) - words

    if not threaded:
        return list(map(cell, tasks))
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(min(cores(), 8)) as threads:
        return list(threads.map(cell, tasks))


def _lower_bounds(references: Sequence[str], hypotheses: Sequence[str]) -> NDArray[np.float64]:
    """At best, each word that two streams share is matched and the others are substituted."""
    ref_lengths, hyp_lengths = list(map(len, references)), list(map(len, hypotheses))
    text = "".join([*references, *hypotheses])
    ids = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), "<u4").astype(np.intp)
    size, bounds = int(ids.max()) + 1, [0, *accumulate(ref_lengths)]
    owners = np.arange(0, len(hypotheses) * size, size).repeat(hyp_lengths)
    bags, counts = np.unique(owners + ids[bounds[-1] :], return_counts=True)
    owner = bags // size
    word = bags - owner * size
    shared = np.empty((len(references), len(hypotheses)))
    for row, (a, b) in enumerate(pairwise(bounds)):
        available = np.bincount(ids[a:b], minlength=size).take(word)
        shared[row] = np.bincount(owner, np.minimum(counts, available), len(hypotheses))
    return np.asarray(-shared - np.minimum.outer(ref_lengths, hyp_lengths))
