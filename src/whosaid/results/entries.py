"""Choosing the stored scores to compare, and laying their sessions side by side."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from whosaid.metrics import RATES
from whosaid.model.problems import InputError, UsageError, unknown
from whosaid.model.terms import TERM_RATE
from whosaid.results.history import History, differences
from whosaid.results.schema import Row
from whosaid.results.statistics import Floats, Sample


class Entry(NamedTuple):
    """One system's score on one corpus in one run."""

    name: str
    """The system, followed by @ and the run if several runs are compared."""
    row: Row
    sessions: dict[str, Row]


class Field(NamedTuple):
    """The entries that can be ranked together on one corpus, summed over the same units."""

    corpus: str
    metric: str
    unit: str
    """Session or group."""
    units: list[str]
    sessions: int
    left_out: list[str]
    """The sessions that some system lacks, if only common ones are ranked."""
    entries: dict[str, Entry]
    samples: dict[str, Sample]


def choose(
    history: History,
    systems: Sequence[str],
    runs: Sequence[str],
    corpora: Sequence[str],
    metric: str | None,
) -> dict[str, list[Entry]]:
    """Each corpus's entries, oldest run first."""
    named = {history.find(run) for run in runs}
    if len(named) < len(runs):
        raise UsageError("the same run is named twice")
    searched = [id for id in history.runs if id in named or not named]
    rows = [row for id in searched for row in history.runs[id].values()]
    for column, names in (("corpus", corpora), ("system", systems)):
        known = dict.fromkeys(row[column] for row in rows)
        for name in names:
            if name not in known:
                raise UsageError(unknown(column, name, known))
        rows = [row for row in rows if row[column] in names or not names]
    if not rows:
        raise UsageError("none of those systems was run on those corpora")
    if not named:  # A named system that the latest run lacks comes from the last run that had it.
        last = {row["system"]: row["run_id"] for row in rows}
        ids = last if systems else dict.fromkeys(last, rows[-1]["run_id"])
        rows = [row for row in rows if row["run_id"] == ids[row["system"]]]

    metrics = {metric} if metric else {row["headline"] for row in rows} - {None}
    metrics |= {TERM_RATE for row in rows if row[TERM_RATE] is not None}
    sessions = {id: history.sessions(id, metrics) for id in {row["run_id"] for row in rows}}
    entries: dict[str, list[Entry]] = {}
    for row in rows:
        name = f"{row['system']}@{row['run_id']}" if len(sessions) > 1 else row["system"]
        own = sessions[row["run_id"]].get((row["corpus"], row["system"]), {})
        entries.setdefault(row["corpus"], []).append(Entry(name, row, own))
    return entries


def line_up(entries: Sequence[Entry], metric: str, by_session: bool, common: bool) -> Field:
    """Entries that all have the metric, as one field. Scores that are not alike are an error."""
    first, corpus = entries[0], entries[0].row["corpus"]
    for entry in entries:
        if found := differences(first.row, entry.row, metric):
            cause = f"{first.name} and {entry.name} differ in {' and '.join(found)}"
            raise InputError(f"{corpus} is not ranked: {cause}")
        if not entry.sessions or entry.sessions.keys() != first.sessions.keys():
            raise InputError(f"{corpus} is not ranked: sessions of {entry.name} are not stored")

    missing = {id for entry in entries for id, row in entry.sessions.items() if row["missing"]}
    # The newest run's groups hold, since a group pattern is no part of the signature.
    kept = {id: row for id, row in entries[-1].sessions.items() if not (common and id in missing)}
    grouped = not by_session and any(row["group"] for row in kept.values())
    labels = [(grouped and row["group"]) or id for id, row in kept.items()]
    numbers = {label: number for number, label in enumerate(sorted(set(labels)))}
    places = np.array([numbers[label] for label in labels], int)

    def sums(entry: Entry, count: str) -> Floats:
        return np.bincount(places, [entry.sessions[id][count] or 0 for id in kept]).astype(float)

    samples = {e.name: Sample(*(sums(e, count) for count in RATES[metric])) for e in entries}
    if not all(sample.totals.any() for sample in samples.values()):
        raise InputError(f"{corpus} is not ranked: its systems have no scored session in common")
    left_out = sorted(missing) if common else []
    unit, named = "group" if grouped else "session", {entry.name: entry for entry in entries}
    return Field(corpus, metric, unit, list(numbers), len(kept), left_out, named, samples)
