"""Which rows of the metadata belong to which sessions and speakers."""

from collections.abc import Collection, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from whosaid import files
from whosaid.formats import headers
from whosaid.formats.rows import plain
from whosaid.formats.table.column import Column
from whosaid.model.problems import Problem, some
from whosaid.scoring import ids
from whosaid.scoring.plan import extract
from whosaid.scoring.reading import tidy_id
from whosaid.scoring.slicing.metadata import Metadata

Matches = dict[str, list[str]]
"""The sessions that each of a column's values stands for."""


class Known(NamedTuple):
    """What the reference offers to match."""

    corpus: str
    paths: Mapping[str, ids.Path]
    speakers: Mapping[str, Sequence[str]]
    """Each session's."""
    pattern: str | None


class Keyed(NamedTuple):
    columns: list[str]
    """Those that identify a row, and so are no slicings."""
    rows: dict[str, dict[str | None, list[int]]]
    """By session, then by speaker, with None for the rows of the whole session."""
    problems: list[Problem]
    by_session: bool
    """Whether the table names sessions, and not only speakers."""


def match(table: Metadata, known: Known) -> Keyed | None:
    """None if no row matches."""
    corpus = _corpus_column(table, known.corpus)
    own = [
        row
        for row in range(len(table.lines))
        if not corpus or ids.fold(table.columns[corpus][row]) in (ids.fold(known.corpus), "")
    ]
    columns = {
        name: [cells[row] for row in own] for name, cells in table.columns.items() if name != corpus
    }
    session, sessions = _session_column(table, columns, known)
    if session and session in known.paths and session not in sessions:
        raise table.error(f"has no header: its first row is of the session {session}")
    keys = columns.pop(session) if session else None
    speaker = _speaker_column(table, columns, known, keys, sessions)
    if keys is None and (speaker is None or _names_sessions(columns)):
        return None
    problems = []
    if session and _rank(session) is None:
        found = table.problem("column_found", f"the column {session} gives the sessions")
        problems.append(found._replace(severity="note"))
    if keys and speaker and _is_given_once(keys):
        keys = Column("", keys).filled_down
        cause = "blank cells of the session column were taken to repeat the cell above"
        problems.append(table.problem("cells_filled", cause))

    rows: dict[str, dict[str | None, list[int]]] = {}
    used, people = set(), _People(known.speakers if speaker else {})
    for at, row in enumerate(own):
        name = columns[speaker][at] if speaker else ""
        for id in sessions.get(keys[at], ()) if keys else people.sessions_of(name):
            person = people.called(name, id) if name else None
            if person or not name:
                rows.setdefault(id, {}).setdefault(person, []).append(row)
                used.add(row)
    named = [name for name in (corpus, session, speaker) if name]
    for row in range(len(table.lines)):
        if row not in used:
            key = " / ".join(table.columns[name][row] or "(blank)" for name in named)
            what = "speaker" if speaker and table.columns[speaker][row] else "session"
            cause = f"the row for {key} matches no {what} of the reference"
            problems.append(table.problem("unmatched_row", cause, row))
    return Keyed(named, rows, problems, session is not None) if rows else None


def mismatch(table: Metadata, known: Known) -> str:
    """Why no row matches."""
    named = (name for name in table.columns if _rank(name) is not None or _names_speakers(name))
    name = next(named, next(iter(table.columns)))
    given = some(filter(None, dict.fromkeys(table.columns[name])))
    if _names_speakers(name):
        ours = dict.fromkeys(one for own in known.speakers.values() for one in own)
        return f"no row matches: the column {name} has {given}, {_in_reference('speakers', ours)}"
    return (
        f"no row matches: the column {name} has {given}, "
        f"{_in_reference('sessions', known.paths)}; use those ids, or map them with session_pattern"
    )


def _in_reference(what: str, names: Collection[str]) -> str:
    return f"and the reference has the {what} {some(names)}" if names else "and the reference none"


def _corpus_column(table: Metadata, corpus: str) -> str | None:
    """Corpora may share session ids, which a column with the corpora's names tells apart."""
    wanted = set(map(ids.fold, table.corpora or [corpus]))
    for name, cells in table.columns.items():
        if plain(name) == "corpus" and wanted & set(map(ids.fold, set(cells))):
            return name
    return None


def _rank(name: str) -> int | None:
    """How surely a name stands for the session, from 0."""
    meaning = headers.meaning(name)
    return meaning.rank if meaning.field == "session" else 3 if plain(name) == "id" else None


def _names_sessions(columns: Collection[str]) -> bool:
    return any(_rank(name) in (0, 1) for name in columns)


def _names_speakers(name: str) -> bool:
    """`speakers` is their number, and `speaker_role` says what they are."""
    meaning = headers.meaning(name)
    is_key = meaning.field == "speaker" and meaning.rank < 2
    return is_key and not plain(name).endswith(("s", "role"))


def _session_column(
    table: Metadata, columns: Mapping[str, list[str]], known: Known
) -> tuple[str | None, Matches]:
    """By its name if such a column matches, and otherwise by its values."""
    named = [name for name in columns if _rank(name) is not None]
    surest = [name for name in named if _rank(name) == 0]
    others = [name for name in columns if name not in named and not _names_speakers(name)]
    for names in (surest, [name for name in named if name not in surest], others):
        found = {name: _matches(columns[name], known) for name in names}
        covered = {name: len(set().union(*own.values())) for name, own in found.items()}
        fits = [name for name in names if 2 * covered[name] > max(covered.values())]
        if names is others:  # A count or a quarter may equal a few ids by chance.
            sizes = {name: min(len(set(columns[name])), len(known.paths)) for name in fits}
            fits = [name for name in fits if 2 * len(found[name]) > sizes[name]]
            fits = [name for name in fits if not (surest and all(map(str.isdigit, found[name])))]
        if fits:
            best = max(fits, key=covered.__getitem__)
            given = {name: list(map(found[name].get, columns[name])) for name in fits}
            for rival in fits:
                if any(b and a != b for a, b in zip(given[best], given[rival], strict=True)):
                    cause = f"both {best} and {rival} may be the column of the sessions"
                    raise table.error(f"{cause}; name only the right one session")
            return best, found[best]
    return None, {}


def _matches(cells: Sequence[str], known: Known) -> Matches:
    """As a hypothesis's ids are matched. One row may also serve each microphone's session."""
    given = {cell: _as_id(cell, known) for cell in dict.fromkeys(cells) if cell}
    theirs = {id: tuple(id.split("/")) for id in given.values()}
    if not theirs:
        return {}
    found = {id: [session] for id, session in ids.pair(known.paths, theirs).items()}
    if not found:
        for session, id in ids.pair(theirs, known.paths).items():
            found.setdefault(id, []).append(session)
    return {cell: found[id] for cell, id in given.items() if id in found}


def _as_id(cell: str, known: Known) -> str:
    id = tidy_id(cell)
    if id in known.paths:
        return id
    id = files.without_extensions(id.replace("\\", "/").removeprefix("./"))
    folder, slash, last = ("", "", id) if "/" in (known.pattern or "") else id.rpartition("/")
    return folder + slash + extract(known.pattern, last)


def _speaker_column(
    table: Metadata,
    columns: Mapping[str, list[str]],
    known: Known,
    keys: Sequence[str] | None,
    sessions: Matches,
) -> str | None:
    """By its name or, if rows cannot be told apart without one, by its values."""
    everyone = {ids.fold(one) for own in known.speakers.values() for one in own}
    rows = [at for at, key in enumerate(keys) if key in sessions] if keys else None

    def values(name: str) -> set[str]:
        cells = columns[name] if rows is None else map(columns[name].__getitem__, rows)
        return set(map(ids.fold, set(cells))) - {""}

    named = [name for name in columns if _names_speakers(name)]
    fits = [name for name in named if values(name) & everyone]
    is_needed = not keys or _is_given_once(keys) or _has_different_rows(keys, columns, sessions)
    if not fits and is_needed:
        if named and keys:
            given = some(filter(None, dict.fromkeys(columns[named[0]])))
            ours = dict.fromkeys(one for own in known.speakers.values() for one in own)
            cause = f"the column {named[0]} has {given}, {_in_reference('speakers', ours)}"
            raise table.error(f"no speaker matches: {cause}")
        for name in [] if named else columns:
            # Numbers that happen to be labels show nothing, unless the name suggests people too.
            is_likely = headers.meaning(name).field == "speaker" or plain(name) == "id"
            own = {one for one in values(name) if is_likely or not one.isdigit()}
            if 2 * len(own & everyone) > min(len(own), len(everyone)):
                fits.append(name)
    if fits[1:] and any(columns[name] != columns[fits[0]] for name in fits):
        cause = f"both {fits[0]} and {fits[1]} may be the column of the speakers"
        raise table.error(f"{cause}; name only the right one speaker")
    return next(iter(fits), None)


def _has_different_rows(
    keys: Sequence[str], columns: Mapping[str, list[str]], sessions: Matches
) -> bool:
    rows = {row for row in zip(keys, *columns.values(), strict=True) if row[0] in sessions}
    return len(rows) > len({row[0] for row in rows})


def _is_given_once(keys: Sequence[str]) -> bool:
    """Whether a session stands only in the first of its rows, as merged cells leave it."""
    return bool(keys[0]) and "" in keys and not any(a and a == b for a, b in pairwise(keys))


class _People:
    """The reference's speakers, found by their names however a spreadsheet spells them."""

    def __init__(self, speakers: Mapping[str, Sequence[str]]) -> None:
        self._names: dict[str, dict[str, list[str]]] = {}
        for session, own in speakers.items():
            for name in own:
                self._names.setdefault(ids.fold(name), {}).setdefault(session, []).append(name)

    def sessions_of(self, name: str) -> Collection[str]:
        return self._names.get(ids.fold(name), ())

    def called(self, name: str, session: str) -> str | None:
        found = self._names.get(ids.fold(name), {}).get(session, [])
        return found[0] if len(found) == 1 else name if name in found else None
