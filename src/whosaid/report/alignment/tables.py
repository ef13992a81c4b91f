"""The tables that say where to look: sessions, speakers, passages and frequent substitutions."""

from collections import Counter
from collections.abc import Sequence, Sized

from whosaid.metrics.alignment.passages import Move
from whosaid.metrics.alignment.scope import Alignment
from whosaid.metrics.alignment.summary import Gap
from whosaid.report.alignment.positions import passage_start
from whosaid.report.table import Table, percent
from whosaid.results.schema import Row

MOST_ROWS = 10
MOST_SPEAKERS = 30
_FIGURES = ("words", "errors", "cpWER", "wrong words", "wrong speaker")


def worst_sessions(sessions: Sequence[Row], limit: int | None = MOST_ROWS) -> Table:
    rows = sorted(sessions, key=lambda row: (-(row["cpwer"] or 0), -row["cp_errors"]))
    lines = [
        [row["session"], *_figures(row), "missing" if row["missing"] else ""]
        for row in rows[:limit]
    ]
    return Table("Worst sessions", ["session", *_FIGURES, ""], lines, _left_out(rows, lines))


def speakers(rows: Sequence[Row]) -> Table:
    """One system's rows of `speakers`, those with the most errors first."""
    header = ["session", "speaker", "label", *_FIGURES]
    lines = [
        [row["session"], row["ref_speaker"] or "-", row["hyp_speaker"] or "-", *_figures(row)]
        for row in sorted(rows, key=lambda row: -row["cp_errors"])[:MOST_SPEAKERS]
    ]
    if len({row["session"] for row in rows}) <= 1:
        header, lines = header[1:], [line[1:] for line in lines]
    return Table("Speakers", header, lines, _left_out(rows, lines))


def _figures(row: Row) -> list[str]:
    words, errors, blamed = row["ref_words"], row["cp_errors"], row["cp_attribution_errors"]
    rates = [percent(part / words if words else None) for part in (errors, errors - blamed, blamed)]
    return [f"{words:,}", f"{errors:,}", *([rates[0], "-", "-"] if row["missing"] else rates)]


def gaps(found: Sequence[Gap], systems: Sequence[str], limit: int | None = MOST_ROWS) -> Table:
    names = ["session"]
    if any(gap.speaker for gap in found):
        names = ["session", "speaker"] if len({gap.session for gap in found}) > 1 else ["speaker"]
    parts = {"gap": "errors", "wrong words": "wrong_words", "wrong speaker": "wrong_speaker"}
    if any(gap.difference.missing for gap in found):
        parts["missing"] = "missing"

    def line(gap: Gap) -> list[str]:
        counts = gap.second.ref_words, gap.first.errors, gap.second.errors
        changes = (getattr(gap.difference, field) for field in parts.values())
        return [
            *(getattr(gap, name) for name in names),
            *(f"{count:,}" for count in counts),
            *(f"{change:+,}" if change else "0" for change in changes),
        ]

    lines = [line(gap) for gap in found[:limit]]
    total = sum(gap.difference.errors for gap in found)
    note = f"gap: the errors of {systems[1]} less those of {systems[0]}; {total:+,} in all"
    title = f"{names[-1].capitalize()}s that make the gap"
    header = [*names, "words", *systems, *parts]
    return Table(title, header, lines, [*_left_out(found, lines), note])


def worst_passages(alignment: Alignment) -> Table:
    several = len({passage.turns[0].session for passage in alignment.passages}) > 1
    lines = [
        [
            (f"{passage.turns[0].session} " if several else "") + passage_start(passage),
            str(passage.ref_words),
            *map(str, passage.errors),
            _cause(passage.main_cause),
        ]
        for passage in alignment.worst
    ]
    if len(alignment.systems) == 1:
        return Table("Worst passages", ["at", "words", "errors", "mostly"], lines)
    header = ["at", "words", *alignment.systems, "mostly"]
    return Table("Passages with the widest gap in errors", header, lines)


def _cause(cause: Move | str) -> str:
    if isinstance(cause, Move):
        return f"{cause.said_by}'s words given to {cause.given_to}"
    return f"{cause} words"


def substitutions(counts: Counter[tuple[str, str]], system: str) -> Table:
    lines = [[f"{times:,}", *pair] for pair, times in counts.most_common(MOST_ROWS)]
    return Table(f"Most frequent substitutions of {system}", ["times", "said", "written"], lines)


def _left_out(rows: Sized, shown: Sized) -> list[str]:
    return [f"and {len(rows) - len(shown):,} more"] if len(rows) > len(shown) else []
