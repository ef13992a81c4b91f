"""Step 6: run the metrics on one system's hypothesis of one session."""

from collections.abc import Iterator
from importlib import import_module
from types import ModuleType
from typing import NamedTuple

from whosaid.metrics import METRICS
from whosaid.metrics.comparison import Comparison, Tally
from whosaid.model.problems import Problem
from whosaid.scoring.concatenating import Side
from whosaid.settings import Settings
from whosaid.streams import Streams


class Score(NamedTuple):
    """One system's counts on one session."""

    headline: str
    tally: Tally
    reference_digest: bytes
    hypothesis_digest: bytes


def metric_module(name: str) -> ModuleType:
    return import_module(f"whosaid.metrics.{name}")


def score(reference: Side, hypothesis: Side, settings: Settings) -> tuple[Score, list[Problem]]:
    ref, hyp, metrics = reference.streams, hypothesis.streams, hypothesis.brief.metrics
    tally = Tally()
    tally.counts = {
        "sessions": 1,
        "missing_sessions": int(hypothesis.file is None),
        "ref_speakers": _speakers(ref),
        "hyp_speakers": _speakers(hyp),
    }
    if _speakers(ref) or not (_speakers(hyp) and len(ref.words)):  # Else the truth is not known.
        tally.counts["speaker_count_difference"] = abs(_speakers(hyp) - _speakers(ref))
    problems: list[Problem] = []
    if any(METRICS[name].words for name in (hypothesis.brief.headline, *metrics)):
        tally.counts |= {
            "ref_words": len(ref.words),
            "hyp_words": len(hyp.words),
            "unlabelled_words": _unlabelled_words(hyp),
        }
        problems += unlabelled_warnings(reference, hypothesis)

    comparison = Comparison(ref, hyp, settings)
    for name in METRICS:
        if name in metrics:
            metric_module(name).count(comparison, tally)
    problems += [Problem("warning", *item, hypothesis.file) for item in tally.warnings.items()]
    return Score(hypothesis.brief.headline, tally, reference.digest, hypothesis.digest), problems


def unlabelled_warnings(*sides: Side) -> Iterator[Problem]:
    for side in sides:
        if words := _unlabelled_words(side.streams):
            cause = (
                f"{words:,} of {len(side.streams.words):,} words in the session "
                f"{side.brief.session} have no speaker label; they are scored as one stream"
            )
            yield Problem("warning", "no_speaker", cause, side.file)


def _speakers(streams: Streams) -> int:
    return len(streams.speakers) - (None in streams.numbers)


def _unlabelled_words(streams: Streams) -> int:
    number = streams.numbers.get(None)
    return 0 if number is None else len(streams.positions[number])
