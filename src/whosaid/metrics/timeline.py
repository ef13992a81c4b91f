"""The seconds that speakers share in one session, and the mapping that DER, JER and DA-WER use."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from whosaid.metrics import dscore
from whosaid.metrics.assignment import assign
from whosaid.metrics.comparison import Comparison
from whosaid.metrics.setting import Setting, Values, one_of, seconds, seconds_or_unbounded, switch
from whosaid.model.ragged import NOWHERE, Ints, spans_of
from whosaid.model.speech import INSTANT, Regions, Spans, Speech
from whosaid.model.streams import Streams

COLLAR = Setting("der_collar", 0.0, seconds, "unscored on each side of a boundary (default: 0)")
SKIP_OVERLAP = Setting("skip_overlap", False, switch, "leave overlap out of DER")
MAX_GAP: Setting[float | None] = Setting(
    "max_gap", None, seconds_or_unbounded, "pause to bridge for DER (default: 0.25, words only)"
)
ONLY_SILENCE = Setting(
    "bridge_only_silence", False, switch, "bridge a pause only if nobody else speaks in it"
)
RULES = Setting(
    "der_rules",
    "pyannote",
    one_of(("pyannote", "dscore")),
    "whose DER and JER: pyannote (default) or dscore",
    "NAME",
)
SETTINGS = (COLLAR, SKIP_OVERLAP, MAX_GAP, ONLY_SILENCE, RULES)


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
    return [overlay(*session) for session in _sessions(comparison)]


def timelines_in_frames(comparison: Comparison) -> list[Timeline]:
    """Each session's, as dscore's JER sees it: in frames, with no collar and overlap scored."""
    found = []
    for reference, hypothesis, regions, settings, ignored in _sessions(comparison):
        sides = _turns(reference, hypothesis, settings)
        ends = [end for _, end in regions] if regions else [t.end.max(initial=0) for t in sides]
        ref, hyp = (dscore.in_frames(turns, max(ends)).merged() for turns in sides)
        frames = regions and dscore.regions_in_frames(regions)
        shape = len(reference.speakers), len(hypothesis.speakers)
        found.append(_overlaid(ref, hyp, shape, frames, {}, dscore.regions_in_frames(ignored)))
    return found


def _sessions(
    comparison: Comparison,
) -> Iterator[tuple[Speech, Speech, Regions | None, Values, Regions]]:
    sides = comparison.reference.speech, comparison.hypothesis.speech, comparison.regions
    for at, (reference, hypothesis, regions) in enumerate(zip(*sides, strict=True)):
        yield reference, hypothesis, regions, comparison.settings, comparison.ignored.get(at, ())


def overlay(
    reference: Speech,
    hypothesis: Speech,
    regions: Regions | None,
    settings: Values,
    ignored: Regions = (),
) -> Timeline:
    written, hyp = _turns(reference, hypothesis, settings)
    if RULES.among(settings) == "dscore":
        written = dscore.for_md_eval(written, regions)
        hyp = dscore.for_md_eval(hyp, regions).merged()
    shape = len(reference.speakers), len(hypothesis.speakers)
    return _overlaid(written, hyp, shape, regions, settings, ignored)


def _turns(reference: Speech, hypothesis: Speech, settings: Values) -> tuple[Spans, Spans]:
    """The reference's turns as written, and the hypothesis's bridged."""
    gap, only_silence = MAX_GAP.among(settings), ONLY_SILENCE.among(settings)
    if reference.only_words or reference.is_word.any():
        # Words are joined as a hypothesis's are, so that a file scores 0 against itself.
        written = reference.bridged(gap, only_silence=only_silence)
    else:
        written = reference.spans.lasting()
    return written, hypothesis.bridged(gap, only_silence=only_silence)


def _overlaid(
    written: Spans,
    hyp: Spans,
    shape: tuple[int, int],
    regions: Regions | None,
    settings: Values,
    ignored: Regions,
) -> Timeline:
    ref = written.merged()
    collar = COLLAR.among(settings)
    boundaries = np.append(written.start, written.end) if collar else np.empty(0)
    uem, gaps = (np.array(spans, float).reshape(-1, 2).T for spans in (regions or (), ignored))

    # Cut time at every edge. Within a piece nothing changes, so counting speakers is enough.
    kinds = [*ref[1:], *hyp[1:], boundaries - collar, boundaries + collar, *uem, *gaps]
    edges, where = np.unique(np.concatenate(kinds), return_inverse=True)
    stops = np.cumsum([len(kind) for kind in kinds]).tolist()
    ref_on, ref_off, hyp_on, hyp_off, collar_on, collar_off, uem_on, uem_off, gap_on, gap_off = (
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

    def shared_in(seconds: NDArray[np.float64]) -> NDArray[np.float64]:
        shared = np.zeros(shape)
        for speaker in range(rows):
            own = ref.speaker == speaker
            speaking: NDArray[np.float64] = seconds * depth(ref_on[own], ref_off[own])
            shared[speaker] = np.bincount(hyp.speaker, within(speaking, hyp_on, hyp_off), columns)
        return shared

    rows, columns = shape
    scored: NDArray[np.float64] = edges[1:] - edges[:-1]
    if regions is not None:
        scored *= depth(uem_on, uem_off) > 0
    if ignored:
        scored *= depth(gap_on, gap_off) == 0
    # md-eval maps the speakers before it takes out collars and overlap.
    early = shared_in(scored) if RULES.among(settings) == "dscore" else None
    segments = np.count_nonzero(within(scored, hyp_on, hyp_off) > INSTANT)
    ref_depth, hyp_depth = depth(ref_on, ref_off), depth(hyp_on, hyp_off)
    if collar:
        scored *= depth(collar_on, collar_off) == 0
    if SKIP_OVERLAP.among(settings):
        scored *= ref_depth < 2

    shared = shared_in(scored)
    mapped_on = shared if early is None else early
    return Timeline(
        ref_time=np.bincount(ref.speaker, within(scored, ref_on, ref_off), rows).astype(float),
        hyp_time=np.bincount(hyp.speaker, within(scored, hyp_on, hyp_off), columns).astype(float),
        shared=shared,
        covered=float((scored * np.minimum(ref_depth, hyp_depth)).sum()),
        pairs=[pair for pair in assign(-mapped_on) if mapped_on[pair] > INSTANT],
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
