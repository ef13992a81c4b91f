"""`whosaid.evaluate`: several systems on a corpus, with every table."""

import os
import re
import warnings
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from whosaid import files
from whosaid.model.problems import InputError, Problem, UsageError, redact, storable
from whosaid.report.terminal import summarize
from whosaid.results.run import Run
from whosaid.results.tables import Results
from whosaid.scoring import flow
from whosaid.scoring.plan import Corpus, Source
from whosaid.settings import Settings

INPUT_OPTIONS = (
    "corpus",
    "uem",
    "session_pattern",
    "group_pattern",
    "format",
    "reference_format",
    "reference_session_pattern",
    "columns",
    "reference_columns",
)


def evaluate(reference: object, hypotheses: object, **options: Any) -> Results:
    """Score systems against a reference.

    `hypotheses` maps each system's name to its transcript; it may also be one path or a list of
    paths. The options are the settings and the `INPUT_OPTIONS`. A reference that cannot be read
    raises `WhosaidError`; a system that cannot has the status "failed", and a warning says why.

    >>> results = evaluate({"A": "did it ship"}, {"alpha": {"1": "did it"}}, normalizer="none")
    >>> results.corpora.select(["system", "cp_errors", "ref_words"]).to_pylist()
    [{'system': 'alpha', 'cp_errors': 1, 'ref_words': 3}]
    """
    corpus, settings = plan(reference, hypotheses, options)
    results = score_corpus(corpus, settings)
    warn(results.rows("problems"))
    return results


def plan(
    reference: object, hypotheses: object, options: Mapping[str, Any]
) -> tuple[Corpus, Settings]:
    """What to score and how, from the arguments that the library and the commands share."""
    settings = Settings.of(**{k: v for k, v in options.items() if k not in INPUT_OPTIONS})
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
    return Corpus(name, source, systems, uem, options.get("group_pattern")), settings


def score_corpus(corpus: Corpus, settings: Settings) -> Results:
    return results_of(flow.joined(flow.gathered(corpus, settings), settings), settings)


def results_of(pairs: Iterable[flow.Group], settings: Settings) -> Results:
    run = Run.start()
    rows = flow.scored(pairs, settings)
    for row in rows["problems"]:
        if row["severity"] == "error" and row["system"] is None:
            raise InputError(row["cause"], row["file"], row["line"])
    return run.results([rows], settings)


def warn(problems: Sequence[Problem | dict[str, Any]]) -> None:
    """Pass problems on as Python warnings to whoever called the library."""
    for line in summarize(problems):
        if not line.startswith("note: "):
            warnings.warn(line.removeprefix("warning: "), stacklevel=3)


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
