"""Words and errors by kind of speech. Each counts once, at one word of the reference."""

from collections.abc import Iterator, Sequence

import numpy as np

from whosaid.metrics.attribution import attribute
from whosaid.metrics.comparison import Comparison, Row
from whosaid.metrics.neighbours import nearest
from whosaid.metrics.places import Floats, middles, places
from whosaid.metrics.word_pairs import NOWHERE, Mask, Positions
from whosaid.model.streams import Streams

UNKNOWN = "unknown"
TURN_LENGTHS = {"1-2 words": 2, "3-10 words": 10, "over 10 words": np.inf}


def slices(comparison: Comparison) -> list[Row]:
    """One session's rows, for the slicings that its reference allows."""
    if not len(comparison.ref_words):
        return []
    blame, host = comparison.once(attribute), _hosts(comparison)
    pairs, wrong = blame.aligned, blame.ref_wrong
    deleted, inserted = pairs.of_ref == NOWHERE, host[pairs.of_hyp == NOWHERE]
    counted = {
        "ref_words": np.arange(len(deleted)),
        "hyp_words": host,
        "cp_errors": np.append(np.flatnonzero(wrong), inserted),
        "cp_substitutions": np.flatnonzero(wrong & ~deleted),
        "cp_deletions": np.flatnonzero(deleted),
        "cp_insertions": inserted,
        "cp_attribution_errors": np.append(
            np.flatnonzero(blame.ref_errors), host[blame.hyp_errors]
        ),
    }
    rows = []
    for slicing, names, of_word in _slicings(comparison.reference):
        sums = [np.bincount(of_word[at], minlength=len(names)).tolist() for at in counted.values()]
        rows += [
            {"slicing": slicing, "slice": name} | dict(zip(counted, counts, strict=True))
            for name, *counts in zip(names, *sums, strict=True)
            if any(counts)
        ]
    return rows


def _hosts(comparison: Comparison) -> Positions:
    """For each hypothesis word, the reference word at which it counts. There must be one."""
    where, blame = comparison.once(places), comparison.once(attribute)
    host = blame.aligned.of_hyp.copy()
    host[blame.hyp_errors] = blame.heard.of_hyp[blame.hyp_errors]
    rest = np.flatnonzero(host == NOWHERE)
    order = where.ref.argsort(kind="stable")
    host[rest] = order[nearest(where.ref[order], where.hyp[rest])]
    return host


def _slicings(reference: Streams) -> Iterator[tuple[str, Sequence[str], Positions]]:
    """Each slicing's name, the names of its slices, and each word's slice."""
    length = np.bincount(reference.turn, reference.size)[reference.turn]
    kind = np.searchsorted(list(TURN_LENGTHS.values()), length)
    yield "turn_length", list(TURN_LENGTHS), kind.repeat(reference.size)
    if not np.isnan(reference.end).all():
        yield "overlap", ("single", "overlapped", UNKNOWN), _overlap(reference)
    for key in {key for labels in reference.labels if labels for key in labels}:
        numbers: dict[str, int] = {}
        values = [(labels and labels.get(key)) or UNKNOWN for labels in reference.labels]
        of_segment = np.array([numbers.setdefault(value, len(numbers)) for value in values])
        yield key, list(numbers), of_segment.repeat(reference.size)


def _overlap(reference: Streams) -> Positions:
    """1 for a word whose middle lies in another speaker's segment, 0 if not, 2 without times."""
    middle = middles(reference)
    spoken = (reference.end > reference.start) & (reference.size > 0)

    def under_way(segments: Mask, at: Floats) -> Positions:
        begun = np.searchsorted(np.sort(reference.start[segments]), at, "right")
        return begun - np.searchsorted(np.sort(reference.end[segments]), at, "right")

    others = under_way(spoken, middle)
    for speaker, at in enumerate(reference.positions):
        others[at] -= under_way(spoken & (reference.speaker == speaker), middle[at])
    return np.where(np.isnan(middle), 2, others > 0)
