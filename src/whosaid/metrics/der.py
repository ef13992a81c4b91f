"""DER: seconds of speech that are missed, falsely found, or given to the wrong speaker."""

from whosaid.metrics.comparison import Comparison
from whosaid.metrics.metric import Metric, Tally
from whosaid.metrics.timeline import SETTINGS, Timeline, partners_in_time, timelines

_PARTS = {"missed": "der_missed", "false alarm": "der_false_alarm", "confusion": "der_confusion"}
_COUNTS = dict.fromkeys(("der_errors", *_PARTS.values(), "der_total"), float)


def count(comparison: Comparison) -> Tally:
    sessions = list(map(seconds, comparison.once(timelines)))
    columns = {name: [session[name] for session in sessions] for name in METRIC.counts}
    return Tally(columns, partners=comparison.once(partners_in_time))


def seconds(time: Timeline) -> dict[str, float]:
    total = float(time.ref_time.sum())
    parts = {
        "der_missed": total - time.covered,
        "der_false_alarm": float(time.hyp_time.sum()) - time.covered,
        "der_confusion": time.covered - float(sum(time.shared[pair] for pair in time.pairs)),
    }
    # Rounding clears the dust of subtraction, so that a perfect hypothesis scores exactly 0.
    counts = {name: max(0.0, round(value, 6)) for name, value in parts.items()}
    errors = round(sum(counts.values()), 6)
    return counts | {
        "der_errors": errors,
        "der_total": round(total, 6),
        "der_segments": time.segments,
    }


METRIC = Metric(
    "DER",
    count,
    rate=("der_errors", "der_total"),
    session_counts={**_COUNTS, "der_segments": int},
    parts=[_PARTS],
    settings=SETTINGS,
    words=False,
    times=True,
    speech=True,
)
