"""`whosaid.cpwer`: one hypothesis, one number, and the speaker mapping."""

from collections import Counter
from collections.abc import Callable, Mapping
from functools import lru_cache, partial
from itertools import chain
from typing import Any, Unpack

from whosaid.api import cpwer_of_dicts
from whosaid.api.cpwer_result import CpWER, sessions_of
from whosaid.api.evaluate import warn
from whosaid.api.options import (
    INPUT_OPTIONS,
    OPTIONS,
    SLICING_OPTIONS,
    WordOptions,
    plan,
    refuse_metrics,
    with_keywords,
)
from whosaid.formats.rows import label
from whosaid.metrics.pairing import best_pairing
from whosaid.model.limits import SessionTooLargeError
from whosaid.model.problems import InputError, Problem
from whosaid.scoring import flow
from whosaid.settings import Settings
from whosaid.text import language


@with_keywords([name for name in OPTIONS if name not in ("metrics", "terms", *SLICING_OPTIONS)])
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
    inputs: dict[str, object] = {}
    if options or not (normalizer is None or type(normalizer) is str):
        refuse_metrics(options, "cpwer")
        given = {name: value for name, value in options.items() if value is not None}
        inputs = {name: given.pop(name) for name in INPUT_OPTIONS if name in given}
        settings = Settings.of(**given | {"normalizer": normalizer, "metrics": "cpwer"})
    else:
        settings = _named_settings(normalizer)
    is_plain = not (inputs or settings.conventions.separator)
    found = cpwer_of_dicts.score(reference, hypothesis, settings) if is_plain else None
    score, problems = found or _through_every_stage(reference, hypothesis, inputs, settings)
    if problems:
        warn(problems)
    return score


@lru_cache(maxsize=32)
def _named_settings(normalizer: str | None) -> Settings:
    return Settings.of(normalizer=normalizer, metrics="cpwer")


def _through_every_stage(
    reference: object, hypothesis: object, inputs: Mapping[str, object], settings: Settings
) -> tuple[CpWER, list[Problem]]:
    corpus, _ = plan(reference, {"hypothesis": hypothesis}, inputs)
    corpus = corpus.under(settings)
    batches, errors, words, problems = [], 0, 0, list[Problem]()
    chosen = Counter[str]()
    for pair in flow.paired(flow.gathered(corpus, settings), settings):
        problems += [problem for _, problem in pair.own.batch.problems]
        try:
            comparison = pair.comparison(settings)
        except SessionTooLargeError as error:
            problems.append(pair.own.batch.refusal(error.session, error.excess)[1])
            break
        if comparison:
            batches.append((pair.own.batch.sessions, comparison))
            chosen.update(language.tally(pair.own.batch.sessions, pair.own.batch.rules))
            errors += int(comparison.once(best_pairing).errors.sum())
            words += int(comparison.reference.counted.sum())
    for problem in problems:
        if problem.severity == "error":
            raise InputError(problem.cause, problem.file, problem.line)
    (ids, ref_names), (_, hyp_names) = _keys(reference), _keys(hypothesis)
    sessions = partial(sessions_of, batches, ref_names, hyp_names, ids)
    return CpWER(errors, words, settings.signature_with(chosen), sessions), problems


def _keys(side: object) -> tuple[dict[str | None, object], dict[str | None, object]]:
    """A dict's session ids and speakers by the names that reading gives them, such as 0 by "0"."""
    if not isinstance(side, dict):
        return {}, {}
    inner = [said for said in side.values() if isinstance(said, dict)]
    ids, speakers = (side, dict.fromkeys(chain(*inner))) if inner else ({}, side)
    named = ({label(key): key for key in reversed(keys) if label(key)} for keys in (ids, speakers))
    return next(named), next(named)
