"""Which column holds which field: by the user's word, by its name, or by its cells.

Where that leaves a doubt about the session, the speaker or the words, reading stops.
"""

import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import groupby

from whosaid.formats import choices
from whosaid.formats.document import Document, UnknownFormatError
from whosaid.formats.headers import RELATED, TIMES
from whosaid.formats.rows import LABELS, plain, seconds
from whosaid.formats.table import recordings
from whosaid.formats.table.column import Column
from whosaid.model.problems import InputError, some, unknown

Chosen = dict[str, Column]

_PART_OF_A_TEXT = re.compile("turn|paragraph|sentence|line")
_ROW_NUMBERS = ("", "unnamed0", "index", "idx", "n", "no", "nr", "row", "line", "turn")


def choose(document: Document, columns: Sequence[Column]) -> Chosen:
    return _Choice(document, columns).make()


class _Choice:
    def __init__(self, document: Document, columns: Sequence[Column]) -> None:
        self.document, self.columns = document, columns
        self.chosen: Chosen = {}
        self.open = {*choices.FIELDS, *LABELS.values()} - document.columns.keys()
        """The fields on which the user has not spoken."""

    def make(self) -> Chosen:
        for field, name in self.document.columns.items():
            if name and field in choices.FIELDS:
                self.chosen[field] = self._called(name)
        self._times()
        for field in LABELS.values():
            self._take(field, self._named(field)[:1])
        self._text()
        self._named_session()
        self._named_speaker()
        self._check_wordless()
        self._unnamed_session()
        self._unnamed_speaker()
        return self.chosen

    def _times(self) -> None:
        for field in TIMES:
            named = self._for_side(self._named(field))
            # A vague name such as `time` or `to` may hold anything.
            self._take(field, [c for c in named if not c.meaning.rank or _holds_times(c)][:1])
        if "start" in self.chosen and not {"end", "duration"} & self.chosen.keys():
            self._take("end", [c for c in self._free() if plain(c.name) == "offset"])

    def _text(self) -> None:
        if "text" not in self.open:
            return
        named = self._named("text")
        if named[1:]:  # Beside a text, `words` may be a count, and `ref` a microphone.
            named = [c for c in named if not (c.is_number or c.holds_ids or c.is_nested)] or named
        named = [c for c in named if _may_be_text(c)]
        prose = [c for c in self._free() if c.meaning.field is None and c.is_prose]
        sure = self._for_side([c for c in named if c.meaning.rank != RELATED])
        rivals = sure + [c for c in named if c.meaning.rank == RELATED]
        if not rivals:
            rivals = [c for c in prose if 2 * c.cells.count("") <= len(c.cells)]
            self.document.loose = True
        elif not rivals[0].meaning.side:
            # Another prose column is a second transcript if it is like the first, or else notes.
            rivals += [c for c in prose if c.likeness(rivals[0]) > 0.25]
        if not rivals:
            return
        if words := next((c for c in self._free() if _spells_out(c, rivals[0])), None):
            rivals = [words]
        rivals = [c for c in rivals if c.distinct or c.meaning.side] or rivals
        if others := [c for c in rivals[1:] if c.likeness(rivals[0]) < 1]:
            raise self._doubt("text", [rivals[0], *others])
        self._take("text", rivals)
        if notes := [c for c in prose if c not in rivals and c.likeness(rivals[0]) <= 0.25]:
            cause = f"the words were read from {_listed(rivals[:1])}, and not {_listed(notes)}"
            self.document.warn("column_ignored", cause)

    def _named_session(self) -> None:
        named = [c for c in self._named("session") if c.distinct]
        # A file for each utterance is not the session, beside a column that groups them.
        named = [c for c in named if not c.is_unique] or named
        if "session" in self.open and named and named[0].meaning.rank:
            first = named[0]
            if others := [c for c in named[1:] if not c.follows(first.filled_down)]:
                raise self._doubt("session", [first, *others])
        self._take("session", named)

    def _named_speaker(self) -> None:
        named = [c for c in self._named("speaker") if c.distinct and not c.is_nested]
        named += [c for c in self._free() if c.meaning.field is None and c.holds_labels]
        named = self._for_side([c for c in named if c.meaning.rank != RELATED or _may_be_label(c)])
        if not named or (named[0].meaning.rank == RELATED and not named[0].holds_labels):
            return
        people = list(zip(self._keys("session"), named[0].filled_down, strict=True))
        others = [c for c in named[1:] if not c.follows(people)]
        if others and "speaker" in self.open:
            raise self._doubt("speaker", [named[0], *others])
        self._take("speaker", named)

    def _check_wordless(self) -> None:
        """Speakers and times are a diarization only if no other column could be words."""
        if "text" in self.chosen:
            return
        timed = "start" in self.chosen and {"end", "duration"} & self.chosen.keys()
        wordy = [c for c in self._free(nested=True) if _may_be_words(c)]
        named = "speaker" in self.chosen and plain(self.chosen["speaker"].name) != "name"
        if not timed or not named or (wordy and "text" in self.open):
            cause = f"has no column that is plainly the words, among {_listed(self.columns)}"
            advice = self._advice("text", wordy or self.columns, optional=bool(timed))
            raise UnknownFormatError(f"{cause}; {advice}", self.document.name)

    def _unnamed_session(self) -> None:
        if "session" not in self.open:
            return
        keys = self._keys("session")
        people = list(zip(keys, self._keys("speaker"), strict=True))
        free = [c for c in self._free() if (c.is_whole or not c.is_number) and not c.follows(keys)]
        free = [c for c in free if c.cells[0] and not (c.is_prose and c.is_unique)]
        rows = recordings.Rows.of(self.chosen, keys, self._keys("speaker"))
        shown = [c for c in free if rows and rows.are_split_by(c)]
        if "session" in self.chosen:
            if shown:
                raise self._doubt("session", [self.chosen["session"], *shown])
            return
        possible = shown or [c for c in free if self._may_be_session(c, people, rows)]
        if not shown:
            shown = [c for c in possible if c.holds_files or (not rows and self._is_plain(c))]
        best = next((c for c in shown if c.holds_ids), shown[0] if len(shown) == 1 else None)
        if best and all(c.follows(best.filled_down) for c in possible if not c.is_unique):
            self._take("session", [best])
            self.document.note("column_found", f"the column {_listed([best])} gives the sessions")
        elif possible:
            raise self._doubt("session", possible, optional=True)
        elif rows and rows.start_again():
            cause = "its times start again, as if it held several recordings, but no column says so"
            advice = self._advice("session", [], optional=True)
            raise self.document.error(f"{cause}; add a session column, and {advice}")

    def _may_be_session(
        self, column: Column, people: Sequence[object], rows: recordings.Rows | None
    ) -> bool:
        has_speakers = "speaker" in self.chosen
        if rows and column.holds_ids and rows.talk_at_once():
            return True
        if column.is_unique:
            if rows or plain(column.name) in _ROW_NUMBERS:
                return False
            return column.holds_ids or (
                column.is_whole and not (has_speakers and column.counts_rows)
            )
        if _PART_OF_A_TEXT.match(plain(column.name)):
            return False
        if not column.is_in_blocks:
            return column.holds_ids and not rows and not (has_speakers and column.follows(people))
        # Blocks of one speaker each are turns; blocks that follow each other in time, topics.
        if has_speakers and self.chosen["speaker"].follows(column.filled_down):
            return column.holds_ids and not rows
        return column.holds_ids or not rows

    def _is_plain(self, column: Column) -> bool:
        """Without times: ids on rows of text alone, or on blocks in which people talk."""
        if "speaker" not in self.chosen:
            return column.is_unique and not column.counts_rows
        talk = not self.chosen["speaker"].follows(column.filled_down)
        return column.holds_ids and column.is_in_blocks and talk

    def _unnamed_speaker(self) -> None:
        if "speaker" in self.open and "speaker" not in self.chosen:
            keys = self._keys("session")
            if possible := [c for c in self._free() if _may_be_label(c) and not c.follows(keys)]:
                raise self._doubt("speaker", possible, optional=True)

    def _for_side(self, named: list[Column]) -> list[Column]:
        """Of `text` and `pred_text`, a reference reads the first and a hypothesis the second."""
        side = "reference" if self.document.is_reference else "hypothesis"
        own = [c for c in named if c.meaning.side == side]
        return own or [c for c in named if c.meaning.side is None] or named

    def _free(self, nested: bool = False) -> list[Column]:
        taken = self.chosen.values()
        return [c for c in self.columns if c not in taken and (nested or not c.is_nested)]

    def _named(self, field: str) -> list[Column]:
        named = [c for c in self.columns if c.meaning.field == field]
        named = [c for c in named if c not in self.chosen.values()]
        return sorted(named, key=lambda column: column.meaning.rank)

    def _take(self, field: str, best_first: Sequence[Column]) -> None:
        if best_first and field in self.open:
            self.chosen[field] = best_first[0]

    def _keys(self, field: str) -> list[str]:
        column = self.chosen.get(field)
        return column.filled_down if column else [""] * len(self.columns[0].values)

    def _called(self, name: str) -> Column:
        for fold in (str, plain):
            if len(found := [c for c in self.columns if fold(c.name) == fold(name)]) == 1:
                return found[0]
        if name.isdecimal() and 0 < int(name[:9]) <= len(self.columns):
            return self.columns[int(name[:9]) - 1]
        known = [column.name[:30] for column in self.columns]
        raise self.document.error(f"in {self.document.option}: {unknown('column', name, known)}")

    def _doubt(self, field: str, columns: Sequence[Column], optional: bool = False) -> InputError:
        what = {"text": "words"}.get(field, field)
        which = f"the column {_listed(columns)}" if len(columns) == 1 else _listed(columns)
        cause = f"{'any of ' if columns[1:] else ''}{which} may hold the {what}"
        return self.document.error(f"{cause}; {self._advice(field, columns, optional)}")

    def _advice(self, field: str, columns: Sequence[Column], optional: bool) -> str:
        name = columns[0].name[:30] if len(columns) == 1 else "NAME"
        if len({plain(column.name) for column in columns}) < len(columns):
            name = "NUMBER"
        none = f', or to "{field}=" if there is none' if optional else ""
        return f'set {self.document.option} to "{field}={name}"{none}'


def _listed(columns: Sequence[Column]) -> str:
    return some((f'"{column.name:.30}"' for column in columns), 8)


def _holds_times(column: Column) -> bool:
    with suppress(ValueError):
        return any([seconds(value) is not None for value in column.values[:50]])  # noqa: C419
    return False


def _may_be_text(column: Column) -> bool:
    """A plain name such as `text` is believed, unless its cells are objects."""
    if column.meaning.rank == RELATED:
        return column.is_prose
    if column.values[2:] and len(column.distinct) == 1 and not plain(column.distinct[0]):
        return False  # A placeholder, as in NeMo's manifests for diarization.
    if column.meaning.side:
        return not (column.is_nested or column.holds_ids)
    return not column.is_nested or not any(isinstance(v, list) for v in column.values)


def _may_be_words(column: Column) -> bool:
    if column.is_nested:
        return any(c.isalpha() for cell in column.distinct[:5] for c in cell)
    codes = all(len(cell) < 3 and cell.isupper() for cell in column.distinct)
    constant = len(column.distinct) < min(2, len(column.values))
    return not (column.is_number or column.holds_ids or codes or constant or column.meaning.field)


def _may_be_label(column: Column) -> bool:
    if column.is_number:  # Systems number their speakers from 0 or 1.
        numbers = [int(cell[:9]) for cell in column.distinct] if column.is_whole else [99]
        is_named_so = plain(column.name) in (*_ROW_NUMBERS, "id")
        counts = column.counts_rows and (is_named_so or len(numbers) > 3)
        return max(numbers) <= min(len(numbers), 50) and not counts
    if column.is_unique and len(column.values) > 8:
        return False
    return bool(column.distinct) and not column.is_prose and not column.holds_files


def _spells_out(words: Column, sentences: Column) -> bool:
    """Whether rows have a word each, and beside it the whole sentence that it is in."""
    if words is sentences or len(words.values) < 2 or sentences.is_unique:
        return False
    at, repeated, found = 0, 0, 0
    for sentence, run in groupby(sentences.cells[:1000]):
        size = len(list(run))
        if size > 1 and sentence:
            spelled = plain("".join(words.cells[at : at + size]))
            repeated += 1
            found += bool(plain(sentence)) and plain(sentence) in spelled
        at += size
    return 2 * found > repeated and all(" " not in cell for cell in words.distinct[:20])
