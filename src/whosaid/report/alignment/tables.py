"""The tables that say where to look: sessions, speakers, passages and frequent errors."""

from collections import Counter
from collections.abc import Iterator, Sequence, Sized

from whosaid.metrics import RATES
from whosaid.metrics.alignment.errors import Error
from whosaid.metrics.alignment.passages import Move
from whosaid.metrics.alignment.scope import Alignment
from whosaid.metrics.alignment.summary import Gap
from whosaid.report.alignment.positions import passage_start
from whosaid.report.figures import count
from whosaid.report.table import Table, percent
from whosaid.results.schema import Row

MOST_ROWS = 10
MOST_SPEAKERS = 30
_FIGURES: Sequence[str] = ("words", "errors", "cpWER", "wrong words", "wrong speaker")


def worst_sessions(sessions: Sequence[Row], metric: str, limit: int = MOST_ROWS) -> Table:
    errors = RATES[metric][0]
    rows = sorted(sessions, key=lambda row: (-(row[metric] or 0), -row[errors]))
    header, figures = _FIGURES, _figures
    if metric == "wer":
        header, figures = ("words", "errors", "WER"), _figures_without_speakers
    lines = [[row["session"], *figures(row), "missing" * row["missing"]] for row in rows[:limit]]
    return Table("Worst sessions", ["session", *header, ""], lines, _left_out(rows, lines))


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


def _figures_without_speakers(row: Row) -> list[str]:
    return [f"{row['ref_words']:,}", f"{row['wer_errors']:,}", percent(row["wer"])]


def gaps(found: Sequence[Gap], alignment: Alignment, limit: int = MOST_ROWS) -> Table:
    systems, names = alignment.systems, ["session"]
    if any(gap.speaker for gap in found):
        names = ["session", "speaker"] if len({gap.session for gap in found}) > 1 else ["speaker"]
    parts = {"gap": "errors"}
    if alignment.metric != "wer":
        parts |= {"wrong words": "wrong_words", "wrong speaker": "wrong_speaker"}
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


def commonest(errors: Sequence[Error], system: str, limit: int) -> Iterator[Table]:
    """The substitutions, deletions and insertions, less those of words that only moved."""
    sides = {"substitution": ["said", "written"], "deletion": ["said"], "insertion": ["written"]}
    for kind, header in sides.items():
        own = [one for one in errors if one.kind == kind]
        counts = Counter((one.said, one.written) for one in own if not one.moved)
        lines = [[f"{n:,}", *filter(None, words)] for words, n in counts.most_common(limit)]
        note = f"of {count(len(own), kind)}"
        if moved := len(own) - counts.total():
            note += f"; the {moved:,} that a wrong speaker caused are not listed"
        yield Table(f"Most frequent {kind}s of {system}", ["times", *header], lines, [note])


def _left_out(rows: Sized, shown: Sized) -> list[str]:
    return [f"and {len(rows) - len(shown):,} more"] if len(rows) > len(shown) else []
