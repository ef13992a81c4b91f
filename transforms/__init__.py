"""The scoring stages as Beam PTransforms, to use whole (`ScoreCorpora`) or in a pipeline of yours.

Each is a thin shell on a function in `whosaid.scoring`, with an input type and an output type of
its own. Problems are a field of the elements, and there is one chain with one sink, because Beam's
Dask runner gets anything else wrong.
"""

from whosaid.transforms.steps import (
    AggregatePerCorpus,
    ConcatenateSpeakers,
    GatherSessions,
    JoinWithReference,
    ListInputs,
    MatchSessions,
    NormalizeText,
    ReadTranscripts,
    ScoreCorpora,
    ScoreSessions,
    SumTotals,
)
from whosaid.transforms.write import WriteResults

__all__ = [
    "AggregatePerCorpus",
    "ConcatenateSpeakers",
    "GatherSessions",
    "JoinWithReference",
    "ListInputs",
    "MatchSessions",
    "NormalizeText",
    "ReadTranscripts",
    "ScoreCorpora",
    "ScoreSessions",
    "SumTotals",
    "WriteResults",
]
