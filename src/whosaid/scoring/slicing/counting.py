"""One batch's sums in each slice. A slice has those of the corpus's figures that can be cut."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import count
from typing import Any

import numpy as np
from rapidfuzz.distance import Levenshtein

from whosaid.metrics.comparison import Comparison
from whosaid.metrics.metric import Tally
from whosaid.metrics.slices import UNKNOWN, UNPAIRED, at_words
from whosaid.model.problems import Problem
from whosaid.model.ragged import NOWHERE, Ints, exact_sum
from whosaid.results.schema import COUNTS, Columns
from whosaid.scoring.matching import Remark
from whosaid.scoring.slicing import Slicing, Sums

Cut = Iterator[tuple[str, Sequence[int | Fraction]]]
"""Counts, each with its sum in every slice."""


def sums(
    slicings: Sequence[Slicing],
    comparison: Comparison,
    sessions: Columns,
    tallies: Mapping[str, Tally],
) -> Sums:
    found: Sums = {}
    for slicing in slicings:
        numbers: dict[str, int] = defaultdict(count().__next__)
        slices = np.array([numbers[name] for name in _slices(slicing, comparison)], np.intp)
        # Words of a session in which nothing was said have no slice but the last.
        unpaired, unknown, size = numbers[UNPAIRED], numbers[UNKNOWN], len(numbers)
        if slicing.level == "session":
            cut = dict(_by_session(sessions, slices, size))
        else:
            reference = comparison.reference
            of_segment = slices if slicing.level == "segment" else slices[reference.speaker]
            of_word = np.append(of_segment.repeat(reference.size), unknown)
            cut = {
                name: _tallied(of_word[at], None, size)
                for name, at in _placed(comparison, tallies, slicing.level == "segment").items()
            }
            if slicing.level == "speaker":
                cut |= _by_speaker(comparison, tallies, np.append(slices, unpaired), size)
        for name, number in numbers.items():
            counts = {column: own[number] for column, own in cut.items()}
            if any(counts.values()):
                found[slicing.source, slicing.name, name] = counts
    return found


def without_figures(slicings: Sequence[Slicing], tallies: Mapping[str, Tally]) -> Iterator[Remark]:
    for slicing in [] if {"cpwer", "wer"} & tallies.keys() else slicings:
        by_stream = any(tally.by_stream for tally in tallies.values())
        if slicing.level == "segment" or (slicing.level == "speaker" and not by_stream):
            cause = f"{slicing.name} varies by {slicing.level}, so it takes the metric cpwer or wer"
            yield None, Problem("warning", "not_sliced", cause)


def _slices(slicing: Slicing, comparison: Comparison) -> list[str]:
    """The slice of each session, stream or segment, as the slicing's level has it."""
    reference, field = comparison.reference, slicing.field
    given: Sequence[Any] = slicing.slices
    if slicing.level == "session":
        return list(given)
    keys, streams = reference.speakers, np.arange(len(reference.speakers))
    if field is not None:
        segments = reference.segments
        if slicing.level == "speaker":
            segments = [segments[at] for at in np.unique(reference.speaker, True)[1].tolist()]
        else:
            streams = reference.speaker
        keys = [segment.fields[field] if segment.fields else "" for segment in segments]
    sessions = reference.stream_session[streams].tolist()
    return [given[session].get(key, UNKNOWN) for session, key in zip(sessions, keys, strict=True)]


def _by_session(sessions: Columns, slices: Ints, size: int) -> Cut:
    members = np.split(slices.argsort(), np.bincount(slices, minlength=size).cumsum()[:-1])
    for name, values in sessions.items():
        if None in values:
            continue
        if COUNTS[name] is int:
            yield name, _tallied(slices, np.array(values), size)
        else:
            yield name, [exact_sum(np.take(values, own).tolist()) for own in members]


def _by_speaker(
    comparison: Comparison, tallies: Mapping[str, Tally], slices: Ints, size: int
) -> Cut:
    """A label counts with the speaker whom the metric pairs it with, or else in the last slice."""

    def of_labels(partners: Ints) -> Ints:
        speaker = np.full(len(comparison.hypothesis.speakers) + 1, NOWHERE)
        speaker[partners] = np.arange(len(partners))
        return slices.take(speaker[:-1])

    counted = [tally for tally in tallies.values() if tally.by_stream]
    usual = next((tally.partners for tally in counted if tally.partners is not None), None)
    if counted or "wer" in tallies:
        yield "ref_words", _tallied(slices[:-1], comparison.reference.counted, size)
    if usual is None:
        return
    yield "hyp_words", _tallied(of_labels(usual), comparison.hypothesis.lengths, size)
    for tally in counted:
        both = np.append(
            slices[:-1], of_labels(usual if tally.partners is None else tally.partners)
        )
        for name, counts in tally.by_stream.items():
            yield name, _tallied(both, np.concatenate(counts), size)


def _placed(
    comparison: Comparison, tallies: Mapping[str, Tally], by_segment: bool
) -> dict[str, Ints]:
    """For the counts that follow single words, the reference word at which each one counts."""
    placed = dict(comparison.once(_wer_at_words)) if "wer" in tallies else {}
    if by_segment and "cpwer" in tallies:
        placed |= comparison.once(at_words)
    return placed


def _wer_at_words(comparison: Comparison) -> dict[str, Ints]:
    """An insertion counts at the word before it or, at a session's start, at the first one."""
    errors: list[int] = []
    inserted: list[int] = []
    deleted: list[int] = []
    firsts = comparison.reference.session_words.tolist()
    for first, said, written in zip(firsts, *comparison.session_strings(), strict=False):
        steps: list[Any] = Levenshtein.editops(said, written, score_hint=32).as_list()
        for tag, at, _ in steps:
            if tag == "insert":
                inserted.append(first + max(at - 1, 0) if said else NOWHERE)
            else:
                (deleted if tag == "delete" else errors).append(first + at)
    words = np.arange(firsts[-1])
    return {
        "ref_words": words,
        "hyp_words": np.append(np.delete(words, deleted), np.array(inserted, np.intp)),
        "wer_errors": np.array(errors + deleted + inserted, np.intp),
    }


def _tallied(slices: Ints, counts: Ints | None, size: int) -> Sequence[int]:
    return list(np.bincount(slices, counts, size).astype(np.int64).tolist())
