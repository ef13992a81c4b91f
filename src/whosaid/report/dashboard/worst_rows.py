"""Where: the worst sessions and speakers of a run, as data for the page's sortable table."""

from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from whosaid.metrics import RATES
from whosaid.report.dashboard import commands
from whosaid.report.escapes import printable
from whosaid.report.figures import count, figure, title
from whosaid.results.history import History, Key
from whosaid.results.schema import Row

MOST_ROWS = 3_000
"""In each view. Every corpus and system gets an equal part, for its worst rows."""

_NOTABLE = "^(merged|split|missed|phantom)$"


def worst_rows(history: History, run: Row) -> dict[str, Any]:
    run_id = run["run_id"]
    scores = {key: row for key, row in history.runs[run_id].items() if row["status"] == "ok"}
    relations: dict[tuple[Any, ...], dict[str, None]] = {}
    columns = ["corpus", "system", "session", "ref_speaker", "hyp_speaker", "relation"]
    roster = history.table("roster", run_id).select(columns)
    for row in roster.filter(pc.match_substring_regex(roster["relation"], _NOTABLE)).to_pylist():
        relations.setdefault(_speaker_key(row), {})[row["relation"]] = None

    def session(row: Row, metric: str) -> Row:
        given = f"{count(row['hyp_speakers'], 'speaker')} for {row['ref_speakers']}"
        note = "missing" if row["missing"] else given * (row["hyp_speakers"] != row["ref_speakers"])
        return _entry(row, metric) | {"note": note}

    def speaker(row: Row, metric: str) -> Row:
        name = row["hyp_speaker"] if row["ref_speaker"] is None else row["ref_speaker"]
        found = _entry(row, metric)
        found["options"] += "" if name is None else f" {commands.option('speaker', name)}"
        names = {side: printable(row[f"{side}_speaker"] or "-") for side in ("ref", "hyp")}
        return found | names | {"note": ", ".join(relations.get(_speaker_key(row), ()))}

    return {
        "scores": [
            {
                "corpus": printable(corpus),
                "system": printable(system),
                "show": commands.show(row, run),
            }
            for (corpus, system), row in scores.items()
        ],
        "sessions": _worst_of(history.table("sessions", run_id), scores, session, "rate"),
        # By rate, the worst speakers would be those who say one word.
        "speakers": _worst_of(history.table("speakers", run_id), scores, speaker, "errors"),
    }


def _worst_of(
    table: pa.Table, scores: dict[Key, Row], describe: Callable[[Row, str], Row], order: str
) -> Row:
    """Each score's worst rows of a table, by "rate" or by "errors"."""
    numbers = {key: number for number, key in enumerate(scores)}
    rows, total = [], 0
    for key, own in _by_score(table):
        mapped = "mapped_by" in own.column_names
        metric = own["mapped_by"][0].as_py() if mapped else scores[key]["headline"]
        if metric in own.column_names:  # DER is not split by speaker.
            column = metric if order == "rate" else RATES[metric][0]
            worst = own.sort_by([(column, "descending")]).slice(0, 1 + MOST_ROWS // len(scores))
            rows += [describe(row, metric) | {"score": numbers[key]} for row in worst.to_pylist()]
            total += len(own)
    return {"rows": rows, "total": total, "order": order}


def _by_score(table: pa.Table) -> Iterator[tuple[Key, pa.Table]]:
    table, start = table.sort_by([("corpus", "ascending"), ("system", "ascending")]), 0
    keys = zip(table["corpus"].to_pylist(), table["system"].to_pylist(), strict=True)
    for key, length in Counter(keys).items():
        yield key, table.slice(start, length)
        start += length


def _entry(row: Row, metric: str) -> Row:
    errors, total = (row[column] for column in RATES[metric])
    return {
        "session": printable(row["session"]),
        "metric": title(metric),
        "rate": row[metric],
        "percent": figure(metric, row[metric]),
        "errors": errors,
        "total": total,
        "unit": " s" if metric == "der" else "",
        "options": commands.option("session", row["session"]),
    }


def _speaker_key(row: Row) -> tuple[Any, ...]:
    label = row["hyp_speaker"] if row["ref_speaker"] is None else None
    return row["corpus"], row["system"], row["session"], row["ref_speaker"], label
