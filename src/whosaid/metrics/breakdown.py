"""Why cpWER is what it is: wrong words or wrong speaker, who was merged, and where."""

import numpy as np

from whosaid.metrics.attribution import attribute
from whosaid.metrics.comparison import Comparison
from whosaid.metrics.cpwer import align
from whosaid.metrics.metric import ByStream, Metric, Tally
from whosaid.metrics.places import lacks_order
from whosaid.metrics.roster import roster
from whosaid.metrics.slices import slices
from whosaid.model.ragged import Ints, sums
from whosaid.model.streams import Streams

_NO_ORDER = (
    "each side is one text for each speaker, so single words on the wrong speaker cannot "
    "be traced and count as recognition errors; give turns in spoken order"
)


def count(comparison: Comparison) -> Tally:
    reference, hypothesis = comparison.reference, comparison.hypothesis
    blame, rows = comparison.once(attribute), roster(comparison)
    lost = np.bincount(reference.word_speaker[blame.ref_errors], None, len(reference.speakers))
    gained = np.bincount(hypothesis.word_speaker[blame.hyp_errors], None, len(hypothesis.speakers))
    attribution = sums(lost, reference.session_streams) + sums(gained, hypothesis.session_streams)
    relation = np.array(rows.relation, object)
    return Tally(
        by_session={
            "cp_recognition_errors": comparison.once(align).pairing.errors - attribution,
            "merged_speakers": _distinct(reference, rows.ref[relation == "merged"]),
            "split_speakers": _distinct(reference, rows.ref[relation == "split"]),
            "phantom_speakers": _distinct(hypothesis, rows.hyp[relation == "phantom"]),
        },
        by_stream={"cp_attribution_errors": ByStream(lost, gained)},
        roster=rows,
        slices=slices(comparison),
        warnings=[(int(at), "no_order", _NO_ORDER) for at in lacks_order(comparison).nonzero()[0]],
    )


def _distinct(side: Streams, streams: Ints) -> Ints:
    """How many different ones of these streams each session has."""
    return sums(np.bincount(streams, minlength=len(side.speakers)) > 0, side.session_streams)


METRIC = Metric(
    "breakdown",
    count,
    rate=None,
    speaker_counts=("cp_attribution_errors",),
    session_counts=dict.fromkeys(
        ("cp_recognition_errors", "merged_speakers", "split_speakers", "phantom_speakers"), int
    ),
    needs_speakers=True,
)
