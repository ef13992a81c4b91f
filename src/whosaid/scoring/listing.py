"""List each side's files in bundles, and read a bundle."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from whosaid.model.problems import DeniedError, InputError, Problem
from whosaid.model.speech import Regions
from whosaid.scoring import reading
from whosaid.scoring.plan import Corpus, Side, Slicings, Source
from whosaid.scoring.reading import Input, Part
from whosaid.scoring.summaries import FileSummary, PartSummary
from whosaid.text import language

BUNDLE_BYTES = 400_000
"""Enough input to be worth a worker's turn."""

_FILE_BYTES = 2_000
"""What opening a file costs, in bytes that could be read meanwhile."""

_SEGMENT_CHARACTERS = 20
"""What scoring a segment costs, beside its text."""


@dataclass(frozen=True)
class Bundle:
    """Some of one side's files. A side has at least one bundle, even if it has no file."""

    side: Side
    number: int
    inputs: Sequence[Input]
    problems: Sequence[Problem] = ()
    regions: dict[str, Regions] = field(default_factory=dict)
    """The UEM, in the reference's first bundle."""
    slicings: Slicings | None = None
    """In that one too."""

    @property
    def size(self) -> int:
        return sum(input.file.size for input in self.inputs)


@dataclass(frozen=True)
class Contents:
    """What a bundle holds, with next to none of its text."""

    side: Side
    number: int
    files: list[FileSummary]
    weights: list[int]
    """The work of scoring each part, in characters."""
    problems: list[Problem]
    regions: dict[str, Regions]
    sample: list[tuple[str, language.Said]]
    """How a few of the reference's sessions begin, by id, to tell the corpus's language."""
    slicings: Slicings | None = None


@dataclass(frozen=True)
class Parsed:
    contents: Contents
    parts: list[Part]
    """In the order of the contents' files, and of each file's ids."""


def bundles(corpus: Corpus) -> Iterator[Bundle]:
    """A reference or a UEM that cannot be found raises here; a system's error travels on."""
    reference, *systems = corpus.sides()
    pattern = corpus.reference.session_pattern
    regions = reading.read_regions(corpus.uem, pattern) if corpus.uem else {}
    slicings = corpus.slicings
    source = replace(corpus.reference, slice_by=slicings.slice_by) if slicings else corpus.reference
    first, *others = _grouped(source, reference)
    yield Bundle(reference, 0, first, regions=regions, slicings=slicings)
    yield from (Bundle(reference, *numbered) for numbered in enumerate(others, 1))
    for side, source in zip(systems, corpus.systems.values(), strict=True):
        try:
            groups = _grouped(source, side)
        except InputError as error:
            yield Bundle(side, 0, [], [error.problem])
        else:
            yield from (Bundle(side, *numbered) for numbered in enumerate(groups))


def read(bundle: Bundle) -> Parsed:
    side, problems = bundle.side, list(bundle.problems)
    files, parts = list[FileSummary](), list[Part]()
    for input in bundle.inputs:
        try:
            one = reading.read(input, is_reference=side.is_reference)
        except InputError as error:
            if side.is_reference and isinstance(error, DeniedError):
                raise  # Or a worker without access would store every system as failed.
            problems.append(error.problem)
        else:
            files.append(one.summary)
            parts += [one.parts[id] for id in one.summary.parts]
            problems += one.problems
    summaries = (summary for file in files for summary in file.parts.values())
    weights = list(map(_weight, parts, summaries))
    ids = (id for file in files for id in file.parts)
    drawn = language.sample(zip(ids, parts, strict=True)) if side.is_reference else []
    sample = [(id, _opening(part)) for id, part in drawn]
    contents = Contents(
        side, bundle.number, files, weights, problems, bundle.regions, sample, bundle.slicings
    )
    return Parsed(contents, parts)


def _grouped(source: Source, side: Side) -> list[list[Input]]:
    groups: list[list[Input]] = [[]]
    size = 0
    for input in reading.list_inputs(source, side.location):
        if size >= BUNDLE_BYTES:
            groups.append([])
            size = 0
        groups[-1].append(input)
        # A web server's file is of unknown size.
        size += _FILE_BYTES + (input.file.size or BUNDLE_BYTES)
    return groups


def _opening(part: Part) -> language.Said:
    labels = part.segments[0].labels or {}
    return language.opening((one.text or "" for one in part.segments), labels.get("language"))


def _weight(part: Part, summary: PartSummary) -> int:
    return _SEGMENT_CHARACTERS * len(part.segments) + summary.characters
