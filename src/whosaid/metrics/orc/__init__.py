"""ORC-WER and its kin: one side's segments go, whole and in order, to the other side's streams.

Errors are both sides' words less the savings: 2 for a match and 1 for a substitution. This module
counts the errors of an assignment, and `solving.py` finds the best one for a session.
"""

from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from whosaid.metrics import cpwer, tcpwer
from whosaid.metrics.comparison import Comparison, as_strings
from whosaid.metrics.metric import Metric, Tally, edit_columns, edit_parts
from whosaid.metrics.pairing import Align
from whosaid.metrics.tcpwer import Words
from whosaid.model import limits
from whosaid.model.ragged import NOWHERE, Ints, Mask, bounds_of, sizes_of, sums
from whosaid.model.streams import Streams


class _Side(NamedTuple):
    streams: Streams
    words: Words
    """In spoken order."""


def metric(title: str, prefix: str, *, moves_reference: bool, timed: bool) -> Metric:
    columns = (*edit_columns(prefix), f"{prefix}_lower_bound")
    return Metric(
        title,
        partial(_count, columns=columns, moves_reference=moves_reference, timed=timed),
        rate=(columns[0], "ref_words"),
        session_counts=dict.fromkeys(columns, int),
        parts=[edit_parts(prefix)],
        settings=[tcpwer.COLLAR] if timed else [],
        times=timed,
        lower_bound=columns[-1],
    )


def _count(
    comparison: Comparison, columns: tuple[str, ...], moves_reference: bool, timed: bool
) -> Tally:
    said, written = comparison.once(tcpwer.timed_words if timed else _timeless_words)
    sides = _Side(comparison.reference, said), _Side(comparison.hypothesis, written)
    moved, fixed = sides if moves_reference else sides[::-1]

    # Starting from the speakers' own pairing, the result is never above cpWER or tcpWER.
    partners = comparison.once(tcpwer.pair).partners if timed else cpwer.partners(comparison)
    if not moves_reference:
        paired = (partners != NOWHERE).nonzero()[0]
        partners, labels = np.full(len(moved.streams.speakers), NOWHERE), partners[paired]
        partners[labels] = paired
    targets = _somewhere(partners[moved.streams.speaker], moved.streams, fixed.streams)
    align = None if timed else comparison.once(cpwer.aligner)
    matches, substitutions = _aligned(moved, fixed, targets, align, moves_reference)
    most = 2 * matches + substitutions

    ref_words, hyp_words = (sizes_of(side.streams.session_words) for side in sides)
    may_gain = most < 2 * np.minimum(ref_words, hyp_words)
    searched = may_gain & (sizes_of(fixed.streams.session_streams) > 1)
    if _search(moved, fixed, searched, targets, most, timed):
        matches, substitutions = _aligned(moved, fixed, targets, align, moves_reference)
    if not timed and (unproved := 2 * matches + substitutions < most).any():
        hinted = _by_time(comparison, unproved, targets, moves_reference)
        found = _aligned(moved, fixed, hinted, align, moves_reference)
        is_better = 2 * found[0] + found[1] > 2 * matches + substitutions
        matches, substitutions = np.where(is_better, found, (matches, substitutions))
    deletions, insertions = (words - matches - substitutions for words in (ref_words, hyp_words))
    errors, fewest = substitutions + deletions + insertions, ref_words + hyp_words - most
    warnings = [
        (at, "not_proved", _not_proved(columns[0], errors[at], fewest[at]))
        for at in (fewest < errors).nonzero()[0].tolist()
    ]
    counts = errors, substitutions, deletions, insertions, fewest
    return Tally(dict(zip(columns, counts, strict=True)), warnings=warnings)


def _search(
    moved: _Side, fixed: _Side, sessions: Mask, targets: Ints, most: Ints, timed: bool
) -> bool:
    """Improve these sessions' `targets`, and say whether any has changed.

    `most` comes as their savings, and leaves as a bound.
    """
    from whosaid.metrics.orc.solving import solve

    changed = False
    in_streams = fixed.words.take(fixed.streams.stream_order)
    for session in sessions.nonzero()[0]:
        first, stop = moved.streams.session_segments[session : session + 2]
        spoken = first + moved.streams.size[first:stop].nonzero()[0]
        first, stop = fixed.streams.session_streams[session : session + 2]
        voiced = first + fixed.streams.lengths[first:stop].nonzero()[0]
        better, most[session] = solve(
            moved.words.take(slice(*moved.streams.session_words[session : session + 2])),
            bounds_of(moved.streams.size[spoken]),
            in_streams.take(slice(*fixed.streams.session_words[session : session + 2])),
            bounds_of(fixed.streams.lengths[voiced]),
            int(most[session]),
            timed=timed,
        )
        if better is not None:
            targets[spoken] = voiced[better]
            changed = True
    return changed


def _by_time(comparison: Comparison, sessions: Mask, targets: Ints, moves_reference: bool) -> Ints:
    """The targets that are best with times, which often beat an unfinished search without them.

    The collar is the default one, so that the figure does not depend on that setting.
    """
    streams = comparison.reference, comparison.hypothesis
    for side in streams:
        sessions = sessions & (sums(np.isnan(side.start + side.end), side.session_segments) == 0)
    # Aligning a long session once more would take longer than the limits allow.
    said, written = (sizes_of(side.session_words) for side in streams)
    sessions &= said * written <= limits.WORD_PAIRS
    if not sessions.any():
        return targets
    sides = [
        _Side(side, Words(ids, np.nan_to_num(start), np.nan_to_num(end)))
        for side, (ids, start, end) in zip(
            streams, tcpwer.timed_words(replace(comparison, settings={})), strict=True
        )
    ]
    moved, fixed = sides if moves_reference else sides[::-1]
    chosen = np.where(sessions.repeat(sizes_of(moved.streams.session_segments)), targets, NOWHERE)
    matches, substitutions = _aligned(moved, fixed, chosen, None, moves_reference)
    targets = targets.copy()
    _search(moved, fixed, sessions, targets, 2 * matches + substitutions, True)
    return targets


def _not_proved(column: str, errors: int, fewest: int) -> str:
    return (
        f"{column} is the best found within the limit on work, {errors:,}; "
        f"the exact count may be as low as {fewest:,}"
    )


def _timeless_words(comparison: Comparison) -> tuple[Words, Words]:
    """Words that all overlap."""
    said, written = (
        Words(ids, np.zeros(len(ids)), np.ones(len(ids)))
        for ids in (comparison.ref_words, comparison.hyp_words)
    )
    return said, written


def _somewhere(targets: Ints, moved: Streams, fixed: Streams) -> Ints:
    """A segment without a stream goes to its session's first, where it can only add savings."""
    first = np.where(sizes_of(fixed.session_streams), fixed.session_streams[:-1], NOWHERE)
    return np.where(targets == NOWHERE, first.repeat(sizes_of(moved.session_segments)), targets)


def _aligned(
    moved: _Side, fixed: _Side, targets: Ints, align: Align | None, moves_reference: bool
) -> tuple[Ints, Ints]:
    """Each session's matches and substitutions, with each segment in its target stream.

    Without `align`, words are aligned by their times.
    """
    streams = len(fixed.streams.speakers)
    of_words = targets.repeat(moved.streams.size)
    order = of_words.argsort(kind="stable")[np.count_nonzero(of_words == NOWHERE) :]
    ours = bounds_of(np.bincount(of_words[order], minlength=streams)), moved.words.take(order)
    theirs = fixed.streams.stream_bounds, fixed.words.take(fixed.streams.stream_order)
    (ref_bounds, said), (hyp_bounds, written) = (
        (ours, theirs) if moves_reference else (theirs, ours)
    )
    sessions = fixed.streams.session_streams
    if align is None:
        from whosaid.metrics.timed_distance import check_work, savings

        sides = (ref_bounds, *said), (hyp_bounds, *written)
        check_work(*sides, ref_bounds[sessions], hyp_bounds[sessions])
        diagonal = np.arange(streams + 1), np.arange(streams)
        saved, matches = savings(*sides, *diagonal)
        substitutions = saved - 2 * matches
    else:
        texts = as_strings(said.ids, ref_bounds), as_strings(written.ids, hyp_bounds)
        substitutions, deletions, _ = cpwer.split(list(map(align, *texts)))
        matches = sizes_of(ref_bounds) - substitutions - deletions
    return sums(matches, sessions), sums(substitutions, sessions)
