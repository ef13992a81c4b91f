"""The roster and the slices as tables for people."""

import sys
from collections.abc import Iterator, Sequence
from heapq import nlargest
from itertools import groupby
from operator import attrgetter, itemgetter
from typing import NamedTuple

from whosaid.model.problems import some
from whosaid.report.table import Table, percent
from whosaid.results.schema import Row
from whosaid.results.tables import Results


def roster_lines(results: Results, limit: int = 3) -> list[Table]:
    """For each corpus with any, each system's largest merges, splits, phantoms and missed speakers.

    >>> import whosaid
    >>> said = {"Ann": "so shall we start", "Gus": "yes please"}
    >>> written = {"1": "so shall we start yes please"}
    >>> results = whosaid.evaluate(said, {"a": written}, metrics="breakdown")
    >>> roster_lines(results)[0].rows[0][-1]
    'Gus is merged into Ann (label 1)'
    """
    tables = []
    for corpus, systems in groupby(_largest(results, limit), attrgetter("corpus")):
        lines, notes = [], []
        for _, system, cases, largest in systems:
            lines += [[system, id, f"{words:,}", finding] for words, id, finding in largest]
            if cases > limit:
                notes.append(f"{cases - limit:,} more for {system}")
        header = ["system", "session", "words", "what happened"]
        rest = [f"and {', '.join(notes)}"] if notes else []
        tables.append(Table(f"{corpus}: speakers lost and invented", header, lines, rest))
    return tables


def roster_summary(results: Results) -> list[Table]:
    """The same in one line a system, over all corpora: how many cases, and the largest."""
    systems: dict[str, list[_Cases]] = {}
    for one in _largest(results, 1):
        systems.setdefault(one.system, []).append(one)
    several = len({row["corpus"] for row in results.each_row("corpora")}) > 1
    lines = []
    for system, own in systems.items():
        worst = max(own, key=lambda one: one.largest[0][0])
        _, session, finding = worst.largest[0]
        place = f"{worst.corpus}/{session}" if several else session
        lines.append([system, f"{sum(one.cases for one in own):,}", f"{place}: {finding}"])
    title = "Speakers lost and invented (whosaid show has more)"
    return [Table(title, ["system", "cases", "the largest"], lines)] if lines else []


class _Cases(NamedTuple):
    corpus: str
    system: str
    cases: int
    largest: list[tuple[int, str, str]]
    """Each one's words, session and finding."""


def _largest(results: Results, limit: int) -> Iterator[_Cases]:
    # The ranking already says that a session is missing, and with it all of its speakers.
    missing: dict[tuple[str, str], set[str]] = {}
    for row in results.each_row("problems"):
        if row["kind"] == "missing_session":
            missing.setdefault((row["corpus"], row["system"]), set()).add(
                sys.intern(row["session"])
            )
    for (corpus, system), own in groupby(
        results.each_row("roster"), itemgetter("corpus", "system")
    ):
        found = [
            (words, session, finding)
            for session, flows in groupby(own, itemgetter("session"))
            if session not in missing.get((corpus, system), ())
            for words, finding in _findings(list(flows))
        ]
        if found:
            yield _Cases(corpus, system, len(found), nlargest(limit, found, itemgetter(0)))


def _findings(rows: Sequence[Row]) -> Iterator[tuple[int, str]]:
    """One session's findings, each with the words that it concerns."""
    owned = [row for row in rows if row["relation"] in ("matched", "split")]
    owner = {row["hyp_speaker"]: row["ref_speaker"] for row in owned}
    for speaker, label, relation, words in map(
        itemgetter("ref_speaker", "hyp_speaker", "relation", "words"), rows
    ):
        if relation == "merged":
            yield (
                words,
                f"{_person(speaker)} is merged into {_person(owner[label])} (label {label})",
            )
        elif relation == "phantom":
            yield words, f"label {label} is a phantom"
        elif relation == "missed":
            yield words, f"{_person(speaker)} is missed"
    for speaker, group in groupby(owned, itemgetter("ref_speaker")):
        first, *others = group
        if others:
            labels = some(row["hyp_speaker"] for row in (first, *others))
            moved = sum(row["words"] for row in others)
            yield moved, f"{_person(speaker)} is split over labels {labels}"


def _person(name: str) -> str:
    return f"speaker {name}" if name.isdigit() else name


def slice_tables(results: Results) -> list[Table]:
    """For each corpus, every system's cpWER in each slice, and the part that is attribution."""
    tables = []
    built_in = (row for row in results.each_row("slices") if not row["source"])
    for corpus, group in groupby(built_in, itemgetter("corpus")):
        rows = list(group)
        systems = list(dict.fromkeys(row["system"] for row in rows))
        cells = {(row["slicing"], row["slice"], row["system"]): row for row in rows}
        words = {(row["slicing"], row["slice"]): row["ref_words"] for row in rows}
        lines = []
        for (slicing, name), total in words.items():
            if total:
                own = [cells[slicing, name, system] for system in systems]
                parts = [row[n] for row in own for n in ("cp_errors", "cp_attribution_errors")]
                rates = [percent(part / total) for part in parts]
                lines.append([slicing.replace("_", " "), name, f"{total:,}", *rates])
        figures = [title for system in systems for title in (system, "wrong speaker")]
        tables.append(Table(f"{corpus}: cpWER by slice", ["by", "slice", "words", *figures], lines))
    return tables
