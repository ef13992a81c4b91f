"""`whosaid.cpwer`: one hypothesis, one number, and the speaker mapping.

Two shortcuts skip work, and a test holds both to what the whole path gives. Dicts of text need no
reading or matching, and one short session is not worth making into arrays.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import lru_cache, partial
from itertools import chain, pairwise
from typing import Any, Unpack

from whosaid import text
from whosaid.api.cpwer_result import CpWER, PairedSession, SessionSide, sessions_of
from whosaid.api.evaluate import warn
from whosaid.api.options import (
    INPUT_OPTIONS,
    OPTIONS,
    WordOptions,
    plan,
    refuse_metrics,
    with_keywords,
)
from whosaid.formats.rows import label
from whosaid.formats.speaker_text import could_be_speakers
from whosaid.metrics.pairing import FEW_WORDS, best_pairing, best_pairs
from whosaid.model.problems import InputError, Problem
from whosaid.model.ragged import bounds_of
from whosaid.model.segments import Segment, Segments
from whosaid.scoring import flow
from whosaid.scoring.batching import Batch, cuts_of
from whosaid.scoring.concatenating import in_units
from whosaid.scoring.gathering import Transcripts
from whosaid.scoring.normalizing import language_doubts
from whosaid.scoring.plan import Corpus, Side, Source
from whosaid.scoring.reading import UNNAMED
from whosaid.settings import Settings

_FEW_SPEAKERS = 100
_SIDES = Corpus("corpus", Source(None), {"hypothesis": Source(None)}).sides()


@with_keywords([name for name in OPTIONS if name != "metrics"])
def cpwer(
    reference: object,
    hypothesis: object,
    normalizer: str | Callable[..., Any] | None = None,
    **options: Unpack[WordOptions],
) -> CpWER:
    """Score one hypothesis. Either side is a {speaker: text} dict, segments, or a path.

    The keywords are those of `evaluate`. What cannot be scored raises `WhosaidError`.

    >>> score, mapping = cpwer({"A": "did it ship", "B": "this morning"},
    ...                        {"spk_1": "this morning", "spk_2": "did it ship"})
    >>> score, mapping
    (0.0, {'A': 'spk_2', 'B': 'spk_1'})
    """
    settings, as_given = _settings(normalizer, options)
    problems: list[Problem] = []
    score = _of_few_words(reference, hypothesis, settings, problems) if as_given else None
    if score is None:
        transcripts = _of_dicts(reference, hypothesis) if as_given else None
        if transcripts is None:
            inputs = {name: value for name, value in options.items() if name in INPUT_OPTIONS}
            corpus, _ = plan(reference, {"hypothesis": hypothesis}, inputs)
            transcripts = flow.gathered(corpus, settings)
        score = _of_batches(transcripts, settings, problems, (reference, hypothesis))
    if problems:
        warn(problems)
    return score


def _settings(normalizer: object, options: Mapping[str, object]) -> tuple[Settings, bool]:
    """The settings, and whether the sides are to be taken as they are, with no input option."""
    if not options and (normalizer is None or isinstance(normalizer, str)):
        return _named_settings(normalizer), True
    refuse_metrics(options, "cpwer")
    given = {name: value for name, value in options.items() if name not in INPUT_OPTIONS}
    settings = Settings.of(**given | {"normalizer": normalizer, "metrics": "cpwer"})
    return settings, all(options.get(name) is None for name in INPUT_OPTIONS)


@lru_cache(maxsize=32)
def _named_settings(normalizer: str | None) -> Settings:
    return Settings.of(normalizer=normalizer, metrics="cpwer")


def _of_batches(
    transcripts: Iterable[Transcripts],
    settings: Settings,
    problems: list[Problem],
    given: tuple[object, object],
) -> CpWER:
    batches, errors, words = [], 0, 0
    for pair in flow.paired(transcripts, settings):
        problems += [problem for _, problem in pair.own.batch.problems]
        if comparison := pair.comparison(settings):
            batches.append((pair.own.batch.sessions, comparison))
            errors += int(comparison.once(best_pairing).errors.sum())
            words += len(comparison.reference.words)
    for problem in problems:
        if problem.severity == "error":
            raise InputError(problem.cause, problem.file, problem.line)
    (ids, ref_names), (_, hyp_names) = map(_keys, given)
    sessions = partial(sessions_of, batches, ref_names, hyp_names, ids)
    return CpWER(errors, words, settings.signature, sessions)


def _keys(side: object) -> tuple[dict[str | None, object], dict[str | None, object]]:
    """A dict's session ids and speakers by the names that reading gives them, such as 0 by "0"."""
    if not isinstance(side, dict):
        return {}, {}
    inner = [said for said in side.values() if isinstance(said, dict)]
    ids, speakers = (side, dict.fromkeys(chain(*inner))) if inner else ((), side)
    named = ({label(key): key for key in keys if type(key) is not str} for keys in (ids, speakers))
    return next(named), next(named)


@lru_cache(maxsize=1024)
def _are_speakers(keys: tuple[object, ...]) -> bool:
    """Whether a reader would take these keys for as many speakers."""
    return len({*map(label, keys)} - {None}) == len(keys) > 0 and could_be_speakers(keys)


def _of_few_words(
    reference: Any, hypothesis: Any, settings: Settings, problems: list[Problem]
) -> CpWER | None:
    """The score of two short {speaker: text} dicts; None for anything else."""
    if type(reference) is not dict or type(hypothesis) is not dict:
        return None
    texts, split = [*reference.values(), *hypothesis.values()], len(reference)
    if len(texts) > _FEW_SPEAKERS or {*map(type, texts)} != {str}:
        return None
    if sum(map(len, texts)) > 8 * FEW_WORDS:
        return None
    if not (_are_speakers(tuple(reference)) and _are_speakers(tuple(hypothesis))):
        return None
    normalize = settings.normalize
    said = texts if normalize is text.unchanged else [t and normalize(t) for t in texts]
    words = list(map(str.split, in_units(said, settings)))
    if sum(map(len, words)) > FEW_WORDS:
        return None
    problems += language_doubts(texts[:split], settings, "reference")
    ref, hyp = _by_content(reference, words[:split]), _by_content(hypothesis, words[split:])
    session = PairedSession(ref, hyp, *best_pairs(ref.streams, hyp.streams))
    return CpWER.of_session(UNNAMED, session, settings.signature)


def _by_content(speakers: Iterable[object], streams: list[list[str]]) -> SessionSide:
    names = sorted(zip(streams, range(len(streams)), speakers, strict=True))
    streams.sort()
    return SessionSide([name for _, _, name in names], streams, streams.__getitem__)


def _of_dicts(reference: Any, hypothesis: Any) -> Iterator[Transcripts] | None:
    """The batches of {speaker: text} dicts, or of dicts of those with the same ids; else None."""
    if type(reference) is not dict or type(hypothesis) is not dict:
        return None
    if {*map(type, reference.values()), *map(type, hypothesis.values())} == {str}:
        reference, hypothesis = {UNNAMED: reference}, {UNNAMED: hypothesis}
    keys = dict(zip(map(label, reference), reference, strict=True))
    if None in keys or len(keys) < len(reference) or reference.keys() != hypothesis.keys():
        return None
    ids = sorted(map(str, keys))
    sides = [[side[keys[id]] for id in ids] for side in (reference, hypothesis)]
    sessions = [*sides[0], *sides[1]]
    if {*map(type, sessions)} != {dict} or not all(sessions):
        return None
    speakers = tuple(dict.fromkeys(chain.from_iterable(sessions)))
    texts = chain.from_iterable(map(dict.values, sessions))
    if {*map(type, texts)} != {str} or not could_be_speakers(speakers):
        return None
    names = {speaker: label(speaker) for speaker in speakers}
    cuts = cuts_of([1 + sum(map(len, session.values())) for session in sides[0]])
    return (
        _transcripts(side, ids[a:b], own[a:b], names)
        for a, b in pairwise(cuts)
        for side, own in zip(_SIDES, sides, strict=True)
    )


def _transcripts(
    side: Side, ids: list[str], sessions: list[dict[Any, str]], names: Mapping[object, str | None]
) -> Transcripts:
    speakers = map(names.__getitem__, chain.from_iterable(sessions))
    texts = list(chain.from_iterable(map(dict.values, sessions)))
    size = len(ids)
    batch = Batch(side, 0, ids, [None] * size, "cpwer", ("cpwer",), files=[side.location] * size)
    segments = Segments(map(Segment, speakers, texts))
    return Transcripts(batch, segments, texts, bounds_of(list(map(len, sessions))), [])
