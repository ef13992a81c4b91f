"""A shortcut to cpWER for {speaker: text} dicts, whose texts are streams already.

It skips reading, matching, gathering and concatenating, and applies the stages' own rules. Whatever
those stages would merge, repair or refuse, it leaves to them. A test holds it to what they give.
"""

import sys
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache, partial
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from whosaid import formats
from whosaid.api.cpwer_result import CpWER, PairedSession, SessionSide
from whosaid.formats.document import Document
from whosaid.formats.rows import label
from whosaid.metrics.comparison import as_strings
from whosaid.metrics.pairing import FEW_WORDS, pair_session, pair_sessions
from whosaid.model import limits
from whosaid.model.machine import cores
from whosaid.model.problems import InputError, Problem
from whosaid.model.ragged import Ints, bounds_of, sizes_of, spans_of, sums
from whosaid.model.vocabulary import content_order, encode
from whosaid.scoring.concatenating import in_units
from whosaid.scoring.normalizing import language_doubts
from whosaid.scoring.reading import UNNAMED, tidy_id
from whosaid.settings import Settings
from whosaid.text import AUTO, ENGLISH, language
from whosaid.text.sessions import Side

_SHORT = 8 * FEW_WORDS
"""Characters in a session that may well have no more than `FEW_WORDS`."""

_BATCH_CHARACTERS = 600_000

Scored = tuple[CpWER, list[Problem]]


class _NoShortcutError(Exception):
    pass


class _Texts(NamedTuple):
    """One side's speakers and their texts, session after session."""

    speakers: list[Any]
    texts: list[str]
    bounds: Ints


def score(reference: Any, hypothesis: Any, settings: Settings) -> Scored | None:
    """The score of two such dicts, or of two dicts of them with the same ids; else None."""
    if type(reference) is not dict or type(hypothesis) is not dict:
        return None
    texts = [*reference.values(), *hypothesis.values()]
    kinds = {*map(type, texts)}
    try:
        if kinds == {dict} and reference.keys() == hypothesis.keys() and all(texts):
            return _of_sessions(reference, hypothesis, settings)
        if kinds != {str} or not (_are_speakers(*reference) and _are_speakers(*hypothesis)):
            return None
        if sum(map(len, texts)) > limits.SESSION_CHARACTERS:
            return None
        ref = Side([*reference], texts[: len(reference)], [(0, len(reference))])
        hyp = Side([*hypothesis], texts[len(reference) :], [(0, len(hypothesis))])
        said, written, signature = _prepared([UNNAMED], ref, hyp, settings)
        session = _paired([*reference], [*hypothesis], said + written)
    except (_NoShortcutError, InputError):
        return None
    problems = language_doubts(texts[: len(reference)], settings, "reference")
    return CpWER.of_session(UNNAMED, session, signature), problems


def _prepared(
    ids: Iterable[str], reference: Side, hypothesis: Side, settings: Settings
) -> tuple[list[str], list[str], str]:
    """Both sides' texts as they are scored, and the signature."""
    texts, spans = reference.texts, reference.spans
    sample: list[language.Said] = []
    if len(spans) > 1 and settings.normalizer == AUTO:
        ids = list(ids)
        drawn = language.sample(zip(ids, spans, strict=True))
        sample = [language.opening(texts[a:b]) for _, (a, b) in drawn]
    rules = settings.rules_for(((texts[a:b], ()) for a, b in spans), sample)
    said, written = rules.reference(reference), rules.hypothesis(hypothesis)
    signature = settings.signature_with(language.tally(ids, rules.chosen))
    return in_units(said, settings), in_units(written, settings), signature


@lru_cache(maxsize=4096, typed=True)
def _are_speakers(*keys: object) -> bool:
    """Whether reading takes these keys for as many speakers, each under its own name."""
    segments = formats.read(Document.of("dict", dict.fromkeys(keys, "words")))
    names = [segment.speaker for segment in segments]
    return names == [*map(str, keys)] and len({*names}) == len(keys) > 0


def _paired(speakers: list[Any], labels: list[Any], texts: list[str]) -> PairedSession:
    """One session, given the texts of its speakers and then those of its labels."""
    split = len(speakers)
    if sum(map(len, texts)) < _SHORT and len(texts) < limits.REFERENCE_SPEAKERS:
        words = list(map(str.split, texts))
        if sum(map(len, words)) <= FEW_WORDS:  # Too few to be worth numbering.
            ref, hyp = _of_lists(speakers, words[:split]), _of_lists(labels, words[split:])
            return PairedSession(ref, hyp, *pair_session(ref.streams, hyp.streams))
    streams = _strings(texts, np.array([0, split]), np.array([0, len(labels)]))
    ref = _of_strings(speakers, texts[:split], streams[:split])
    hyp = _of_strings(labels, texts[split:], streams[split:])
    return PairedSession(ref, hyp, *pair_session(ref.streams, hyp.streams))


def _of_lists(speakers: list[Any], words: list[list[str]]) -> SessionSide:
    names = [speakers[at] for at in sorted(range(len(words)), key=words.__getitem__)]
    words.sort()
    return SessionSide(names, words, words.__getitem__)


def _of_strings(speakers: list[Any], texts: list[str], streams: list[str]) -> SessionSide:
    order = content_order(texts)
    names, streams, texts = ([own[at] for at in order] for own in (speakers, streams, texts))
    return SessionSide(names, streams, partial(_words, texts))


def _words(texts: list[str], at: int) -> list[str]:
    return texts[at].split()


def _strings(texts: list[str], ref_bounds: Ints, hyp_bounds: Ints) -> list[str]:
    """The reference's texts and then the hypothesis's, each with one character a word."""
    encoded = encode(texts)
    for bounds, first in ((ref_bounds, 0), (hyp_bounds, ref_bounds[-1])):
        words = sizes_of(encoded.bounds[first + bounds]).max()
        if limits.exceeded(not first, words=words, speakers=sizes_of(bounds).max()):
            raise _NoShortcutError
    pairs = (sizes_of(ref_bounds) * sizes_of(hyp_bounds)).max()
    if len(encoded.starts) > sys.maxunicode or pairs > limits.SPEAKER_PAIRS:
        raise _NoShortcutError
    return as_strings(encoded.ids, encoded.bounds)


def _of_sessions(
    reference: dict[Any, dict[Any, Any]], hypothesis: dict[Any, dict[Any, Any]], settings: Settings
) -> Scored:
    ids = list(reference)
    if len({*map(label, ids)} - {None}) < len(ids):
        raise _NoShortcutError
    sides = list(reference.values()), list(map(hypothesis.__getitem__, ids))
    ref, hyp = map(_side, sides)
    spoken = (Side(one.speakers, one.texts, list(spans_of(one.bounds))) for one in (ref, hyp))
    names = (tidy_id(label(id) or "") for id in ids)
    said, written, signature = _prepared(names, next(spoken), next(spoken), settings)
    ref, hyp = ref._replace(texts=said), hyp._replace(texts=written)
    problems = [
        problem
        for session in (sides[0] if settings.normalizer in ENGLISH else ())
        for problem in language_doubts([*session.values()], settings, "reference")
    ]
    sessions = partial(_each_paired, ids, ref, hyp)
    characters = sum(map(len, ref.texts))
    # Few or long sessions gain nothing from being done together.
    if len(ids) < 20 or characters > _SHORT * len(ids):
        done = sessions()
        errors = sum(one.errors for one in done.values())
        words = sum(len(stream) for one in done.values() for stream in one.reference.streams)
        return CpWER(errors, words, signature, done.copy), problems
    # The totals do not depend on the order of the streams, so that waits until it is needed.
    cuts = np.linspace(0, len(ids), 2 + 2 * characters // _BATCH_CHARACTERS).astype(int).tolist()
    with ThreadPoolExecutor(min(cores(), 4)) as threads:  # numpy and rapidfuzz let go of the GIL.
        totals = list(threads.map(partial(_totals, ref, hyp), cuts, cuts[1:]))
    errors, words = map(sum, zip(*totals, strict=True))
    return CpWER(errors, words, signature, sessions), problems


def _side(sessions: list[dict[Any, Any]]) -> _Texts:
    speakers = list(chain.from_iterable(sessions))
    texts = list(chain.from_iterable(map(dict.values, sessions)))
    if {*map(type, texts)} != {str} or not _are_speakers.__wrapped__(*{*speakers}):
        raise _NoShortcutError
    bounds = bounds_of(list(map(len, sessions)))
    if sums(list(map(len, texts)), bounds).max() > limits.SESSION_CHARACTERS:
        raise _NoShortcutError
    return _Texts(speakers, texts, bounds)


def _totals(ref: _Texts, hyp: _Texts, first: int, stop: int) -> tuple[int, int]:
    """The errors and the reference words of some sessions."""
    said, written = (side.texts[side.bounds[first] : side.bounds[stop]] for side in (ref, hyp))
    bounds = [side.bounds[first : stop + 1] - side.bounds[first] for side in (ref, hyp)]
    streams = _strings(said + written, *bounds)
    references, hypotheses = streams[: len(said)], streams[len(said) :]
    errors = pair_sessions(references, hypotheses, *bounds).errors
    return int(errors.sum()), sum(map(len, references))


def _each_paired(ids: list[Any], ref: _Texts, hyp: _Texts) -> dict[Any, PairedSession]:
    return {
        id: _paired(ref.speakers[a:b], hyp.speakers[c:d], ref.texts[a:b] + hyp.texts[c:d])
        for id, (a, b), (c, d) in zip(ids, spans_of(ref.bounds), spans_of(hyp.bounds), strict=True)
    }
