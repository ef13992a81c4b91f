"""Choosing what to show: the overview of a corpus, one session, or one person."""

from collections import Counter
from collections.abc import Mapping, Sequence

from whosaid.metrics.comparison import Comparison
from whosaid.metrics.places import lacks_order
from whosaid.model.problems import UsageError, unknown
from whosaid.report.alignment import summary
from whosaid.report.alignment.passages import passages
from whosaid.report.alignment.turns import turns
from whosaid.report.alignment.view import View
from whosaid.report.breakdown import roster_lines, slice_tables
from whosaid.report.figures import count
from whosaid.report.ranking import cautions
from whosaid.report.table import percent
from whosaid.results.pooling import pool
from whosaid.results.schema import Row, Rows
from whosaid.results.tables import Results


def view_of(
    rows: Rows, comparisons: Mapping[tuple[str, str], Comparison], speaker: str | None
) -> View:
    """`rows` are one corpus's, and `comparisons` are by session and system."""
    results = Results(rows)
    totals = results.rows("corpora")
    systems = [row["system"] for row in totals]
    pairs = rows["speakers"] if speaker is None else _pairs_of(speaker, rows["speakers"])
    sessions = sorted({row["session"] for row in (pairs if speaker else rows["sessions"])})
    missing = {(row["session"], row["system"]) for row in rows["sessions"] if row["missing"]}
    pairs = [row | {"missing": (row["session"], row["system"]) in missing} for row in pairs]
    is_overview = speaker is None and len(sessions) > 1

    if len(systems) == 2:
        tables = [summary.gaps(pairs, systems, by_speaker=False)] * is_overview
        tables.append(summary.gaps(pairs, systems, by_speaker=True))
    elif is_overview:
        tables = [summary.worst_sessions(results.rows("sessions"))]
    else:
        tables = [summary.speakers(pairs)]
    if speaker is None:
        tables += roster_lines(results, limit=summary.MOST // len(systems))
    details = slice_tables(results) if speaker is None else []

    chosen: dict[tuple[str, str], set[str | None]] = {key: set() for key in comparisons}
    for row in pairs:
        chosen[row["session"], row["system"]].add(row["ref_speaker"])
    for system in systems:
        found: Counter[tuple[str, str]] = Counter()
        for id in sessions:
            found.update(summary.substitutions(comparisons[id, system], chosen[id, system]))
        details.append(summary.frequent(found, system))

    is_person = any(row["ref_speaker"] == speaker for row in pairs)
    shown = [
        turn
        for id in ([] if is_overview else sessions)
        for turn in turns(id, [comparisons[id, system] for system in systems])
        if speaker is None or speaker == (turn.speaker if is_person else turn.labels[0])
    ]
    scope = f"Session {sessions[0]}" if len(sessions) == 1 else f"{len(sessions):,} sessions"
    title = f"{scope} of {totals[0]['corpus']}" + (f", speaker {speaker}" if speaker else "")
    verdicts = [_verdict(total, pairs) for total in totals]
    notes = ["Name a session or a speaker to see the words."] * is_overview
    if any(map(lacks_order, comparisons.values())):
        notes.append('caution: with one text for each speaker, "wrong speaker" is understated')
    notes.append(f"signature: {totals[0]['signature']}")
    return View(title, verdicts, systems, tables, details, passages(shown), notes)


def _pairs_of(speaker: str, rows: Sequence[Row]) -> list[Row]:
    """The rows of `speakers` for a true speaker or, if there is none of that name, for a label."""
    names = sorted({row["ref_speaker"] for row in rows} - {None})
    labels = sorted({row["hyp_speaker"] for row in rows} - {None})
    if speaker in names:
        return [row for row in rows if row["ref_speaker"] == speaker]
    if speaker not in labels:
        raise UsageError(unknown("speaker", speaker, names or labels))
    if len({row["system"] for row in rows}) > 1:
        raise UsageError(f'"{speaker}" is a label; to compare two systems, name a true speaker')
    return [row for row in rows if row["hyp_speaker"] == speaker]


def _verdict(total: Row, pairs: Sequence[Row]) -> str:
    own = [row for row in pairs if row["system"] == total["system"]]
    sums = pool(own)
    errors, words = sums.get("cp_errors", 0), sums.get("ref_words", 0)
    unit = "character" if "|unit:char|" in total["signature"] else "word"
    line = f"{total['system']}: cpWER {percent(sums.get('cpwer'))}"
    line += f" ({count(errors, 'error')} in {count(words, unit)})"
    lost = sum(row["cp_errors"] for row in own if row["missing"])
    if errors > lost:
        share = round(100 * sums["cp_attribution_errors"] / (errors - lost))
        line += ". Of the errors outside missing sessions" if lost else ". Of the errors"
        line += f", {share}% are the wrong speaker and {100 - share}% wrong words"
    return "; ".join([line, *cautions(total)]) + "."
