"""WER: the edit distance with speakers ignored, each side's words in segment order."""

from whosaid.metrics.comparison import Comparison
from whosaid.metrics.metric import Metric, Tally
from whosaid.metrics.pairing import distance


def count(comparison: Comparison) -> Tally:
    return Tally({"wer_errors": list(map(distance, *comparison.session_strings()))})


METRIC = Metric(
    "WER", count, ("wer_errors", "ref_words"), session_counts={"wer_errors": int}, needs_order=True
)
