"""The counts that a metric's errors split into, which say what to mend."""

from collections.abc import Mapping, Sequence

from whosaid.metrics import METRICS
from whosaid.results.schema import Row

SPLITS = {name: metric.parts for name, metric in METRICS.items() if metric.parts}
"""For each metric, the most telling split first."""


def causes_in(rows: Sequence[Row], metric: str) -> Mapping[str, str]:
    """Each cause's name and column, in the first split that all the rows have."""
    for split in SPLITS.get(metric, ()):
        if all(row.get(column) is not None for row in rows for column in split.values()):
            return split
    return {}


def change_by_cause(parts: dict[str, float]) -> dict[str, float]:
    """The parts of a change, less a gain that is none.

    Only a word that was heard right can count as on the wrong speaker. So when more words are
    misheard, that count falls although no speaker was mended.

    >>> change_by_cause({"wrong words": 30.0, "wrong speaker": -19.5})
    {'wrong words': 10.5, 'wrong speaker': 0.0}
    """
    words, speaker = parts.get("wrong words", 0), parts.get("wrong speaker", 0)
    hidden = min(words, -speaker)
    if hidden <= 0:
        return parts
    return parts | {"wrong words": words - hidden, "wrong speaker": speaker + hidden}
