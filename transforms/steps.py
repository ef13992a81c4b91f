"""From corpora to totals, one PTransform a stage."""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import TypeVar

import apache_beam as beam
from apache_beam.pvalue import PBegin, PCollection

from whosaid import files
from whosaid.model.problems import reporting
from whosaid.scoring import listing
from whosaid.scoring.aggregating import Totals, add_up, totals_of
from whosaid.scoring.batches import Matched
from whosaid.scoring.concatenating import Concatenated, concatenate
from whosaid.scoring.counting import Pair, Scored, join, score
from whosaid.scoring.gathering import Transcripts, gather
from whosaid.scoring.listing import Bundle, Parsed
from whosaid.scoring.normalizing import normalize
from whosaid.scoring.plan import Corpus
from whosaid.settings import Settings
from whosaid.transforms import routing
from whosaid.transforms.shell import Transform, from_anywhere

OneSide = TypeVar("OneSide", Transcripts, Concatenated)


@dataclass(eq=False)
class ListInputs(Transform):
    """The start of a pipeline. Out: a `Bundle` of files of one side of one corpus.

    A worker does the listing, so the graph is as small for a million files as for one.
    """

    corpora: Sequence[Corpus]

    def expand(self, pipeline: PBegin) -> PCollection[Bundle]:
        return (
            pipeline | beam.Create(self.corpora) | "List" >> beam.FlatMap(_list) | beam.Reshuffle()
        )


@dataclass(eq=False)
class Stage(Transform):
    settings: Settings
    """The job's, which hold for each corpus that has none of its own."""


class ReadTranscripts(Stage):
    """Out: a bundle's segments by file and session, and its contents without the text."""

    def expand(self, bundles: PCollection[Bundle]) -> PCollection[Parsed]:
        # A runner's workers start in another folder.
        return bundles | beam.Map(_read, os.getcwd())


class MatchSessions(Stage):
    """Out: one side of a batch of whole sessions, under the reference's ids.

    Only the contents of a corpus meet on one worker; the text does not.
    """

    def expand(self, parsed: PCollection[Parsed]) -> PCollection[Matched]:
        return routing.match(parsed, self.settings)


class GatherSessions(Stage):
    """Out: the batch's segments in spoken order and within the UEM."""

    def expand(self, batches: PCollection[Matched]) -> PCollection[Transcripts]:
        return batches | beam.Map(gather)


class NormalizeText(Stage):
    """Out: the same with its `texts` normalized.

    The sides of a batch meet here, since the reference, which is done once, guides the others.
    """

    def expand(self, batches: PCollection[Transcripts]) -> PCollection[Transcripts]:
        return (
            batches
            | "ByBatch" >> beam.Map(_by_batch)
            | beam.GroupByKey()
            | "Normalize" >> beam.FlatMap(_normalize, self.settings)
        )


class ConcatenateSpeakers(Stage):
    """Out: the batch with a stream of word ids for each speaker of each session."""

    def expand(self, batches: PCollection[Transcripts]) -> PCollection[Concatenated]:
        return batches | beam.Map(concatenate, self.settings)


class JoinWithReference(Stage):
    """Out: each side of a batch with the reference's streams, spread over the workers."""

    def expand(self, sides: PCollection[Concatenated]) -> PCollection[Pair]:
        return (
            sides
            | "ByBatch" >> beam.Map(_by_batch)
            | beam.GroupByKey()
            | "Pair" >> beam.FlatMap(_join)
            | beam.Reshuffle()
        )


class ScoreSessions(Stage):
    """Out: one side's rows for the sessions of a batch."""

    def expand(self, pairs: PCollection[Pair]) -> PCollection[Scored]:
        return pairs | beam.Map(score, self.settings)


@dataclass(eq=False)
class AggregatePerCorpus(Stage):
    """Out: the totals of the reference and of each system of each corpus.

    With `staging`, a folder that all workers reach, each puts its detail rows there and the totals
    only name the files. Without it, the rows travel in the totals.
    """

    staging: str | None = None

    def expand(self, scored: PCollection[Scored]) -> PCollection[Totals]:
        staging = self.staging and from_anywhere(self.staging)
        return scored | "Stage" >> beam.Map(_totals, staging) | SumTotals()


class SumTotals(Transform):
    """In: totals over some batches. Out: each side's over all of them."""

    def expand(self, totals: PCollection[Totals]) -> PCollection[Totals]:
        return totals | "BySide" >> beam.Map(_by_side) | beam.CombinePerKey(add_up) | beam.Values()


@dataclass(eq=False)
class ScoreCorpora(Stage):
    """Every stage, from the bundles of `ListInputs` to the totals of `AggregatePerCorpus`."""

    staging: str | None = None

    def expand(self, bundles: PCollection[Bundle]) -> PCollection[Totals]:
        return (
            bundles
            | ReadTranscripts(self.settings)
            | MatchSessions(self.settings)
            | GatherSessions(self.settings)
            | NormalizeText(self.settings)
            | ConcatenateSpeakers(self.settings)
            | JoinWithReference(self.settings)
            | ScoreSessions(self.settings)
            | AggregatePerCorpus(self.settings, self.staging)
        )


def _list(corpus: Corpus) -> Iterator[Bundle]:
    with reporting():
        yield from listing.bundles(corpus)


def _read(bundle: Bundle, folder: str) -> Parsed:
    with reporting(), files.starting_at(folder):
        return listing.read(bundle)


def _by_batch(one: OneSide) -> tuple[str, OneSide]:
    return f"{one.batch.number} {one.batch.side.corpus!a}", one


def _normalize(
    group: tuple[str, Iterable[Transcripts]], settings: Settings
) -> Iterator[Transcripts]:
    return normalize(sorted(group[1], key=lambda one: one.batch.side.number), settings)


def _join(group: tuple[str, Iterable[Concatenated]]) -> Iterator[Pair]:
    return join(sorted(group[1], key=lambda one: one.batch.side.number))


def _totals(scored: Scored, staging: str | None) -> Totals:
    with reporting():
        return totals_of(scored, staging)


def _by_side(totals: Totals) -> tuple[str, Totals]:
    return routing.key(totals.side), totals
