"""Words and errors by kind of speech. Each counts once, at one word of the reference."""

from collections.abc import Iterator, Sequence

import numpy as np

from whosaid.metrics.attribution import attribute
from whosaid.metrics.comparison import Comparison
from whosaid.metrics.metric import Slices
from whosaid.metrics.neighbours import nearest
from whosaid.metrics.places import middles, places
from whosaid.model.ragged import NOWHERE, Ints, keyed, owners, sizes_of
from whosaid.model.streams import Streams

UNKNOWN = "unknown"
UNPAIRED = "unpaired labels"
"""Under the user's slicing of speakers, the slice of the labels that stand for none of them."""
ALWAYS = ("turn_length", "overlap")
"""The slicings that need no label of the reference."""
TURN_LENGTHS = {"1-2 words": 2, "3-10 words": 10, "over 10 words": np.inf}
COUNTS = (
    *("ref_words", "hyp_words", "cp_errors", "cp_substitutions", "cp_deletions", "cp_insertions"),
    "cp_attribution_errors",
)


def slices(comparison: Comparison) -> Slices:
    """The batch's sums. They leave out the sessions whose reference has no word to count at."""
    counted, found = comparison.once(at_words), {}
    for slicing, names, of_word in _slicings(comparison.reference):
        sums = [np.bincount(of_word[at], minlength=len(names)).tolist() for at in counted.values()]
        for name, *counts in zip(names, *sums, strict=True):
            if any(counts):
                found[slicing, name] = dict(zip(counted, counts, strict=True))
    return found


def at_words(comparison: Comparison) -> dict[str, Ints]:
    """For each count, the reference words at which its units fall."""
    blame, host = comparison.once(attribute), _hosts(comparison)
    pairs, wrong, hosted = blame.aligned, blame.ref_wrong, host != NOWHERE
    deleted, inserted = pairs.of_ref == NOWHERE, host[hosted & (pairs.of_hyp == NOWHERE)]
    return {
        "ref_words": np.arange(len(deleted)),
        "hyp_words": host[hosted],
        "cp_errors": np.append(np.flatnonzero(wrong), inserted),
        "cp_substitutions": np.flatnonzero(wrong & ~deleted),
        "cp_deletions": np.flatnonzero(deleted),
        "cp_insertions": inserted,
        "cp_attribution_errors": np.append(
            np.flatnonzero(blame.ref_errors), host[blame.hyp_errors]
        ),
    }


def _hosts(comparison: Comparison) -> Ints:
    """For each hypothesis word, the reference word at which it counts, if its session has any."""
    where, blame = comparison.once(places), comparison.once(attribute)
    said, written = comparison.reference.word_session, comparison.hypothesis.word_session
    host = blame.aligned.of_hyp.copy()
    host[blame.hyp_errors] = blame.heard.of_hyp[blame.hyp_errors]
    has_words = sizes_of(comparison.reference.session_words) > 0
    rest = np.flatnonzero((host == NOWHERE) & has_words[written])
    order = keyed(said, where.ref).argsort(kind="stable")
    host[rest] = order[nearest((said, written[rest]), where.ref[order], where.hyp[rest])]
    return host


def _slicings(reference: Streams) -> Iterator[tuple[str, Sequence[str], Ints]]:
    """Each slicing's name, the names of its slices, and each word's slice."""
    length = np.bincount(reference.turn, reference.size)[reference.turn]
    kind = np.searchsorted(list(TURN_LENGTHS.values()), length)
    yield "turn_length", list(TURN_LENGTHS), kind.repeat(reference.size)

    # Only a session with words can bring a slicing, whichever others share its batch.
    spoken = (sizes_of(reference.session_words) > 0)[owners(reference.session_segments)]
    if not np.isnan(reference.end[spoken]).all():
        yield "overlap", ("single", "overlapped", UNKNOWN), _overlap(reference)
    labelled = [s.labels or {} for s in reference.segments]
    for key in set().union(*map(labelled.__getitem__, spoken.nonzero()[0].tolist())) - {"language"}:
        numbers: dict[str, int] = {}
        values = [labels.get(key) or UNKNOWN for labels in labelled]
        of_segment = np.array([numbers.setdefault(value, len(numbers)) for value in values])
        yield key, list(numbers), of_segment.repeat(reference.size)


def _overlap(reference: Streams) -> Ints:
    """1 for a word whose middle lies in another speaker's segment, 0 if not, 2 without times."""
    middle = middles(reference)
    spoken = (reference.end > reference.start) & (reference.size > 0)

    def under_way(owner: Ints) -> Ints:
        """For each word, how many segments of the same session or stream are going on."""
        at = keyed(owner.repeat(reference.size), middle)
        begun, ended = (
            np.searchsorted(np.sort(keyed(owner, times)[spoken]), at, "right")
            for times in (reference.start, reference.end)
        )
        return begun - ended

    others = under_way(owners(reference.session_segments)) - under_way(reference.speaker)
    return np.where(np.isnan(middle), 2, others > 0)
