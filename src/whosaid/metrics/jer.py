"""JER: for each reference speaker, 1 - intersection / union of time under DER's mapping."""

from whosaid.metrics.assignment import assign
from whosaid.metrics.comparison import Comparison
from whosaid.metrics.metric import Metric, Tally
from whosaid.metrics.timeline import RULES, SETTINGS, Timeline, timelines, timelines_in_frames
from whosaid.model.speech import INSTANT


def count(comparison: Comparison) -> Tally:
    if RULES.among(comparison.settings) == "dscore":
        sessions = list(map(_mapped_for_jer, timelines_in_frames(comparison)))
    else:
        sessions = comparison.once(timelines)
    errors, speakers = zip(*map(_session, sessions), strict=True)
    return Tally({"jer_sum": errors, "jer_speakers": speakers})


def _mapped_for_jer(time: Timeline) -> Timeline:
    """dscore gives JER a mapping of its own: the one that makes it least."""
    union = time.ref_time[:, None] + time.hyp_time - time.shared
    pairs = assign(-time.shared / union.clip(INSTANT))
    return time._replace(pairs=[pair for pair in pairs if time.shared[pair]])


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
    is_share=True,
)
