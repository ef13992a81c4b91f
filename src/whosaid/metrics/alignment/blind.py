"""A comparison with its speakers taken away, in which cpWER's alignment is WER's."""

from dataclasses import replace

import numpy as np

from whosaid.metrics.comparison import Comparison
from whosaid.model.ragged import owners, sums
from whosaid.model.streams import Streams


def without_speakers(comparison: Comparison) -> Comparison:
    """One stream a session on each side. The segments still name their speakers."""
    reference, hypothesis = map(_as_one, (comparison.reference, comparison.hypothesis))
    return replace(comparison, reference=reference, hypothesis=hypothesis, _done={})


def _as_one(side: Streams) -> Streams:
    return replace(
        side,
        speakers=[None] * side.sessions,
        session_streams=np.arange(side.sessions + 1),
        speaker=owners(side.session_segments),
        unsaid=None if side.unsaid is None else sums(side.unsaid, side.session_streams),
        in_words=None,
    )
