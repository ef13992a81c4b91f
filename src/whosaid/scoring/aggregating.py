"""Step 7: add up one corpus's sessions, and lay everything out as the tables' rows."""

import hashlib
import json
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from whosaid.metrics.comparison import Tally
from whosaid.metrics.slices import UNKNOWN
from whosaid.model.problems import Problem, redact, storable
from whosaid.model.speech import Regions
from whosaid.results.pooling import pool, with_rates
from whosaid.results.schema import TABLES, Row, Rows
from whosaid.scoring.counting import Score
from whosaid.scoring.plan import extract
from whosaid.settings import Settings


class Outline(NamedTuple):
    """What the steps that see a whole corpus need to know of it."""

    locations: dict[str | None, str]
    """Where each system's hypothesis is, and under None the reference."""
    options: dict[str, dict[str, str]]
    """For each system, the input options that repeat its score on the command line."""
    group_pattern: str | None
    uem: str | None
    regions: dict[str, Regions]


def aggregate(
    corpus: str,
    outline: Outline,
    scores: Mapping[str, Mapping[str, Score]],
    problems: Iterable[tuple[str | None, str | None, Problem]],
    settings: Settings,
) -> Rows:
    """`scores` is by system and session; each problem comes with its system and session."""
    rows: Rows = {table: [] for table in ("corpora", "sessions", "speakers", "slices", "roster")}
    # A set, since a step may run twice; sorted, so that no runner's order shows.
    distinct = sorted(set(problems), key=lambda item: [str(x or "") for x in (*item[:2], *item[2])])
    rows["problems"] = [_problem_row(corpus, *item) for item in distinct]
    failed = {system for system, _, problem in distinct if problem.severity == "error"}
    signature = settings.signature

    for system in filter(None, outline.locations):
        key: Row = {"corpus": corpus, "system": system, "signature": signature}
        origin = {
            "reference_path": _safe(outline.locations[None]),
            "hypothesis_path": _safe(outline.locations[system]),
            "input_options": json.dumps({k: _safe(v) for k, v in outline.options[system].items()}),
        }
        if failed & {None, system}:
            rows["corpora"].append(key | origin | {"status": "failed"})
            continue
        scored = dict(sorted(scores[system].items()))
        key["reference_digest"] = _digest({id: s.reference_digest for id, s in scored.items()})
        for session, (_, tally, *_) in scored.items():
            place = key | {"session": session}
            group = extract(outline.group_pattern, session) if outline.group_pattern else None
            about = {"group": group, "missing": bool(tally.counts["missing_sessions"])}
            rows["sessions"].append(place | about | with_rates(tally.counts))
            rows["speakers"] += [place | with_rates(row) for row in tally.speakers]
            rows["roster"] += [place | row for row in tally.roster]
        rows["slices"] += [key | row for row in _slices([s.tally for s in scored.values()])]
        origin |= {
            "status": "ok",
            "headline": next(iter(scored.values())).headline,
            "hypothesis_digest": _digest({id: s.hypothesis_digest for id, s in scored.items()}),
        }
        rows["corpora"].append(key | origin | pool([s.tally.counts for s in scored.values()]))
    return rows


def _slices(tallies: Sequence[Tally]) -> list[Row]:
    """A session that a slicing cannot cut goes whole into "unknown", so that each one adds up."""
    slicings = {row["slicing"] for tally in tallies for row in tally.slices}
    parts: dict[tuple[str, str], list[Row]] = {}
    for tally in tallies:
        for row in tally.slices:
            parts.setdefault((row["slicing"], row["slice"]), []).append(row)
        for slicing in slicings - {row["slicing"] for row in tally.slices}:
            whole = {name: n for name, n in tally.counts.items() if name in TABLES["slices"]}
            if any(whole.values()):
                parts.setdefault((slicing, UNKNOWN), []).append(whole)
    return [
        {"slicing": slicing, "slice": name} | pool(rows)
        for (slicing, name), rows in sorted(parts.items())
    ]


def _problem_row(corpus: str, system: str | None, session: str | None, problem: Problem) -> Row:
    place = {"corpus": corpus, "system": system, "session": session}
    return place | problem._asdict() | {"file": _safe(problem.file), "cause": _safe(problem.cause)}


def _safe(text: str | None) -> str | None:
    return text and storable(redact(text))


def _digest(sessions: Mapping[str, bytes]) -> str:
    content = b"".join(id.encode() + b"\0" + digest for id, digest in sessions.items())
    return hashlib.sha256(content).hexdigest()[:16]
