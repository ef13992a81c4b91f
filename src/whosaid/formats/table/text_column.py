"""Finding the column of the words."""

from itertools import groupby

from whosaid.formats.document import UnknownFormatError
from whosaid.formats.headers import RELATED
from whosaid.formats.rows import plain
from whosaid.formats.table.column import Column
from whosaid.formats.table.selection import Selection, listed

ANOTHER_TRANSCRIPT = 0.25
"""A column of sentences that is more like the text than this is not notes."""


def choose(selection: Selection) -> None:
    if "text" not in selection.open:
        return
    prose = [c for c in selection.free() if c.meaning.field != "text" and c.is_prose]
    rivals = _candidates(selection, prose)
    if not rivals:
        return
    _refuse_a_column_for_each_speaker(selection, rivals)
    if words := next((c for c in selection.free() if _spells_out(c, rivals[0])), None):
        rivals = [words]
    if others := [c for c in rivals[1:] if c.likeness(rivals[0]) < 1]:
        raise selection.doubt("text", [rivals[0], *others])
    selection.take("text", rivals)
    notes = [c for c in prose if c not in rivals and c.meaning.field is None]
    if notes := [c for c in notes if c.likeness(rivals[0]) <= ANOTHER_TRANSCRIPT]:
        cause = f"the words were read from {listed(rivals[:1])}, and not {listed(notes)}"
        selection.document.warn("column_ignored", cause)


def refuse_unless_diarization(selection: Selection) -> None:
    """Speakers and times are a diarization only if no other column could be words."""
    chosen = selection.chosen
    if "text" in chosen:
        return
    timed = "start" in chosen and ("end" in chosen or "duration" in chosen)
    wordy = [c for c in selection.free(nested=True) if _may_be_words(c)]
    has_speakers = "speaker" in chosen and plain(chosen["speaker"].name) != "name"
    if not timed or not has_speakers or (wordy and "text" in selection.open):
        cause = f"has no column that is plainly the words, among {listed(selection.columns)}"
        flat = [column for column in wordy or selection.columns if not column.is_nested]
        advice = "give each row its words as one string"
        if flat or timed:
            advice = selection.advice("text", flat or selection.columns, optional=timed)
        raise UnknownFormatError(f"{cause}; {advice}", selection.document.name)


def _candidates(selection: Selection, prose: list[Column]) -> list[Column]:
    named = list(filter(_may_be_text, selection.named("text")))
    # Beside a text, `words` may be a count.
    named = [c for c in named if not c.is_number] or ([] if prose else named)
    own = selection.for_side(named)
    own = [c for c in own if c.distinct or c.meaning.side] or own
    side = "reference" if selection.document.is_reference else "hypothesis"
    if own and own[0].meaning.side == side:
        return own
    if own and own[0].meaning.side is None:
        return own + [c for c in prose if c.likeness(own[0]) > ANOTHER_TRANSCRIPT]
    # No name says that it is this side's text, so the cells must.
    selection.document.loose = not own
    filled = [c for c in prose if 2 * c.cells.count("") <= len(c.cells)]
    return (prose if filled else []) or own


def _refuse_a_column_for_each_speaker(selection: Selection, columns: list[Column]) -> None:
    rows = zip(*(column.cells for column in columns), strict=True)
    if columns[1:] and all(sum(map(bool, cells)) < 2 for cells in rows):
        cause = (
            f"has its words in {listed(columns)}, as if in a column for each speaker; "
            "give it one column for the speaker and one for the text"
        )
        raise selection.document.error(cause)


def _may_be_text(column: Column) -> bool:
    """A plain name such as `text` is believed, unless its cells are objects or a placeholder."""
    if column.meaning.rank == RELATED:
        return not column.is_nested and column.is_prose
    if column.values[2:] and len(column.distinct) == 1 and not plain(column.distinct[0]):
        return False
    if column.meaning.side:  # CHiME's `ref` is a microphone.
        return not (column.is_nested or column.holds_ids)
    return not column.is_nested or not any(isinstance(v, list) for v in column.values)


def _may_be_words(column: Column) -> bool:
    if column.is_nested:
        return any(c.isalpha() for cell in column.distinct[:5] for c in cell)
    codes = all(len(cell) < 3 and cell.isupper() for cell in column.distinct)
    constant = len(column.distinct) < min(2, len(column.values))
    return not (column.is_number or column.holds_ids or codes or constant or column.meaning.field)


def _spells_out(words: Column, sentences: Column) -> bool:
    """Whether rows have a word each, and beside it the whole sentence that it is in."""
    if words is sentences or sentences.is_unique or words.is_number:
        return False
    at, repeated, found = 0, 0, 0
    for sentence, run in groupby(sentences.cells[:1000]):
        size = len(list(run))
        if size > 1 and plain(sentence):
            repeated += 1
            found += plain(sentence) in plain("".join(words.cells[at : at + size]))
        at += size
    return 2 * found > repeated and all(" " not in cell for cell in words.distinct[:20])
