"""The steps as functions from a group of elements to elements, and their order without Beam.

The Beam transforms call the same functions, and only do the grouping their own way.
"""

import re
from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import wraps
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
from whosaid.scoring.reading import Part
from whosaid.scoring.summaries import FileSummary
from whosaid.scoring.support import choose_metrics
from whosaid.settings import Settings

T = TypeVar("T")


class Element(NamedTuple):
    """A value and what it belongs to. The system is None for the reference."""

    corpus: str
    system: str | None
    session: str | None
    value: Any


class Routes(NamedTuple):
    """For each (system, session id), the reference session that each file's part belongs to."""

    sessions: dict[tuple[str | None, str | None], dict[str, str]]


Group = Sequence[Element]
Step = Callable[[Group, Settings], list[Element]]


def rides_along(element: Element) -> bool:
    """Problems, and each corpus's outline, pass through the steps to be aggregated."""
    return isinstance(element.value, Problem | Outline)


def is_summary(element: Element) -> bool:
    """Whether `match` needs the element. The others hold text."""
    return rides_along(element) or isinstance(element.value, FileSummary)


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
        system: _values(elements, FileSummary)
        for system, elements in _grouped(group, lambda element: element.system).items()
    }
    if None in failed:
        return out
    systems = [name for name in outline.locations if name is not None and name not in failed]
    try:
        reference = matching.settle_reference(
            contents.get(None, []),
            (contents.get(system, []) for system in systems),
            outline.locations[None],
        )
    except InputError as error:
        return [*out, Element(corpus, None, None, error.problem)]
    out += [Element(corpus, None, *remark) for remark in reference.remarks]
    out += [Element(corpus, None, *remark) for remark in _left_out(reference.sessions, outline)]

    matches = {}
    for name in systems:
        try:
            matches[name] = matching.match(
                reference.sessions, contents.get(name, []), outline.locations[name]
            )
        except InputError as error:
            out.append(Element(corpus, name, None, error.problem))
    everyone = [found.support for found in matches.values()]
    sides: dict[str | None, tuple[str, tuple[str, ...], matching.Routes]] = {}
    for name, found in matches.items():
        try:
            choice = choose_metrics(settings, found.support, everyone, has_uem=bool(outline.uem))
        except InputError as error:
            out.append(Element(corpus, name, None, error.problem))
        else:
            out += [Element(corpus, name, *remark) for remark in found.remarks]
            out += [Element(corpus, name, None, problem) for problem in choice.problems]
            sides[name] = choice.headline, choice.metrics, found.routes
    if not sides:
        return out
    every_metric = sorted({name for first, rest, _ in sides.values() for name in (first, *rest)})
    sides[None] = every_metric[0], tuple(every_metric), reference.routes
    routes = Routes({})
    for system, (headline, metrics, by_file) in sides.items():
        for session in reference.sessions:
            brief = Brief(session, system is None, headline, metrics, outline.regions.get(session))
            out.append(Element(corpus, system, session, brief))
        for file, sessions in by_file.items():
            for id, session in sessions.items():
                routes.sessions.setdefault((system, id), {})[file] = session
    return [*out, Element(corpus, None, None, routes)]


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
    session = known.get((part.system, part.session), {}).get(part.value.file)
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
