"""Everything that one call of `show` has to say, and its three forms."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from html import escape

from whosaid.metrics.alignment.passages import Passage
from whosaid.metrics.alignment.scope import Alignment
from whosaid.metrics.alignment.summary import Totals
from whosaid.report import own_slices
from whosaid.report.alignment import tables, terminal
from whosaid.report.breakdown import roster_lines, slice_tables
from whosaid.report.escapes import printable
from whosaid.report.figures import count
from whosaid.report.ranking import cautions
from whosaid.report.table import Table, percent
from whosaid.results.schema import Row
from whosaid.results.tables import Results


@dataclass(frozen=True, repr=False)
class View:
    """Print it, leave it as a notebook cell's last value, or save `as_html()`."""

    title: str
    verdicts: Sequence[str]
    """For each system, its score and the causes in one line."""
    systems: Sequence[str]
    tables: Sequence[Table]
    details: Sequence[Table]
    """Tables that a page folds away above the words."""
    passages: Sequence[Passage]
    """Empty in the overview of a corpus."""
    worst: Sequence[Passage]
    worst_table: Table
    """A row for each of the worst passages."""
    notes: Sequence[str]
    index: Table | None
    """In an overview, the first of the tables with a row for every session."""
    of_session: Callable[[str], "View"]
    """One of those sessions word by word. Only the page asks for them."""

    def as_text(self, *, colour: bool = False, width: int = 100) -> str:
        blocks = ["\n".join(map(printable, [self.title, *self.verdicts]))]
        if self.passages:  # The tables come last, since that is what a terminal is left showing.
            blocks += terminal.blocks(self.passages, self.systems, colour, width)
        summaries = [*self.tables, *self.details, self.worst_table]
        blocks += [table.as_text() for table in summaries if table.rows]
        return "\n\n".join([*blocks, "\n".join(map(printable, self._all_notes()))])

    def as_html(self) -> str:
        """One page that needs no other file."""
        from whosaid.report.alignment.page import render

        return render(self)

    def _all_notes(self) -> list[str]:
        advice = ["Name a session or a speaker to see the words."] if self.index else []
        return [*advice, *self.notes]

    def __repr__(self) -> str:
        return self.as_text()

    def _repr_html_(self) -> str:
        if self.passages:  # A frame keeps the page's style and the notebook's apart.
            return (
                f'<iframe title="{escape(self.title)}" sandbox="allow-scripts" '
                'style="width:100%;height:80vh;border:0" '
                f'srcdoc="{escape(self.as_html())}"></iframe>'
            )
        top, end = (
            "<br>".join(escape(printable(line)) for line in lines)
            for lines in ([self.title, *self.verdicts], self._all_notes())
        )
        body = "".join(table.as_html() for table in (*self.tables, *self.details) if table.rows)
        return f"<p>{top}</p>{body}<p>{end}</p>"


def view_of(alignment: Alignment, results: Results, of_session: Callable[[str], View]) -> View:
    """`results` are those of the corpus and the systems that were aligned."""
    scores = results.rows("corpora")
    systems, sessions, speaker = alignment.systems, alignment.sessions, alignment.speaker
    scope = f"Session {sessions[0]}" if len(sessions) == 1 else f"{len(sessions):,} sessions"

    if len(systems) == 2:
        shown = [tables.gaps(alignment.session_gaps, systems)] if alignment.is_overview else []
        shown.append(tables.gaps(alignment.speaker_gaps, systems))
    elif alignment.is_overview:
        shown = [tables.worst_sessions(results.rows("sessions"))]
    else:
        shown = [tables.speakers(alignment.speaker_rows)]
    details = [tables.substitutions(alignment.substitutions[system], system) for system in systems]
    if speaker is None:
        shown += roster_lines(results, limit=tables.MOST_ROWS // len(systems))
        shown += own_slices.slice_tables(scores, results.each_row("slices"))
        details = [*slice_tables(results), *details]

    index, notes = None, []
    if alignment.is_overview and len(systems) == 2:
        index = tables.gaps(alignment.session_gaps, systems, limit=None)
    elif alignment.is_overview:
        index = tables.worst_sessions(results.rows("sessions"), limit=None)
    if alignment.lacks_order:
        notes.append('caution: with one text for each speaker, "wrong speaker" is understated')
    return View(
        title=f"{scope} of {scores[0]['corpus']}" + (f", speaker {speaker}" if speaker else ""),
        verdicts=[_verdict(score, alignment.totals[score["system"]]) for score in scores],
        systems=systems,
        tables=shown,
        details=details,
        passages=alignment.passages,
        worst=alignment.worst,
        worst_table=tables.worst_passages(alignment),
        notes=[*notes, f"signature: {scores[0]['signature']}"],
        index=index,
        of_session=of_session,
    )


def _verdict(score: Row, totals: Totals) -> str:
    unit = "character" if "|unit:char|" in score["signature"] else "word"
    line = f"{score['system']}: cpWER {percent(totals.rate)}"
    line += f" ({count(totals.errors, 'error')} in {count(totals.ref_words, unit)})"
    if totals.wrong_speaker_percent is not None:
        share = round(totals.wrong_speaker_percent)
        line += ". Of the errors outside missing sessions" if totals.missing else ". Of the errors"
        line += f", {share}% are the wrong speaker and {100 - share}% wrong words"
    return "; ".join([line, *cautions(score)]) + "."
