"""The view of three systems or more: where they all agree against the reference."""

from collections import Counter
from collections.abc import Sequence
from itertools import groupby

from whosaid.metrics.alignment.mistakes import MINOR, Mistake, mistakes
from whosaid.metrics.alignment.scope import Comparisons
from whosaid.model.problems import UsageError, some, unknown
from whosaid.report.alignment.positions import clock
from whosaid.report.alignment.view import View, heading
from whosaid.report.figures import count
from whosaid.report.table import Table
from whosaid.results.tables import Results
from whosaid.text import numerals

MOST_MISTAKES = 30
LONGEST = 20
"""Characters of a phrase that the table shows."""

_NUMERALS = {*numerals.SMALL, *numerals.TENS.values(), *numerals.SCALES}


def mistakes_view(
    comparisons: Comparisons, results: Results, speaker: str | None, top: int
) -> View:
    scores = results.rows("corpora")
    systems = [score["system"] for score in scores]
    batches = groupby(comparisons.items(), lambda item: item[0][0])
    found = mistakes(([one for _, one in own] for _, own in batches), _NUMERALS)
    if speaker is not None:
        known = sorted({row["ref_speaker"] for row in results.each_row("speakers")} - {None})
        if speaker not in known:
            raise UsageError(unknown("speaker", speaker, known))
        found = [one for one in found if one.speaker == speaker]
    sessions = sorted({row["session"] for row in results.each_row("sessions")})
    likely = [one for one in found if one.kind not in MINOR]
    verdict = f"All {len(systems)} systems ({some(systems)}) agree against the reference in "
    verdict += f"{count(len(found), 'place')}."
    notes = ["Systems can share a mistake too, so listen before you edit."] * bool(likely)
    if minor := Counter(one.kind for one in found if one.kind in MINOR):
        kinds = ", ".join(f"{kind} {number:,}" for kind, number in minor.most_common())
        notes.append(f"Only in CSV and JSON, as they are seldom mistakes: {kinds}.")
    return View(
        title=heading(sessions, scores[0]["corpus"], speaker),
        verdicts=[verdict],
        systems=systems,
        tables=[_table(likely, top)],
        notes=[*notes, f"signature: {scores[0]['signature']}"],
        columns=Mistake._fields,
        records=lambda: found,
    )


def _table(found: Sequence[Mistake], top: int) -> Table:
    """A row for each difference, at its first place."""
    alike: dict[tuple[str, str], list[Mistake]] = {}
    for one in found:
        alike.setdefault((one.reference, one.systems), []).append(one)
    lines = [
        [
            f"{len(own):,}",
            _short(_as_in_file(own[0])),
            _short(own[0].systems),
            _context(own[0]),
            f"{own[0].session} {_place(own[0])}",
        ]
        for own in list(alike.values())[:top]
    ]
    header = ["times", "reference", "all systems", "between", "first at"]
    notes = [f"and {len(alike) - top:,} more"] * (len(alike) > top)
    return Table("Mistakes in the reference, the likeliest first", header, lines, notes)


def _as_in_file(one: Mistake) -> str:
    """Where characters are scored, the file's word is much more than what differs."""
    return one.original if 0 < len(one.original) <= 2 * len(one.reference) + 2 else one.reference


def _short(words: str) -> str:
    return words[: LONGEST - 3] + "..." if len(words) > LONGEST else words or "(nothing)"


def _context(one: Mistake) -> str:
    return " ".join([*one.before.split()[-1:], "_", *one.after.split()[:1]])


def _place(one: Mistake) -> str:
    if one.start is not None:
        return clock(one.start)
    # A plain text may be all on its first line.
    return f"line {one.line:,}" if one.line and one.line > 1 else f"word {one.position:,}"
