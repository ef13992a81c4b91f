"""Finding the column of the sessions."""

import re

from whosaid.formats.rows import plain
from whosaid.formats.table.column import Column
from whosaid.formats.table.recordings import Rows
from whosaid.formats.table.selection import Selection, listed

_PART_OF_A_TEXT = re.compile("turn|paragraph|sentence|line")


def by_name(selection: Selection) -> None:
    named = [c for c in selection.named("session") if c.distinct]
    # A file for each utterance is not the session, beside a column that groups them.
    named = [c for c in named if not c.is_unique] or named
    if "session" in selection.open and named and named[0].meaning.rank:
        others = [c for c in named[1:] if not c.follows(named[0].filled_down)]
        if others:
            raise selection.doubt("session", [named[0], *others])
    selection.take("session", named)


def by_cells(selection: Selection) -> None:
    """Take a column whose cells show it to be the session, and stop at one that may be."""
    if "session" not in selection.open:
        return
    sessions = selection.cells("session")
    free = [c for c in selection.free() if (c.is_whole or not c.is_number) and c.cells[0]]
    free = [c for c in free if not c.follows(sessions) and not _is_more_text(c)]
    rows = Rows.of(selection.chosen, sessions, selection.cells("speaker"))
    shown = [c for c in free if rows and rows.are_split_by(c)]
    if "session" in selection.chosen:
        if shown:
            raise selection.doubt("session", [selection.chosen["session"], *shown])
        return
    speaker = selection.chosen.get("speaker")
    possible = shown or [c for c in free if _may_be_session(c, speaker, rows)]
    shown = shown or [c for c in possible if c.holds_files or (not rows and _is_plain(c, speaker))]
    best = next((c for c in shown if c.holds_ids), shown[0] if len(shown) == 1 else None)
    if best and all(c.follows(best.filled_down) for c in possible if not c.is_unique):
        selection.take("session", [best])
        selection.document.note("column_found", f"the column {listed([best])} gives the sessions")
    elif possible:
        raise selection.doubt("session", possible, optional=True)
    elif rows and rows.start_again():
        cause = "its times start again, as if it held several recordings, but no column says so"
        advice = selection.advice("session", [], optional=True)
        raise selection.document.error(f"{cause}; add a session column, and {advice}")


def _is_more_text(column: Column) -> bool:
    """Sentences, unlike a title that stands on every row of its recording."""
    return column.is_prose and (column.is_unique or "" in column.cells)


def _may_be_session(column: Column, speaker: Column | None, rows: Rows | None) -> bool:
    if rows and column.holds_ids and rows.talk_at_once():
        return True
    if column.is_unique:
        if rows or (column.is_named_as_counter and plain(column.name) != "id"):
            return False
        return column.holds_ids or (column.is_whole and not (speaker and column.counts_rows))
    if _PART_OF_A_TEXT.match(plain(column.name)):
        return False
    if not column.is_in_blocks:
        about_people = speaker and column.follows(speaker.filled_down)
        return column.holds_ids and not rows and not about_people
    # Blocks of one speaker each are turns; blocks that follow each other in time, topics.
    if speaker and speaker.follows(column.filled_down):
        return column.holds_ids and not rows
    return column.holds_ids or not rows


def _is_plain(column: Column, speaker: Column | None) -> bool:
    """Without times: ids on rows of text alone, or on blocks in which people talk."""
    if speaker is None:
        return column.is_unique and not column.counts_rows
    return column.holds_ids and column.is_in_blocks and not speaker.follows(column.filled_down)
