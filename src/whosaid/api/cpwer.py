"""`whosaid.cpwer`: one hypothesis, one number, and the speaker mapping."""

import sys
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import count, pairwise
from operator import itemgetter
from typing import Any

from whosaid import text
from whosaid.api.evaluate import plan, warn
from whosaid.formats.speaker_text import could_be_speakers
from whosaid.metrics.assignment import with_leftovers
from whosaid.metrics.comparison import Comparison
from whosaid.metrics.pairing import FEW_WORDS, Words, as_string, best_pairing, error_split
from whosaid.model import limits
from whosaid.model.problems import InputError, Problem
from whosaid.model.segments import NO_SPEAKER
from whosaid.model.vocabulary import content_order, encode
from whosaid.scoring import flow
from whosaid.scoring.counting import unlabelled_warnings
from whosaid.scoring.normalizing import language_doubts
from whosaid.scoring.reading import UNNAMED
from whosaid.settings import Settings

_Side = tuple[Sequence[Any], Sequence[Words]]
"""The speakers and their streams, in the order of their content."""


class CpWER:
    """A cpWER score, pooled if there are several sessions. It unpacks as `rate, mapping`."""

    def __init__(self, sessions: dict[str, tuple[_Side, _Side]], settings: Settings) -> None:
        self._sessions, self._settings = sessions, settings
        self._pairs: list[list[tuple[int, int]]] = []
        self.errors = 0
        for (_, references), (_, hypotheses) in sessions.values():
            pairs, errors = best_pairing(references, hypotheses)
            self._pairs.append(pairs)
            self.errors += errors

    @property
    def ref_words(self) -> int:
        return sum(sum(map(len, streams)) for (_, streams), _ in self._sessions.values())

    @property
    def hyp_words(self) -> int:
        return sum(sum(map(len, streams)) for _, (_, streams) in self._sessions.values())

    @property
    def rate(self) -> float | None:
        """Errors over reference words. It may pass 1, and is None with no reference words."""
        words = self.ref_words
        return self.errors / words if words else None

    substitutions = property(lambda self: self._split[0])
    deletions = property(lambda self: self._split[1])
    insertions = property(lambda self: self._split[2])

    @property
    def speaker_count_error(self) -> float:
        counts = [[len(s) - (None in s) for s, _ in sides] for sides in self._sessions.values()]
        return sum(abs(hyp - ref) for ref, hyp in counts) / len(counts)

    @property
    def mapping(self) -> dict[Any, Any]:
        """From each reference speaker to their label; with several sessions, one for each session.

        A speaker left over maps to None, and labels left over stand under "<extra 1>", and so on.
        """
        mappings = {}
        for id, ((refs, _), (hyps, _)), pairs in self._paired():
            extra = (f"<extra {number}>" for number in count(1))
            known = sorted(pairs[: len(refs)], key=lambda pair: str(refs[pair[0] or 0]))
            mappings[id] = {
                next(extra) if ref is None else _name(refs, ref): _name(hyps, hyp)
                for ref, hyp in known + pairs[len(refs) :]
            }
        return mappings if len(mappings) > 1 else mappings.popitem()[1]

    @cached_property
    def sessions(self) -> dict[str, "CpWER"]:
        return {id: CpWER({id: sides}, self._settings) for id, sides in self._sessions.items()}

    @property
    def signature(self) -> str:
        return self._settings.signature

    @cached_property
    def _split(self) -> list[int]:
        splits = [
            error_split("" if ref is None else refs[ref], "" if hyp is None else hyps[hyp])
            for _, ((_, refs), (_, hyps)), pairs in self._paired()
            for ref, hyp in pairs
        ]
        return [sum(kind) for kind in zip((0, 0, 0), *splits, strict=True)]

    def _paired(self) -> Iterator[tuple[str, tuple[_Side, _Side], list[tuple[Any, Any]]]]:
        for (id, sides), pairs in zip(self._sessions.items(), self._pairs, strict=True):
            yield id, sides, with_leftovers(pairs, len(sides[0][0]), len(sides[1][0]))

    def __iter__(self) -> Iterator[Any]:
        return iter((self.rate, self.mapping))

    def __getitem__(self, index: int) -> Any:
        return tuple(self)[index]

    def __repr__(self) -> str:
        fields = ("rate", "errors", "ref_words", "mapping")
        return f"CpWER({', '.join(f'{name}={getattr(self, name)!r}' for name in fields)})"


def cpwer(
    reference: object,
    hypothesis: object,
    normalizer: str | Callable[..., Any] | None = None,
    **options: Any,
) -> CpWER:
    """Score one hypothesis. Either side is a {speaker: text} dict, segments, or a path.

    The options are those of `evaluate`. What cannot be scored raises `WhosaidError`.

    >>> score, mapping = cpwer({"A": "did it ship", "B": "this morning"},
    ...                        {"spk_1": "this morning", "spk_2": "did it ship"})
    >>> score, mapping
    (0.0, {'A': 'spk_2', 'B': 'spk_1'})
    """
    if not options and (plain := _plain_sessions(reference, hypothesis)):
        named = normalizer is None or isinstance(normalizer, str)
        settings, normalize = (_remembered if named else _settings)(normalizer)
        sessions, problems = {}, []
        for id, said, written in plain:
            problems += language_doubts(said.values(), settings, "reference")
            sessions[id] = _plain_sides(said, written, normalize)
        if problems:
            warn(problems)
        return CpWER(sessions, settings)

    options |= {"normalizer": normalizer, "metrics": "cpwer"}
    corpus, settings = plan(reference, {"hypothesis": hypothesis}, options)
    sessions, problems = {}, []
    for group in flow.joined(flow.gathered(corpus, settings), settings):
        if isinstance(problem := group[0].value, Problem):
            if problem.severity == "error":
                raise InputError(problem.cause, problem.file, problem.line)
            problems.append(problem)
        elif len(group) == 2:
            ref, hyp = (side.value.streams for side in group)
            problems += unlabelled_warnings(*(side.value for side in group))
            both = Comparison(ref, hyp, settings)
            sides = (ref.speakers, both.ref_streams), (hyp.speakers, both.hyp_streams)
            sessions[str(group[0].session)] = sides
    warn(problems)
    return CpWER(dict(sorted(sessions.items())), settings)


def _settings(normalizer: Any) -> tuple[Settings, text.Normalizer]:
    settings = Settings.of(normalizer=normalizer)
    return settings, settings.normalize


_remembered = lru_cache(maxsize=32)(_settings)
_ONLY_TEXT, _STREAM = {str}, itemgetter(1)


def _is_plain(side: Any) -> bool:
    only_text = type(side) is dict and set(map(type, side.values())) == _ONLY_TEXT
    return only_text and could_be_speakers(tuple(side))


def _plain_sessions(reference: Any, hypothesis: Any) -> list[tuple[str, Any, Any]] | None:
    """Each session's two dicts, if the sides are {speaker: text}, or dicts of those, alike."""
    if _is_plain(reference) and _is_plain(hypothesis):
        return [(UNNAMED, reference, hypothesis)]
    alike = type(reference) is type(hypothesis) is dict and reference.keys() == hypothesis.keys()
    if alike and all(map(_is_plain, (*reference.values(), *hypothesis.values()))):
        return [(id, said, hypothesis[id]) for id, said in reference.items()]
    return None


def _plain_sides(
    reference: dict[Any, str], hypothesis: dict[Any, str], normalize: text.Normalizer
) -> tuple[_Side, _Side]:
    """Dicts of text are streams already, so they skip the steps that make streams."""
    texts, split = [*reference.values(), *hypothesis.values()], len(reference)
    if normalize is not text.unchanged:
        texts = list(map(normalize, texts))
    if sum(map(len, texts)) < 8 * FEW_WORDS:
        words = list(map(str.split, texts))
        if sum(map(len, words)) <= FEW_WORDS:
            ref = sorted(zip(reference, words, strict=False), key=_STREAM)
            hyp = sorted(zip(hypothesis, words[split:], strict=False), key=_STREAM)
            return tuple(zip(*ref, strict=False)), tuple(zip(*hyp, strict=False))

    encoded = encode(texts)
    bounds = [0, *encoded.sizes.cumsum().tolist()]
    limits.check_session(bounds[split], split, True, "the reference")
    limits.check_session(bounds[-1] - bounds[split], len(hypothesis), False, "the hypothesis")
    if len(encoded.starts) > sys.maxunicode:
        raise InputError(f"the two sides have over {sys.maxunicode:,} distinct words between them")
    streams = [as_string(encoded.ids[a:b]) for a, b in pairwise(bounds)]

    def side(speakers: list[Any], first: int) -> _Side:
        order = content_order(texts[first : first + len(speakers)])
        return [speakers[at] for at in order], [streams[first + at] for at in order]

    return side(list(reference), 0), side(list(hypothesis), split)


def _name(speakers: Sequence[object], at: int | None) -> object:
    return None if at is None else NO_SPEAKER if speakers[at] is None else speakers[at]
