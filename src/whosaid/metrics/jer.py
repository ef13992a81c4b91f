"""JER: for each reference speaker, 1 - intersection / union of time under DER's mapping."""

from whosaid.metrics.comparison import Comparison
from whosaid.metrics.metric import Metric, Tally
from whosaid.metrics.timeline import SETTINGS, Timeline, timelines
from whosaid.model.speech import INSTANT


def count(comparison: Comparison) -> Tally:
    errors, speakers = zip(*map(_session, comparison.once(timelines)), strict=True)
    return Tally({"jer_sum": errors, "jer_speakers": speakers})


def _session(time: Timeline) -> tuple[float, int]:
    speakers = int((time.ref_time > INSTANT).sum())
    agreement = sum(
        time.shared[ref, hyp] / (time.ref_time[ref] + time.hyp_time[hyp] - time.shared[ref, hyp])
        for ref, hyp in time.pairs
    )
    return max(0.0, round(float(speakers - agreement), 10)), speakers


METRIC = Metric(
    "JER",
    count,
    rate=("jer_sum", "jer_speakers"),
    session_counts={"jer_sum": float, "jer_speakers": int},
    settings=SETTINGS,
    words=False,
    times=True,
    speech=True,
)
