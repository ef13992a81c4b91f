"""DA-WER: cpWER's streams under DER's mapping, as in CHiME-7."""

import numpy as np

from whosaid.metrics.comparison import Comparison
from whosaid.metrics.metric import ByStream, Metric, Tally
from whosaid.metrics.pairing import distance
from whosaid.metrics.timeline import SETTINGS, partners_in_time


def count(comparison: Comparison) -> Tally:
    partners = comparison.once(partners_in_time)
    distances = map(distance, comparison.ref_streams, comparison.paired_streams(partners))
    errors = ByStream(np.fromiter(distances, np.intp), comparison.extra_words(partners))
    return Tally(by_stream={"da_errors": errors}, partners=partners)


METRIC = Metric(
    "DA-WER",
    count,
    rate=("da_errors", "ref_words"),
    speaker_counts=("da_errors",),
    settings=SETTINGS,
    times=True,
    speech=True,
)
