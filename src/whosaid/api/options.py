"""The keywords that the library's functions share, and what to score given them."""

import inspect
import os
import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from typing import Any, TypedDict, TypeVar

from whosaid import files
from whosaid.model.problems import UsageError, redact, storable, unknown
from whosaid.results.tags import Tags
from whosaid.scoring.plan import Corpus, Source
from whosaid.settings import NAMES, Settings

Function = TypeVar("Function", bound=Callable[..., object])
Path = str | os.PathLike[str]


class TimeOptions(TypedDict, total=False):
    protocol: str | None
    der_collar: float | None
    skip_overlap: bool | None
    max_gap: float | str | None
    bridge_only_silence: bool | None
    der_rules: str | None


class InputOptions(TypedDict, total=False):
    corpus: str | None
    uem: Path | None
    session_pattern: str | None
    reference_session_pattern: str | None
    group_pattern: str | None
    format: str | None
    reference_format: str | None
    columns: str | Mapping[str, str] | None
    reference_columns: str | Mapping[str, str] | None


class WordOptions(TimeOptions, InputOptions, total=False):
    language: str | None
    replacements: Path | Mapping[str, str] | None
    unit: str | None
    tcp_collar: float | None


class Options(WordOptions, total=False):
    """Every setting and input option, for type checkers and editors. None means not given."""

    metadata: object
    slice_by: str | Sequence[str] | None
    normalizer: str | Callable[..., Any] | None
    metrics: str | Sequence[str] | None
    terms: Path | Collection[str] | Mapping[str, str | Collection[str]] | None


INPUT_OPTIONS = tuple(InputOptions.__annotations__)
SLICING_OPTIONS = ("metadata", "slice_by")
OPTIONS = (*NAMES, *INPUT_OPTIONS, *SLICING_OPTIONS)


def with_keywords(names: Sequence[str]) -> Callable[[Function], Function]:
    """Have `help` and `inspect` show these keywords in place of a function's `**options`."""

    def declare(function: Function) -> Function:
        signature = inspect.signature(function)
        *own, _ = signature.parameters.values()
        keywords = [
            inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None)
            for name in names
            if name not in signature.parameters
        ]
        function.__dict__["__signature__"] = signature.replace(parameters=[*own, *keywords])
        return function

    return declare


def refuse_metrics(options: Mapping[str, object], function: str) -> None:
    if options.get("metrics") not in (None, function, [function], (function,)):
        raise UsageError(f"{function} computes one metric; for others, give metrics to evaluate")
    if options.get("terms") is not None:
        raise UsageError(f"{function} computes one metric; give terms to evaluate")


def plan(
    reference: object, hypotheses: object, options: Mapping[str, Any]
) -> tuple[Corpus, Settings]:
    """What to score and how, from the arguments that the library and the commands share."""
    for name in options:
        if name not in OPTIONS:
            raise UsageError(unknown("setting", name, OPTIONS))
    settings = Settings.of(**{k: v for k, v in options.items() if k in NAMES})
    pattern, uem = options.get("session_pattern"), options.get("uem")
    own_pattern = options.get("reference_session_pattern")
    source = Source(
        reference,
        options.get("reference_format"),
        pattern if own_pattern is None else own_pattern,
        options.get("reference_columns"),
    )
    systems = {
        name: Source(hypothesis, options.get("format"), pattern, options.get("columns"))
        for name, hypothesis in _by_name(hypotheses, source.location).items()
    }
    name = options.get("corpus") or (names([source.location])[0] if source.location else "corpus")
    if uem is not None and not (isinstance(uem, str | os.PathLike) and os.fspath(uem)):
        raise UsageError("uem must be the path of a UEM file")
    uem = None if uem is None else os.fspath(uem)
    slicings: dict[str, Any] = {name: options.get(name) for name in SLICING_OPTIONS}
    corpus = Corpus(name, source, systems, uem, options.get("group_pattern"), **slicings)
    return corpus.under(settings), settings


def tagged(corpus: Corpus, tags: Mapping[str, Tags]) -> Corpus:
    """The corpus with each system's tags, which are given under its name."""
    if not isinstance(tags, Mapping):
        raise UsageError("tags must give each system's name its own, as in {'a': {'price': 0.4}}")
    systems = dict(corpus.systems)
    for name, own in tags.items():
        if name not in systems:
            raise UsageError(f"in tags: {unknown('system', str(name), systems)}")
        systems[name] = replace(systems[name], tags=own)
    return replace(corpus, systems=systems)


def names(locations: Sequence[str], reference: str | None = None) -> list[str]:
    """Short names that tell locations apart, from each other and from the reference's name.

    >>> names(["alpha/ami-test.json"], "ami_supervisions_test.jsonl")
    ['alpha']
    >>> names(["out/alpha/test.json", "out/bravo/test.json"]), names(["deepgram/*.json"])
    (['alpha', 'bravo'], ['deepgram'])
    """
    shown = [storable(redact(location)) for location in locations]
    paths = []
    for location in shown:
        whole = location if files.is_url(location) else os.path.abspath(location)
        *folders, last = re.split(r"[/\\]+", whole.rstrip("/\\"))
        parts = [*folders, last if os.path.isdir(whole) else files.stem(last)]
        paths.append([part for part in reversed(parts) if part and not re.search(r"[*?\[]", part)])
    in_folders = all(os.path.dirname(location.rstrip("/\\")) for location in shown)
    taken = set(re.findall(r"[^\W_]+", files.stem(reference or "") if in_folders else ""))
    for level in zip(*paths, strict=False):
        repeats = taken and taken.issuperset(re.findall(r"[^\W_]+", " ".join(level)))
        if len(set(level)) == len(level) and not repeats:
            return list(level)
    return shown


def _by_name(hypotheses: object, reference: str | None) -> Mapping[str, object]:
    if isinstance(hypotheses, str | os.PathLike):
        hypotheses = [hypotheses]
    if isinstance(hypotheses, Mapping):
        if not hypotheses or "" in hypotheses:
            raise UsageError("give at least one system, and each one a name")
        return {str(name): hypothesis for name, hypothesis in hypotheses.items()}
    listed = hypotheses if isinstance(hypotheses, list | tuple) else ()
    if listed and all(isinstance(one, str | os.PathLike) for one in listed):
        paths = list(map(os.fspath, listed))
        return dict(zip(names(paths, reference), paths, strict=True))
    return {"hypothesis": hypotheses}
