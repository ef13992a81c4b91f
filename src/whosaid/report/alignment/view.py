"""Everything that one call of `show` has to say, and its forms."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from html import escape
from itertools import accumulate

from whosaid.metrics.alignment.errors import Error
from whosaid.metrics.alignment.passages import Passage
from whosaid.metrics.alignment.scope import Alignment
from whosaid.report import own_slices
from whosaid.report.alignment import tables, terminal
from whosaid.report.breakdown import roster_lines, slice_tables
from whosaid.report.cautions import Problems, cautions
from whosaid.report.escapes import printable
from whosaid.report.figures import count, title
from whosaid.report.spreadsheet import as_csv
from whosaid.report.table import Table, percent
from whosaid.results.schema import Row
from whosaid.results.tables import Results

PAGE_SESSIONS = 200
PAGE_WORDS = 200_000
"""A corpus's page holds its worst sessions up to these limits, so that a browser can open it."""

_NO_TABLE = Table("", (), ())


@dataclass(frozen=True, repr=False, kw_only=True)
class View:
    """Print it, leave it as a notebook cell's last value, or save `as_html()`."""

    title: str
    verdicts: Sequence[str]
    """For each system, its score and the causes in one line."""
    systems: Sequence[str]
    tables: Sequence[Table]
    details: Sequence[Table] = ()
    """Tables that a page folds away above the words."""
    passages: Sequence[Passage] = ()
    """Empty in the overview of a corpus."""
    worst: Sequence[Passage] = ()
    worst_table: Table = _NO_TABLE
    """A row for each of the worst passages."""
    notes: Sequence[str]
    index: Table | None = None
    """In an overview, the first of the tables with a row for each session of the page."""
    of_session: Callable[[str], "View"] | None = None
    """One of those sessions word by word. Only the page asks for them."""
    columns: Sequence[str]
    records: Callable[[], Iterable[Sequence[object]]]

    def rows(self) -> list[Row]:
        """Every error or, of three systems or more, every likely mistake in the reference."""
        return [dict(zip(self.columns, record, strict=True)) for record in self.records()]

    def as_csv(self) -> str:
        return as_csv(self.rows(), self.columns)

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


def view_of(
    alignment: Alignment, results: Results, of_session: Callable[[str], View], top: int
) -> View:
    """`results` are those of the corpus and the systems that were aligned."""
    scores = results.rows("corpora")
    systems, sessions, speaker = alignment.systems, alignment.sessions, alignment.speaker
    metric, blind = alignment.metric, alignment.metric == "wer"

    shown = [_sessions(alignment, results, tables.MOST_ROWS)] if alignment.is_overview else []
    if len(systems) == 2 and not blind:
        shown.append(tables.gaps(alignment.speaker_gaps, alignment))
    elif not (alignment.is_overview or blind):
        shown.append(tables.speakers(alignment.speaker_rows))
    found = alignment.errors
    details = [table for name in systems for table in tables.commonest(found[name], name, top)]
    if speaker is None:
        shown += roster_lines(results, limit=tables.MOST_ROWS // len(systems))
        shown += own_slices.slice_tables(scores, results.each_row("slices"))
        details = [*slice_tables(results), *details]

    index = _sessions(alignment, results, PAGE_SESSIONS) if alignment.is_overview else None
    notes = ["note: speakers are ignored, as score ranks by WER; the metric cpwer counts them"]
    notes *= blind and any(score["ref_speakers"] for score in scores)
    if alignment.lacks_order:
        notes.append('caution: with one text for each speaker, "wrong speaker" is understated')
    return View(
        title=heading(sessions, scores[0]["corpus"], speaker),
        verdicts=[_verdict(score, alignment) for score in scores],
        systems=systems,
        tables=shown,
        details=details,
        passages=alignment.passages,
        worst=alignment.worst,
        worst_table=tables.worst_passages(alignment),
        notes=[*notes, f"signature: {scores[0]['signature']}"],
        index=index and _within_page(index, results),
        of_session=of_session,
        columns=["system", "metric", *Error._fields],
        records=lambda: ((name, metric, *error) for name in systems for error in found[name]),
    )


def heading(sessions: Sequence[str], corpus: str, speaker: str | None) -> str:
    scope = f"Session {sessions[0]}" if len(sessions) == 1 else f"{len(sessions):,} sessions"
    return f"{scope} of {corpus}" + (f", speaker {speaker}" if speaker else "")


def _sessions(alignment: Alignment, results: Results, limit: int) -> Table:
    if len(alignment.systems) == 2:
        return tables.gaps(alignment.session_gaps, alignment, limit)
    return tables.worst_sessions(results.rows("sessions"), alignment.metric, limit)


def _within_page(index: Table, results: Results) -> Table:
    """The first sessions that fit, and at least one."""
    sizes = Counter[str]()
    for row in results.each_row("sessions"):
        sizes[row["session"]] = max(sizes[row["session"]], row["ref_words"], row["hyp_words"])
    words = accumulate(sizes[row[0]] for row in index.rows)
    rows = index.rows[: max(1, sum(total <= PAGE_WORDS for total in words))]
    if len(rows) == len(sizes):
        return index
    more = f"and {len(sizes) - len(rows):,} more, which this page lacks; name one to see its words"
    others = [note for note in index.notes if not note.startswith("and ")]
    return index._replace(rows=rows, notes=[more, *others])


def _verdict(score: Row, alignment: Alignment) -> str:
    totals = alignment.totals[score["system"]]
    unit = "character" if "|unit:char|" in score["signature"] else "word"
    line = f"{score['system']}: {title(alignment.metric)} {percent(totals.rate)}"
    line += f" ({count(totals.errors, 'error')} in {count(totals.ref_words, unit)})"
    if alignment.metric != "wer" and totals.wrong_speaker_percent is not None:
        share = round(totals.wrong_speaker_percent)
        line += ". Of the errors outside missing sessions" if totals.missing else ". Of the errors"
        line += f", {'at least ' * alignment.lacks_order}{share}% are the wrong speaker"
        line += " and the rest may be" if alignment.lacks_order else f" and {100 - share}%"
        line += " wrong words"
    return "; ".join([line, *cautions(score, Problems())]) + "."
