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
