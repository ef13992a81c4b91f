"""JER: for each reference speaker, 1 - intersection / union of time under DER's mapping."""

from whosaid.metrics.comparison import Comparison, Tally
from whosaid.metrics.timeline import timeline
from whosaid.model.speech import INSTANT


def count(comparison: Comparison, tally: Tally) -> None:
    time = comparison.once(timeline)
    speakers = int((time.ref_time > INSTANT).sum())
    agreement = sum(
        time.shared[ref, hyp] / (time.ref_time[ref] + time.hyp_time[hyp] - time.shared[ref, hyp])
        for ref, hyp in time.pairs
    )
    errors = max(0.0, round(float(speakers - agreement), 10))
    tally.counts |= {"jer_sum": errors, "jer_speakers": speakers}
