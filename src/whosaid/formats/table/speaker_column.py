"""Finding the column of the speakers."""

from whosaid.formats.headers import RELATED
from whosaid.formats.table.column import Column
from whosaid.formats.table.selection import Selection

MANY_SPEAKERS = 40
"""A column of an unknown name with more values than this in a session is no speaker."""


def by_name(selection: Selection) -> None:
    named = [c for c in selection.named("speaker") if _may_be_speaker(c)]
    named += [c for c in selection.free() if c.meaning.field is None and c.holds_labels]
    named = selection.for_side(named)
    if not named or (named[0].meaning.rank == RELATED and not named[0].holds_labels):
        return
    people = list(zip(selection.cells("session"), named[0].filled_down, strict=True))
    others = [c for c in named[1:] if not c.follows(people)]
    if others and "speaker" in selection.open:
        raise selection.doubt("speaker", [named[0], *others])
    selection.take("speaker", named)


def refuse_if_unnamed(selection: Selection) -> None:
    """Stop if no column was found, though one changes within a session as speakers do."""
    if "speaker" in selection.open and "speaker" not in selection.chosen:
        sessions = selection.cells("session")
        most = MANY_SPEAKERS * len(set(sessions))
        possible = [c for c in selection.free() if len(c.distinct) <= most and _may_be_label(c)]
        if possible := [c for c in possible if not c.follows(sessions)]:
            raise selection.doubt("speaker", possible, optional=True)


def _may_be_speaker(column: Column) -> bool:
    if column.is_nested or not column.distinct:
        return False
    if column.meaning.rank == RELATED:
        return _may_be_label(column) and not column.holds_flags
    # A `name` that is another id in each row is the row's.
    is_rows = column.is_unique and column.holds_ids and not column.holds_labels
    return not (column.meaning.rank > 1 and ((is_rows and column.values[2:]) or column.is_prose))


def _may_be_label(column: Column) -> bool:
    if column.holds_flags:  # Such as `is_agent`.
        return True
    if column.is_number:  # Systems number their speakers from 0 or 1.
        numbers = [int(cell[:9]) for cell in column.distinct] if column.is_whole else [99]
        counts = column.counts_rows and (column.is_named_as_counter or len(numbers) > 3)
        return max(numbers) <= min(len(numbers), MANY_SPEAKERS) and not counts
    if column.is_unique and len(column.values) > 8:
        return False
    return bool(column.distinct) and not column.is_prose and not column.holds_files
