"""Which column holds which field: by the user's word, by its name, or by its cells.

Where that leaves a doubt about the session, the speaker or the words, reading stops.
"""

from collections.abc import Sequence
from contextlib import suppress

from whosaid.formats.document import Document
from whosaid.formats.headers import TIMES
from whosaid.formats.rows import LABELS, plain, seconds
from whosaid.formats.table import retellings, session_column, speaker_column, text_column
from whosaid.formats.table.column import Column
from whosaid.formats.table.selection import Chosen, Selection


def choose(document: Document, columns: Sequence[Column]) -> Chosen:
    selection = Selection(document, columns)
    _times(selection)
    for field in LABELS.values():
        selection.take(field, selection.named(field))
    text_column.choose(selection)
    session_column.by_name(selection)
    speaker_column.by_name(selection)
    text_column.refuse_unless_diarization(selection)
    session_column.by_cells(selection)
    retellings.refuse_retold_clips(selection)
    speaker_column.refuse_if_unnamed(selection)
    return selection.chosen


def _times(selection: Selection) -> None:
    for field in TIMES:
        named = selection.for_side(selection.named(field))
        # A vague name such as `time` or `to` may hold anything.
        selection.take(field, [c for c in named if not c.meaning.rank or _holds_times(c)])
    if "start" in selection.chosen and not {"end", "duration"} & selection.chosen.keys():
        selection.take("end", [c for c in selection.free() if plain(c.name) == "offset"])


def _holds_times(column: Column) -> bool:
    with suppress(ValueError):
        return set(map(seconds, column.values[:50])) != {None}
    return False
