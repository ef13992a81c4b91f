"""Choosing the scores to compare, and laying their sessions side by side."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from whosaid.metrics import RATES
from whosaid.model.problems import InputError, UsageError, unknown
from whosaid.model.terms import TERM_RATE
from whosaid.results.history import History, differences
from whosaid.results.pooling import official
from whosaid.results.schema import Columns, Row
from whosaid.results.statistics import Sample
from whosaid.results.tables import Results


class Entry(NamedTuple):
    """One system's score on one corpus in one run."""

    name: str
    """The system, followed by @ and the run if several runs are compared."""
    row: Row
    sessions: Columns
    """Its rows of `sessions`, in the order of their ids."""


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
    session_mean: bool
    """Whether the figure is the mean of the sessions' rates, as under some protocols."""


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
        listed = [own[id] for id in sorted(own)]
        columns = {column: [one[column] for one in listed] for column in next(iter(listed), ())}
        entries.setdefault(row["corpus"], []).append(Entry(name, row, columns))
    return entries


def in_memory(results: Results) -> dict[str, list[Entry]]:
    """Each corpus's entries, of results that were just scored."""
    counts = {count for rate in RATES.values() for count in rate}
    sessions: dict[tuple[str, str], Columns] = {}
    for block in results.blocks("sessions"):
        own = sessions.setdefault((block.shared["corpus"], block.shared["system"]), {})
        for column in block.columns.keys() & {"session", "group", "missing", *counts}:
            own.setdefault(column, []).extend(block.columns[column])
    entries: dict[str, list[Entry]] = {}
    for row in results.each_row("corpora"):
        own = sessions.get((row["corpus"], row["system"]), {})
        entries.setdefault(row["corpus"], []).append(Entry(row["system"], row, own))
    return entries


def line_up(entries: Sequence[Entry], metric: str, by_session: bool, common: bool) -> Field:
    """Entries that all have the metric, as one field. Scores that are not alike are an error."""
    first, corpus = entries[0], entries[0].row["corpus"]
    for entry in entries:
        if found := differences(first.row, entry.row, metric):
            cause = f"{first.name} and {entry.name} differ in {' and '.join(found)}"
            raise InputError(f"{corpus} is not ranked: {cause}")
        if not entry.sessions or entry.sessions["session"] != first.sessions["session"]:
            raise InputError(f"{corpus} is not ranked: sessions of {entry.name} are not stored")

    ids = np.array(first.sessions["session"], object)
    kept = np.ones(len(ids), bool)
    if common:
        kept &= ~np.any([entry.sessions["missing"] for entry in entries], axis=0)
    # The newest run's groups and protocol hold, since they are no part of the signature.
    newest = entries[-1]
    groups = np.array(newest.sessions["group"], object)[kept].tolist()
    grouped = not by_session and any(groups)
    labels = [(grouped and group) or id for group, id in zip(groups, ids[kept], strict=True)]
    numbers = {label: number for number, label in enumerate(sorted(set(labels)))}
    places = np.array([numbers[label] for label in labels], int)
    mean = official(metric, newest.row.get("protocol")) != metric

    def sample(entry: Entry) -> Sample:
        counts = np.array([entry.sessions[count] for count in RATES[metric]], float)
        errors, totals = np.nan_to_num(counts[:, kept])
        if mean:
            errors, totals = errors / np.where(totals, totals, np.inf), totals > 0
        return Sample(*(np.bincount(places, count).astype(float) for count in (errors, totals)))

    samples = {entry.name: sample(entry) for entry in entries}
    if not all(sample.totals.any() for sample in samples.values()):
        raise InputError(f"{corpus} is not ranked: its systems have no scored session in common")
    unit, named = "group" if grouped else "session", {entry.name: entry for entry in entries}
    left_out = ids[~kept].tolist()
    return Field(corpus, metric, unit, list(numbers), len(labels), left_out, named, samples, mean)
