"""What to distrust: failed and incomplete scores, small corpora, and the run's problems."""

from typing import NamedTuple

from whosaid.model.problems import Problem
from whosaid.report.cautions import FEW_WORDS, Problems, cautions
from whosaid.report.table import Table
from whosaid.results.history import History
from whosaid.results.schema import Row
from whosaid.results.verdict import Verdict

_SEVERITIES = ("error", "warning", "note")


class Doubts(NamedTuple):
    incomplete: list[str]
    """Scores that failed, carry a caution or have gone."""
    small: list[str]
    """Corpora of very few words."""
    problems: Table
    references: Table


def doubts(history: History, verdict: Verdict, problems: list[Row], counts: Problems) -> Doubts:
    scores = history.runs[verdict.run_id]
    incomplete = [
        f"{system} on {corpus}: {caution}"
        for (corpus, system), row in scores.items()
        for caution in cautions(row, counts)
    ]
    incomplete += [
        f"{one.system} on {one.corpus}: in an earlier run, not in this one"
        for one in verdict.findings
        if one.kind == "vanished"
    ]

    scored = [row for row in scores.values() if row["status"] == "ok"]
    # A system without words has no count of them, so prefer the row of any other.
    corpora = {r["corpus"]: r for r in sorted(scored, key=lambda r: r["ref_words"] is not None)}
    sizes = {name: row["ref_words"] for name, row in corpora.items()}
    small = [name for name, words in sizes.items() if words is not None and words < FEW_WORDS]
    references = [
        [
            name,
            f"{row['sessions']:,}",
            "-" if sizes[name] is None else f"{sizes[name]:,}",
            row["reference_digest"],
        ]
        for name, row in corpora.items()
    ]
    return Doubts(
        incomplete,
        small,
        _problems(problems),
        Table("References", ["corpus", "sessions", "words", "digest"], references),
    )


def _problems(rows: list[Row]) -> Table:
    kinds: dict[tuple[str, ...], list[Row]] = {}
    for row in sorted(rows, key=lambda row: _SEVERITIES.index(row["severity"])):
        key = row["severity"], row["corpus"] or "-", row["system"] or "(reference)", row["kind"]
        kinds.setdefault(key, []).append(row)
    lines = [
        [*key[:3], f"{len(found):,}", str(Problem(*(found[0][name] for name in Problem._fields)))]
        for key, found in kinds.items()
    ]
    return Table("Problems", ["severity", "corpus", "system", "times", "first of its kind"], lines)
