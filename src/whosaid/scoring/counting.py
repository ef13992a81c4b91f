"""Run the metrics on one system's hypothesis of a batch."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from whosaid.metrics import METRICS, sawer
from whosaid.metrics.comparison import Comparison
from whosaid.metrics.metric import ByStream, Roster, Slices, Tally
from whosaid.model import limits
from whosaid.model.problems import Problem
from whosaid.model.ragged import NOWHERE, Ints, sizes_of, sums
from whosaid.model.streams import Streams
from whosaid.model.terms import TERM_COUNTS, TERM_RATE
from whosaid.results.pooling import with_rate_columns
from whosaid.results.schema import Columns
from whosaid.scoring.batches import Batch
from whosaid.scoring.concatenating import Concatenated
from whosaid.scoring.gathering import Transcripts
from whosaid.scoring.lexicons import doubts, lexicons
from whosaid.scoring.matching import Remark
from whosaid.scoring.plan import extract
from whosaid.scoring.slicing import Sums
from whosaid.settings import Settings


@dataclass(frozen=True)
class Pair:
    """One side of a batch, and the reference to score it against.

    There is none for the reference itself, nor for a batch that has failed or has no session.
    """

    own: Concatenated
    reference: Streams | None
    unsettled: Transcripts | None = None
    """The reference as it was gathered, if it has alternatives."""

    def comparison(self, settings: Settings) -> Comparison | None:
        if self.reference is None or self.own.streams is None:
            return None
        batch, reference, hypothesis = self.own.batch, self.reference, self.own.streams
        settings = batch.side.settings or settings
        if self.unsettled and batch.needs_words:
            from whosaid.scoring.alternatives import settled  # Only here, since it imports numba.

            ruled = replace(self.unsettled, batch=replace(self.unsettled.batch, rules=batch.rules))
            reference = settled(ruled, hypothesis, batch.headline, settings) or reference
        about = batch.regions, settings.values, batch.ignored, batch.sessions
        if TERM_RATE not in batch.metrics:
            return Comparison(reference, hypothesis, *about)
        terms = lexicons(settings, batch.rules, len(batch.sessions))
        return Comparison(reference, hypothesis, *about, terms)


@dataclass(frozen=True)
class Scored:
    """One side of a batch, with its own columns of `sessions`, `speakers` and `roster`."""

    batch: Batch
    tables: dict[str, Columns] = field(default_factory=dict)
    slices: Slices = field(default_factory=dict)
    own_slices: Sums = field(default_factory=dict)


def join(sides: Iterable[Concatenated]) -> Iterator[Pair]:
    """A pair for each side of one batch. The reference must come first."""
    reference = None
    for side in sides:
        if side.batch.side.is_reference:
            reference = side
        if side is reference or not (reference and reference.streams and side.streams):
            yield Pair(Concatenated(side.batch, None), None)
            continue
        batch = side.batch.adding(_unlabelled(side.batch, side.streams, reference.streams))
        batch = batch.adding(_unlabelled(reference.batch, reference.streams, side.streams))
        batch = batch.adding(_crowded(batch, reference.streams, side.streams))
        own = Concatenated(batch, None if batch.failed else side.streams)
        yield Pair(own, reference.streams, reference.unsettled)


def _crowded(batch: Batch, reference: Streams, hypothesis: Streams) -> Iterator[Remark]:
    """An error for each session with too many pairs of a speaker and a label."""
    # Who speaks when is taken before the UEM, and so may have more speakers than there are streams.
    speakers, labels = (
        np.maximum(sizes_of(side.session_streams), [len(s.speakers) for s in side.speech] or 0)
        for side in (reference, hypothesis)
    )
    for at in (speakers * labels > limits.SPEAKER_PAIRS).nonzero()[0].tolist():
        yield batch.refusal(at, limits.too_many_pairs(int(speakers[at]), int(labels[at])) or "")


def _unlabelled(batch: Batch, own: Streams, other: Streams) -> Iterator[Remark]:
    """A warning for each session with words of no speaker, unless neither side names anyone."""
    if not own.unlabelled.any():
        return
    words = sizes_of(own.session_words)
    named = np.add(_speaker_counts(own), _speaker_counts(other))
    for at in (own.unlabelled_words * named).nonzero()[0].tolist():
        cause = (
            f"{own.unlabelled_words[at]:,} of {words[at]:,} words in the session "
            f"{batch.sessions[at]} have no speaker label; they are scored as one stream"
        )
        yield batch.sessions[at], Problem("warning", "no_speaker", cause, batch.files[at])


def score(pair: Pair, settings: Settings) -> Scored:
    try:
        return _score(pair, settings)
    except limits.SessionTooLargeError as error:
        batch = pair.own.batch
        return Scored(batch.adding([batch.refusal(error.session, error.excess)]))


def _score(pair: Pair, settings: Settings) -> Scored:
    batch, comparison = pair.own.batch, pair.comparison(settings)
    if comparison is None:
        return Scored(batch)
    tallies = {name: _count(name, comparison) for name in METRICS if name in batch.metrics}
    by_stream = {name: n for tally in tallies.values() for name, n in tally.by_stream.items()}

    counts = _basic_counts(batch, comparison)
    for tally in tallies.values():
        counts |= {name: np.asarray(n).tolist() for name, n in tally.by_session.items()}
    for name, (of_ref, of_hyp) in by_stream.items():
        total = sums(of_ref, comparison.reference.session_streams)
        counts[name] = (total + sums(of_hyp, comparison.hypothesis.session_streams)).tolist()
    pattern = batch.side.group_pattern
    about: Columns = {
        "session": list(batch.sessions),
        "group": [extract(pattern, id) if pattern else None for id in batch.sessions],
        "missing": [file is None for file in batch.files],
    }
    if batch.rules:
        about["normalizer"] = list(batch.rules)
    tables = {"sessions": about | with_rate_columns(counts)}
    if by_stream or any(tally.partners is not None for tally in tallies.values()):
        tables["speakers"] = _speakers(batch, comparison, tallies, by_stream)

    slices: Slices = {}
    for tally in tallies.values():
        batch = batch.adding(
            (batch.sessions[at], Problem("warning", kind, cause, batch.files[at]))
            for at, kind, cause in tally.warnings
        )
        slices |= tally.slices
        if tally.roster:
            tables["roster"] = _roster(batch, comparison, tally.roster)
        if tally.terms:
            tables["session_terms"] = _terms(batch, tally)
    batch = batch.adding(doubts(comparison.lexicons, batch.side.settings or settings))
    own_slices: Sums = {}
    if batch.slicings:
        from whosaid.scoring.slicing import counting

        own_slices = counting.sums(batch.slicings, comparison, counts, tallies)
        batch = batch.adding(counting.without_figures(batch.slicings, tallies))
    return Scored(batch.adding(_crossed(batch, comparison)), tables, slices, own_slices)


def _terms(batch: Batch, tally: Tally) -> Columns:
    sessions, categories, terms, counts = map(list, zip(*tally.terms, strict=True))
    named = {"session": [batch.sessions[at] for at in sessions]}
    figures = dict(zip(TERM_COUNTS, map(list, zip(*counts, strict=True)), strict=True))
    return named | {"category": categories, "term": terms} | with_rate_columns(figures)


def _crossed(batch: Batch, comparison: Comparison) -> Iterator[Remark]:
    if batch.borrowed is None or {"cpwer", "tcpwer"}.isdisjoint(batch.metrics):
        return
    for at, speaker, label in sawer.crossed(comparison, batch.borrowed):
        cause = (
            f"cpWER pairs {speaker} with the label {label} in the session {batch.sessions[at]} "
            "and counts no error for that; the metric sawer holds each name to itself"
        )
        yield batch.sessions[at], Problem("warning", "crossed_names", cause, batch.files[at])


def speaker_count_difference(true: int, given: int, ref_words: int) -> int | None:
    """One session's. It is not known if the reference has words, and no speaker for them."""
    return None if ref_words and given and not true else abs(given - true)


def _count(name: str, comparison: Comparison) -> Tally:
    """A metric's tally. A column that it fills and does not declare would have no place to go."""
    metric = METRICS[name]
    tally = metric.count(comparison)
    filled = {*tally.by_session}, {*tally.by_stream}
    declared = {*metric.session_counts}, {*metric.speaker_counts}
    if filled != declared:
        names = sorted((filled[0] ^ declared[0]) | (filled[1] ^ declared[1]))
        raise TypeError(f"the metric {name} does not fill as it declares: {', '.join(names)}")
    return tally


def _basic_counts(batch: Batch, comparison: Comparison) -> Columns:
    reference, hypothesis = comparison.reference, comparison.hypothesis
    true, given = _speaker_counts(reference), _speaker_counts(hypothesis)
    words = sums(reference.counted, reference.session_streams).tolist()
    counts: Columns = {
        "sessions": [1] * len(batch.sessions),
        "missing_sessions": [int(file is None) for file in batch.files],
        "ref_speakers": true,
        "hyp_speakers": given,
        "speaker_count_difference": list(map(speaker_count_difference, true, given, words)),
    }
    if batch.needs_words:
        counts["ref_words"] = words
        counts["hyp_words"] = sizes_of(hypothesis.session_words).tolist()
        counts["unlabelled_words"] = hypothesis.unlabelled_words.tolist()
    return counts


def _speaker_counts(side: Streams) -> list[int]:
    return list(sums(~side.unlabelled, side.session_streams).tolist())


def _speakers(
    batch: Batch,
    comparison: Comparison,
    tallies: Mapping[str, Tally],
    by_stream: Mapping[str, ByStream],
) -> Columns:
    """The rows of the first metric's mapping, with every metric's counts of their two streams."""
    mappings = {name: t.partners for name, t in tallies.items() if t.partners is not None}
    nobody = np.full(len(comparison.reference.speakers), NOWHERE)
    mapped_by, partners = next(iter(mappings.items()), (None, nobody))
    ref, hyp = comparison.pairs(partners)
    if by_stream:
        said, written = comparison.reference.counted, comparison.hypothesis.lengths
        words = {"ref_words": ByStream(said, 0 * written), "hyp_words": ByStream(0 * said, written)}
        by_stream = {**words, **by_stream}
    counts = {
        name: (np.append(of_ref, 0)[ref] + np.append(of_hyp, 0)[hyp]).tolist()
        for name, (of_ref, of_hyp) in by_stream.items()
    }
    named = _named(batch, comparison, ref, hyp) | {"mapped_by": [mapped_by] * len(ref)}
    return named | with_rate_columns(counts)


def _roster(batch: Batch, comparison: Comparison, roster: Roster) -> Columns:
    named = _named(batch, comparison, roster.ref, roster.hyp)
    return named | {"relation": roster.relation, "words": roster.words.tolist()}


def _named(batch: Batch, comparison: Comparison, ref: Ints, hyp: Ints) -> Columns:
    return {
        "session": [batch.sessions[at] for at in comparison.session_of(ref, hyp).tolist()],
        "ref_speaker": comparison.reference.names(ref),
        "hyp_speaker": comparison.hypothesis.names(hyp),
    }
