"""The seconds that speakers share in one session, and the mapping that DER, JER and DA-WER use."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from whosaid.metrics.assignment import assign
from whosaid.metrics.comparison import Comparison
from whosaid.metrics.setting import Setting, Values, seconds, seconds_or_unbounded, switch
from whosaid.model.ragged import NOWHERE, Ints, spans_of
from whosaid.model.speech import INSTANT, Regions, Speech
from whosaid.model.streams import Streams

COLLAR = Setting("der_collar", 0.0, seconds, "unscored on each side of a boundary (default: 0)")
SKIP_OVERLAP = Setting("skip_overlap", False, switch, "leave overlap out of DER")
MAX_GAP: Setting[float | None] = Setting(
    "max_gap", None, seconds_or_unbounded, "pause to bridge for DER (default: 0.25, words only)"
)
ONLY_SILENCE = Setting(
    "bridge_only_silence", False, switch, "bridge a pause only if nobody else speaks in it"
)
SETTINGS = (COLLAR, SKIP_OVERLAP, MAX_GAP, ONLY_SILENCE)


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


def timelines(comparison: Comparison) -> list[Timeline]:
    """Each session's."""
    sides = comparison.reference.speech, comparison.hypothesis.speech, comparison.regions
    return [overlay(*session, comparison.settings) for session in zip(*sides, strict=True)]


def overlay(
    reference: Speech, hypothesis: Speech, regions: Regions | None, settings: Values
) -> Timeline:
    gap, only_silence = MAX_GAP.among(settings), ONLY_SILENCE.among(settings)
    if reference.only_words or reference.is_word.any():
        # Words are joined as a hypothesis's are, so that a file scores 0 against itself.
        written = reference.bridged(gap, only_silence=only_silence)
    else:
        written = reference.spans.lasting()
    ref = written.merged()
    hyp = hypothesis.bridged(gap, only_silence=only_silence)
    collar = COLLAR.among(settings)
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
    if SKIP_OVERLAP.among(settings):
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


def partners_in_time(comparison: Comparison) -> Ints:
    """Each reference stream's hypothesis stream under the timelines' mapping, or `NOWHERE`."""
    partners = np.full(len(comparison.reference.speakers), NOWHERE)
    sides = _streams_of(comparison.reference), _streams_of(comparison.hypothesis)
    for time, refs, hyps in zip(comparison.once(timelines), *sides, strict=True):
        for ref, hyp in time.pairs:
            if refs[ref] != NOWHERE:
                partners[refs[ref]] = hyps[hyp]
    return partners


def _streams_of(side: Streams) -> list[list[int]]:
    """For each session, the stream of each speaker of its `Speech`. The UEM may leave them none."""
    found = []
    for speech, (a, b) in zip(side.speech, spans_of(side.session_streams), strict=True):
        numbers = dict(zip(side.speakers[a:b], range(a, b), strict=True))
        found.append([numbers.get(name, NOWHERE) for name in speech.speakers])
    return found
