"""Why: what each system's errors are made of, and in which kinds of speech they fall."""

from collections.abc import Sequence
from typing import NamedTuple

from whosaid.metrics import METRICS
from whosaid.report.figures import figure, title
from whosaid.report.own_slices import page_tables
from whosaid.report.table import Table, percent
from whosaid.report.terms import by_category, worst_terms
from whosaid.results.history import History
from whosaid.results.schema import Row
from whosaid.results.splits import Split, splits

_SPEAKERS = {"merged": "merged_speakers", "split": "split_speakers", "phantom": "phantom_speakers"}
_SLICINGS = {
    "turn_length": ("1-2 words", "3-10 words", "over 10 words"),
    "overlap": ("single", "overlapped"),
}
_PLAINER = {("overlap", "single"): "no overlap", ("overlap", "overlapped"): "in overlap"}


class Causes(NamedTuple):
    corpus: str
    splits: list[Split]
    tables: list[Table]
    more: list[Table]
    """Folded away."""
    outage: bool
    """Whether some system lacks sessions."""
    terms: list[Table]
    own_slices: list[Table]


def causes(history: History, run_id: str) -> list[Causes]:
    scores, slices = history.runs[run_id].values(), history.table("slices", run_id).to_pylist()
    terms = history.table("terms", run_id).to_pylist()
    by_corpus: dict[str, list[Row]] = {}
    for row in scores:
        if row["status"] == "ok":
            by_corpus.setdefault(row["corpus"], []).append(row)
    found = []
    for corpus, rows in by_corpus.items():
        rows.sort(key=lambda row: (row["headline"], row[row["headline"]] or 0))
        own = [row for row in slices if row["corpus"] == corpus and not row["source"]]
        usual = [(slicing, name) for slicing, names in _SLICINGS.items() for name in names]
        tables = [_speakers(rows), *_slices("cpWER by turn length and overlap", usual, rows, own)]
        more = [_metrics(rows), *worst_terms(rows, terms)]
        for slicing in sorted({row["slicing"] for row in own} - _SLICINGS.keys()):
            names = sorted({(slicing, row["slice"]) for row in own if row["slicing"] == slicing})
            more += _slices(f"cpWER by {slicing.replace('_', ' ')}", names, rows, own)
        outage = any(row["missing_sessions"] for row in rows)
        users = list(by_category(rows, terms, limit=None)), page_tables(rows, slices)
        found.append(Causes(corpus, list(splits(history, rows)), tables, more, outage, *users))
    return found


def _speakers(rows: Sequence[Row]) -> Table:
    columns = {"labelled": "hyp_speakers"} | {
        name: column
        for name, column in _SPEAKERS.items()
        if any(r[column] is not None for r in rows)
    }
    lines = [
        [
            row["system"],
            *("-" if row[column] is None else f"{row[column]:,}" for column in columns.values()),
            figure("speaker_count_error", row["speaker_count_error"]),
        ]
        for row in rows
    ]
    heading = f"Speakers: {rows[0]['ref_speakers']:,} in the reference, summed over sessions"
    return Table(heading, ["system", *columns, "count error"], lines)


def _slices(
    heading: str, keys: Sequence[tuple[str, str]], rows: Sequence[Row], slices: Sequence[Row]
) -> list[Table]:
    rates = {(row["system"], row["slicing"], row["slice"]): row["cpwer"] for row in slices}
    systems = [row["system"] for row in rows]
    keys = [key for key in keys if any((system, *key) in rates for system in systems)]
    lines = [[system, *(percent(rates.get((system, *key))) for key in keys)] for system in systems]
    header = ["system", *(_PLAINER.get(key, key[1]) for key in keys)]
    return [Table(heading, header, lines)] if keys else []


def _metrics(rows: Sequence[Row]) -> Table:
    names = [name for name in METRICS if any(row.get(name) is not None for row in rows)]
    lines = [[row["system"], *(percent(row[name]) for name in names)] for row in rows]
    return Table("Every metric of this run", ["system", *map(title, names)], lines)
