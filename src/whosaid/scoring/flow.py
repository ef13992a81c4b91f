"""The steps as functions from a group of elements to elements, and their order without Beam.

The Beam transforms call the same functions, and only do the grouping their own way.
"""

import re
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import replace
from functools import wraps
from itertools import chain
from typing import Any, NamedTuple, TypeVar

from whosaid.model.problems import InputError, Problem
from whosaid.results.schema import Rows
from whosaid.scoring import (
    aggregating,
    concatenating,
    counting,
    gathering,
    matching,
    normalizing,
    reading,
)
from whosaid.scoring.aggregating import Outline
from whosaid.scoring.gathering import Brief
from whosaid.scoring.plan import Corpus, Source
from whosaid.scoring.reading import Contents, Part
from whosaid.settings import Settings

T = TypeVar("T")


class Element(NamedTuple):
    """A value and what it belongs to. The system is None for the reference."""

    corpus: str
    system: str | None
    session: str | None
    value: Any


class Routes(NamedTuple):
    """The reference session of each (system, session id) that is scored."""

    sessions: dict[tuple[str | None, str | None], str]


Group = Sequence[Element]
Step = Callable[[Group, Settings], list[Element]]


def rides_along(element: Element) -> bool:
    """Problems, and each corpus's outline, pass through the steps to be aggregated."""
    return isinstance(element.value, Problem | Outline)


def is_summary(element: Element) -> bool:
    """Whether `match` needs the element. The others hold text."""
    return rides_along(element) or isinstance(element.value, Contents)


def _step(work: Callable[[Group, Settings], Iterable[Any]]) -> Step:
    """Let problems pass, turn an error into one more, and address bare values as the input was."""

    @wraps(work)
    def step(group: Group, settings: Settings) -> list[Element]:
        passing = [element for element in group if rides_along(element)]
        inputs = [element for element in group if not rides_along(element)]
        try:
            values = list(work(inputs, settings)) if inputs else []
        except InputError as error:
            values = [error.problem]
        return passing + [v if type(v) is Element else Element(*inputs[-1][:3], v) for v in values]

    return step


def list_inputs(corpus: Corpus) -> list[Element]:
    """The flow's first elements. A reference or a UEM that cannot be found is an error here."""
    sources: dict[str | None, Source] = dict([(None, corpus.reference), *corpus.systems.items()])
    names = {system: s.location or system or "reference" for system, s in sources.items()}
    pattern = corpus.reference.session_pattern
    regions = reading.read_regions(corpus.uem, pattern) if corpus.uem else {}
    options = {system: corpus.input_options(system) for system in corpus.systems}
    outline = Outline(names, options, corpus.group_pattern, corpus.uem, regions)
    elements = [Element(corpus.name, None, None, outline)]
    for system, source in sources.items():
        values: Sequence[object]
        try:
            values = reading.list_inputs(source, names[system])
        except InputError as error:
            if system is None:
                raise
            values = [error.problem]
        elements += [Element(corpus.name, system, None, value) for value in values]
    return elements


@_step
def read(group: Group, settings: Settings) -> Iterable[Any]:
    ((corpus, system, _, input),) = group
    contents, parts, problems = reading.read(input, is_reference=system is None)
    return [contents, *problems, *(Element(corpus, system, *item) for item in parts.items())]


def match(group: Group, settings: Settings) -> list[Element]:
    """From one corpus's summaries: its routes, and a brief for each side of each session."""
    corpus = group[0].corpus
    out = [element for element in group if rides_along(element)]
    (outline,) = _values(group, Outline)
    failed = {e.system for e in out if isinstance(e.value, Problem) and e.value.severity == "error"}
    contents = {
        system: _values(elements, Contents)
        for system, elements in _grouped(group, lambda element: element.system).items()
    }
    if None in failed:
        return out
    try:
        reference, remarks = matching.reference_sessions(
            contents.get(None, []), _values(group, Contents), outline.locations[None]
        )
    except InputError as error:
        return [*out, Element(corpus, None, None, error.problem)]
    out += [Element(corpus, None, *remark) for remark in remarks]
    out += [Element(corpus, None, *remark) for remark in _left_out(reference, outline)]

    routes: dict[tuple[str | None, str | None], str] = {(None, id): id for id in reference}
    metrics: dict[str | None, tuple[str, ...]] = {}
    if any(one.lacks_words for one in _values(group, Contents)):
        settings = replace(settings, extras=(*settings.extras, "der"))  # One that all can share.
    for system in outline.locations.keys() - failed - {None}:
        try:
            found = matching.match(reference, contents.get(system, []), outline.locations[system])
            metrics[system] = matching.choose_metrics(settings, [reference, found.scored])
        except InputError as error:
            out.append(Element(corpus, system, None, error.problem))
        else:
            out += [Element(corpus, system, *remark) for remark in found.remarks]
            routes |= {(system, id): session for id, session in found.sessions.items()}
    if not metrics:
        return out
    metrics[None] = tuple(sorted(set(chain.from_iterable(metrics.values()))))
    for system, names in metrics.items():
        for session in reference:
            brief = Brief(session, system is None, names, outline.regions.get(session))
            out.append(Element(corpus, system, session, brief))
    return [*out, Element(corpus, None, None, Routes(routes))]


def _left_out(sessions: Iterable[str], outline: Outline) -> Iterable[matching.Remark]:
    """The sessions that the UEM or the group pattern does not cover."""
    for session in sessions:
        if outline.uem and session not in outline.regions:
            cause = f"has no region for the session {session}, so all of it is scored"
            yield session, Problem("warning", "no_uem", cause, outline.uem)
        if outline.group_pattern and not re.search(outline.group_pattern, session):
            cause = f"group_pattern is not found in {session}, so it is a group of its own"
            yield session, Problem("warning", "no_group", cause)


def route(part: Element, routes: dict[str, Routes]) -> list[Element]:
    """A part under its reference session's id; nothing if it is not scored."""
    known = routes[part.corpus].sessions if part.corpus in routes else {}
    session = known.get((part.system, part.session))
    return [] if session is None else [part._replace(session=session)]


@_step
def gather(group: Group, settings: Settings) -> Iterable[Any]:
    (brief,) = _values(group, Brief)
    transcript, problems = gathering.gather(brief, _values(group, Part))
    return [transcript, *problems]


@_step
def normalize(group: Group, settings: Settings) -> Iterable[Any]:
    transcript, problems = normalizing.normalize(group[0].value, settings)
    return [transcript, *problems]


@_step
def concatenate(group: Group, settings: Settings) -> Iterable[Any]:
    return [concatenating.concatenate(group[0].value, settings)]


def join(group: Group) -> list[Group]:
    """From one session's sides: the reference with each hypothesis, and what rides along."""
    sides = [element for element in group if not rides_along(element)]
    references = [side for side in sides if side.system is None]
    pairs = [[ref, side] for ref in references for side in sides if side.system is not None]
    return [*pairs, *([element] for element in group if rides_along(element))]


@_step
def score(group: Group, settings: Settings) -> Iterable[Any]:
    result, problems = counting.score(group[0].value, group[1].value, settings)
    return [result, *problems]


def aggregate(group: Group, settings: Settings) -> Rows:
    scores: dict[str, dict[str, counting.Score]] = {}
    for _, system, session, value in group:
        if isinstance(value, counting.Score) and system is not None and session is not None:
            scores.setdefault(system, {})[session] = value
    problems = [(e.system, e.session, e.value) for e in group if isinstance(e.value, Problem)]
    (outline,) = _values(group, Outline)
    return aggregating.aggregate(group[0].corpus, outline, scores, problems, settings)


def gathered(corpus: Corpus, settings: Settings) -> list[Element]:
    """Run the steps up to each side's `Transcript`, which no setting but the metrics affects."""
    elements = [out for element in list_inputs(corpus) for out in read([element], settings)]
    matched = match(list(filter(is_summary, elements)), settings)
    routes = {e.corpus: e.value for e in matched if isinstance(e.value, Routes)}
    routed = [out for part in elements if not is_summary(part) for out in route(part, routes)]
    routed += [element for element in matched if not isinstance(element.value, Routes)]
    groups = _grouped(routed, lambda element: element[:3]).values()
    return [out for group in groups for out in gather(group, settings)]


def joined(transcripts: Iterable[Element], settings: Settings) -> Iterable[Group]:
    """Run the steps from transcripts up to pairs of `Side`, a session at a time."""
    for session in _grouped(transcripts, lambda element: element.session).values():
        normalized = [out for element in session for out in normalize([element], settings)]
        yield from join([out for one in normalized for out in concatenate([one], settings)])


def scored(pairs: Iterable[Group], settings: Settings) -> Rows:
    """Run the last steps, from one corpus's pairs to its rows."""
    return aggregate([out for pair in pairs for out in score(pair, settings)], settings)


def _values(group: Group, kind: type[T]) -> list[T]:
    return [element.value for element in group if isinstance(element.value, kind)]


def _grouped(
    elements: Iterable[Element], key: Callable[[Element], Hashable]
) -> dict[Any, list[Element]]:
    groups: dict[Any, list[Element]] = {}
    for element in elements:
        groups.setdefault(key(element), []).append(element)
    return groups
