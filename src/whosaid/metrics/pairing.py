"""The pairing of reference and hypothesis streams with the least total edit distance."""

from collections.abc import Sequence
from itertools import accumulate, pairwise

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import process
from rapidfuzz.distance import Editops, Levenshtein

from whosaid.metrics.assignment import assign
from whosaid.model.machine import cores

Words = Sequence[str]
"""A list of words or, which is much faster when long, a string with one character a word."""

FEW_WORDS = 1_000
"""Up to this many in a session, trying every pair is quicker than ruling pairs out."""


_WORTH_THREADS = 20_000_000
"""Cells of edit distance: about a millisecond's work."""


def as_string(word_ids: NDArray[np.uint32]) -> str:
    return word_ids.tobytes().decode("utf-32-le", "surrogatepass")


def distance(reference: Words, hypothesis: Words) -> int:
    # With a hint, rapidfuzz searches a band about the diagonal, and widens it until it is exact.
    shorter, longer = sorted((len(reference), len(hypothesis)))
    return Levenshtein.distance(reference, hypothesis, score_hint=longer - 2 * shorter // 3)


def best_pairing(
    references: Sequence[Words], hypotheses: Sequence[Words]
) -> tuple[list[tuple[int, int]], int]:
    """The best pairs, and the errors in all. Over `FEW_WORDS`, the streams must be strings.

    >>> best_pairing(["abc", "de"], ["dx", "abc", "f"])
    ([(0, 1), (1, 0)], 2)
    """
    # Unpaired, every word is an error. A cell holds what pairing two streams changes of that.
    words = sum(map(len, references)) + sum(map(len, hypotheses))
    if words <= FEW_WORDS or not references or not hypotheses:
        exact = Levenshtein.distance
        cells = [[exact(r, h) - len(r) - len(h) for h in hypotheses] for r in references]
        pairs = assign(cells)
        return pairs, words + sum([cells[row][column] for row, column in pairs])

    # Start each cell at a lower bound. A best pairing of exact cells alone is the best of all.
    bounds = _lower_bounds(references, hypotheses)
    known = np.zeros(bounds.shape, bool)
    rounds = 0
    while True:
        pairs = assign(bounds)
        wanted = [pair for pair in pairs if not known[pair]]
        if not wanted:
            return pairs, words + int(sum(bounds[pair] for pair in pairs))
        rounds += 1
        if rounds > 32:  # The bounds tell little here, so settle whole rows to end sooner.
            rows = {row for row, _ in wanted}
            wanted = [
                (row, column) for row in rows for column in np.flatnonzero(~known[row]).tolist()
            ]
        # The longest first, so that threads end together.
        wanted.sort(key=lambda pair: -len(references[pair[0]]) * len(hypotheses[pair[1]]))
        tasks = [(references[row], hypotheses[at], bounds[row, at]) for row, at in wanted]
        for pair, cell in zip(wanted, _exact_cells(tasks), strict=True):
            bounds[pair], known[pair] = cell, True


def _exact_cells(tasks: Sequence[tuple[Words, Words, float]]) -> list[int]:
    threaded = sum(len(r) * len(h) for r, h, _ in tasks[1:]) > _WORTH_THREADS and cores() > 1

    def cell(task: tuple[Words, Words, float]) -> int:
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


def _lower_bounds(references: Sequence[Words], hypotheses: Sequence[Words]) -> NDArray[np.float64]:
    """At best, each word that two streams share is matched and the others are substituted."""
    ref_lengths, hyp_lengths = list(map(len, references)), list(map(len, hypotheses))
    text = "".join(map(str, [*references, *hypotheses]))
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


def error_split(reference: Words, hypothesis: Words) -> tuple[int, int, int]:
    """Substitutions, deletions and insertions, from the alignment that jiwer uses.

    >>> error_split(["a", "b", "c"], ["x", "b"])
    (1, 1, 0)
    """
    return split_of(Levenshtein.editops(reference, hypothesis))


def split_of(edits: Editops) -> tuple[int, int, int]:
    matched = sum([block.size for block in edits.as_matching_blocks()])
    deletions = len(edits) - (edits.dest_len - matched)
    insertions = len(edits) - (edits.src_len - matched)
    return len(edits) - deletions - insertions, deletions, insertions
