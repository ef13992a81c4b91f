"""A sweep as a table, a chart of bars, and a list of the places where the order changes."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import groupby, permutations

from whosaid.metrics import METRICS
from whosaid.report.ranking import figure_columns
from whosaid.report.table import Table, percent
from whosaid.results.pooling import unproved
from whosaid.results.schema import Row
from whosaid.settings import MOVES

BAR_WIDTH = 40
_FILLS = {"der_missed": "█", "der_false_alarm": "▒", "der_confusion": "░"}

Variants = dict[str, list[Row]]
"""The systems' rows under each setting and value, such as "max_gap 2"."""


def tables(rows: Sequence[Row]) -> list[Table]:
    if not rows:
        return []
    variants = {label: list(group) for label, group in groupby(rows, _label)}
    metrics = [name for name in METRICS if any(row.get(name) is not None for row in rows)]
    if "wer" in metrics and "cpwer" in metrics:
        metrics.remove("wer")
    charts = [_chart(variants, name) for name in metrics if name in ("der", rows[0]["headline"])]
    return [_figures(variants, metrics, rows), *charts, _order(variants, metrics, rows[0])]


def _label(row: Row) -> str:
    value = row["value"]
    shown = f"{value:g}" if isinstance(value, float) else str(value).lower()
    return f"{row['setting']} {shown}" if row["setting"] else "as given"


def _rate(metric: str, row: Row) -> str:
    return "at most " * (metric in unproved(row)) + percent(row[metric])


def _figures(variants: Variants, metrics: Sequence[str], rows: Sequence[Row]) -> Table:
    columns: dict[str, Callable[[Row], str]] = {}
    for name in metrics:
        columns[METRICS[name].title] = partial(_rate, name)
        if name == "der":
            columns |= figure_columns(name, rows)
            columns["segments"] = lambda row: f"{row['der_segments'] or 0:,}"
    lines = [
        ["" if at else label, row["system"], *(cell(row) for cell in columns.values())]
        for label, group in variants.items()
        for at, row in enumerate(group)
    ]
    title = f"{rows[0]['corpus']}: one setting at a time"
    notes = ["at most: not proved, so the exact rate may be lower, and the order another"]
    return Table(title, ["setting", "system", *columns], lines, notes * any(map(unproved, rows)))


def _chart(variants: Variants, metric: str) -> Table:
    """One metric's bars, system by system, for the settings that it can depend on."""
    entries = [
        (row, label)
        for label, group in variants.items()
        for row in group
        if row[metric] is not None and (row["setting"] is None or metric in MOVES[row["setting"]])
    ]
    systems = list(dict.fromkeys(row["system"] for row, _ in entries))
    scale = BAR_WIDTH / (max((row[metric] for row, _ in entries), default=0) or 1)
    lines = [
        ["" if at else system, label, _rate(metric, row), _bar(row, metric, scale)]
        for system in systems
        for at, (row, label) in enumerate(
            entry for entry in entries if entry[0]["system"] == system
        )
    ]
    title = METRICS[metric].title
    legend = "█ missed  ▒ false alarm  ░ confusion" if metric == "der" else ""
    return Table(f"{title} by setting", ["system", "setting", title, legend], lines)


def _bar(row: Row, metric: str, scale: float) -> str:
    if metric != "der":
        return "█" * round(float(row[metric]) * scale)
    bar, seconds = "", 0.0
    for part, fill in _FILLS.items():
        seconds += row[part]
        bar = bar.ljust(round(seconds / row["der_total"] * scale), fill)
    return bar


def _order(variants: Variants, metrics: Sequence[str], first: Row) -> Table:
    given = variants["as given"]
    lead, title = first["headline"], METRICS[first["headline"]].title
    lines = [
        [f"{METRICS[metric].title} in place of {title}", swap]
        for metric in metrics
        for swap in _swaps(given, lead, given, metric)
    ]
    lines += [
        [f"{METRICS[metric].title} at {label}", swap]
        for metric in metrics
        for label, group in variants.items()
        for swap in _swaps(given, metric, group, metric)
    ]
    notes = [f"as given: {first['signature']}"]
    if lines:
        return Table("Where the order of systems changes", ["under", "change"], lines, notes)
    same = "The order of systems is the same under every setting"
    return Table(same if given[1:] else "One system, so no order to change", [], [], notes)


def _swaps(before: Sequence[Row], old: str, after: Sequence[Row], new: str) -> Iterator[str]:
    was = {row["system"]: row[old] for row in before if row[old] is not None}
    now = {row["system"]: row for row in after if row[new] is not None}
    for a, b in permutations([system for system in was if system in now], 2):
        if was[a] > was[b] and now[a][new] < now[b][new]:
            yield f"{a} ({_rate(new, now[a])}) passes {b} ({_rate(new, now[b])})"
