"""The seconds that speakers share in one session, and the mapping that DER, JER and DA-WER use."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from whosaid.metrics.assignment import assign, with_leftovers
from whosaid.metrics.comparison import Comparison
from whosaid.settings import Settings
from whosaid.speech import INSTANT, Regions, Speech


class Timeline(NamedTuple):
    """Scored seconds. The speakers are those of each side's `Speech`."""

    ref_time: NDArray[np.float64]
    hyp_time: NDArray[np.float64]
    shared: NDArray[np.float64]
    """By reference speaker and hypothesis speaker."""
    covered: float
    """Reference time for which the hypothesis has a speaker, right or wrong."""
    pairs: list[tuple[int, int]]
    """The mapping that shares the most time."""
    segments: int
    """The hypothesis's segments in the UEM, after bridging."""


def timeline(comparison: Comparison) -> Timeline:
    reference, hypothesis = comparison.reference, comparison.hypothesis
    assert reference.speech is not None
    assert hypothesis.speech is not None
    return overlay(reference.speech, hypothesis.speech, reference.regions, comparison.settings)


def overlay(
    reference: Speech, hypothesis: Speech, regions: Regions | None, settings: Settings
) -> Timeline:
    gap, only_silence = settings.max_gap, settings.bridge_only_silence
    if reference.only_words or reference.is_word.any():
        # Words are joined as a hypothesis's are, so that a file scores 0 against itself.
        written = reference.bridged(gap, only_silence=only_silence)
    else:
        written = reference.spans.lasting()
    ref = written.merged()
    hyp = hypothesis.bridged(gap, only_silence=only_silence)
    collar = settings.der_collar
    boundaries = np.append(written.start, written.end) if collar else np.empty(0)
    uem = np.array(regions or (), float).reshape(-1, 2).T

    # Cut time at every edge. Within a piece nothing changes, so counting speakers is enough.
    kinds = [*ref[1:], *hyp[1:], boundaries - collar, boundaries + collar, *uem]
    edges, where = np.unique(np.concatenate(kinds), return_inverse=True)
    stops = np.cumsum([len(kind) for kind in kinds]).tolist()
    ref_on, ref_off, hyp_on, hyp_off, collar_on, collar_off, uem_on, uem_off = (
        where[stop - len(kind) : stop] for kind, stop in zip(kinds, stops, strict=True)
    )

    def depth(on: NDArray[np.intp], off: NDArray[np.intp]) -> NDArray[np.intp]:
        size = len(edges)
        return (np.bincount(on, minlength=size) - np.bincount(off, minlength=size)).cumsum()[:-1]

    def within(
        seconds: NDArray[np.float64], on: NDArray[np.intp], off: NDArray[np.intp]
    ) -> NDArray[np.float64]:
        before: NDArray[np.float64] = np.append(0.0, seconds.cumsum())
        return before[off] - before[on]

    scored: NDArray[np.float64] = edges[1:] - edges[:-1]
    if regions is not None:
        scored *= depth(uem_on, uem_off) > 0
    segments = np.count_nonzero(within(scored, hyp_on, hyp_off) > INSTANT)
    ref_depth, hyp_depth = depth(ref_on, ref_off), depth(hyp_on, hyp_off)
    if collar:
        scored *= depth(collar_on, collar_off) == 0
    if settings.skip_overlap:
        scored *= ref_depth < 2

    rows, columns = len(reference.speakers), len(hypothesis.speakers)
    shared = np.zeros((rows, columns))
    for speaker in range(rows):
        own = ref.speaker == speaker
        speaking: NDArray[np.float64] = scored * depth(ref_on[own], ref_off[own])
        shared[speaker] = np.bincount(hyp.speaker, within(speaking, hyp_on, hyp_off), columns)
    return Timeline(
        ref_time=np.bincount(ref.speaker, within(scored, ref_on, ref_off), rows).astype(float),
        hyp_time=np.bincount(hyp.speaker, within(scored, hyp_on, hyp_off), columns).astype(float),
        shared=shared,
        covered=float((scored * np.minimum(ref_depth, hyp_depth)).sum()),
        pairs=[pair for pair in assign(-shared) if shared[pair] > INSTANT],
        segments=int(segments),
    )


def stream_mapping(comparison: Comparison) -> list[tuple[int | None, int | None]]:
    """The timeline's mapping between the two sides' streams, with those left over."""
    reference, hypothesis = comparison.reference, comparison.hypothesis
    refs, hyps = (
        [side.numbers.get(name) for name in side.speech.speakers] if side.speech else []
        for side in (reference, hypothesis)
    )
    mapped = [(refs[ref], hyps[hyp]) for ref, hyp in comparison.once(timeline).pairs]
    pairs = [(ref, hyp) for ref, hyp in mapped if ref is not None and hyp is not None]
    return with_leftovers(pairs, len(reference.speakers), len(hypothesis.speakers))
