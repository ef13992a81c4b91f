"""Each session's slices, settled for the whole corpus so that no batch or system moves them."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain

from whosaid.formats import fields
from whosaid.metrics.slices import UNKNOWN
from whosaid.model.problems import InputError, Problem, some
from whosaid.scoring import holdings
from whosaid.scoring.holdings import Sessions
from whosaid.scoring.listing import Contents
from whosaid.scoring.plan import Side
from whosaid.scoring.slicing import Level, Slicing, keys
from whosaid.scoring.slicing.metadata import SPEECH, Metadata, left_out
from whosaid.scoring.slicing.ranges import in_one_spelling, slice_names, spelling
from whosaid.scoring.support import whole

MOST_SLICES = 10_000
"""Of one slicing. More are an id for each row, and would make the sums as large as the corpus."""


def plan(contents: Sequence[Contents], reference: Sessions) -> tuple[list[Slicing], list[Problem]]:
    """From the reference's contents, the slicings of its sessions in sorted order."""
    side, wanted = contents[0].side, contents[0].slicings
    assert wanted is not None
    reference = dict(sorted(reference.items()))
    speakers = {id: whole(held).speakers for id, held in reference.items()}
    found = []
    offered = {f: None for held in reference.values() for one in held for f in one.file.fields}
    in_table = dict.fromkeys(wanted.metadata.columns if wanted.metadata else ())
    for at, name in enumerate(wanted.slice_by):
        if (
            name != fields.SPEAKER
            and fields.paths_of(name, in_table)
            and not fields.paths_of(name, offered)
        ):
            continue  # Each of the table's columns is a slicing anyway.
        if name == fields.SPEAKER:
            usual = in_one_spelling(Counter(chain.from_iterable(speakers.values())))
            own = [{one: usual[one] for one in names} for names in speakers.values()]
            found.append(Slicing("slice_by", name, "speaker", own))
        else:
            found.append(_of_field(side, reference, offered, name, at))
        if excess := _excess(found[-1]):
            raise InputError(excess, side.location)
    if wanted.metadata is None:
        return found, []
    known = keys.Known(side.corpus, holdings.paths(reference), speakers, wanted.pattern)
    openings = {id: " ".join(texts) for one in contents for id, (texts, _) in one.sample}
    columns, problems = _of_table(wanted.metadata, known, openings)
    return found + columns, [*wanted.metadata.problems, *problems]


def _excess(slicing: Slicing) -> str | None:
    parts = ([one] if isinstance(one, str) else one.values() for one in slicing.slices)
    if len(set(chain.from_iterable(parts))) <= MOST_SLICES:
        return None
    return f"{slicing.name} has over {MOST_SLICES:,} values, which is the limit for a slicing"


def _of_table(
    table: Metadata, known: keys.Known, openings: Mapping[str, str]
) -> tuple[list[Slicing], list[Problem]]:
    """`openings` has how some sessions begin, which shows up transcripts under any name."""
    keyed = keys.match(table, known)
    if keyed is None and table.corpora:  # An error only if none of them matches: `rows.settle`.
        return [], [table.problem("no_metadata", keys.mismatch(table, known))]
    if keyed is None:
        raise table.error(keys.mismatch(table, known))
    found, problems = [], [*keyed.problems, *_without_rows(table, keyed, known)]
    samples = [
        (rows[0], text) for id, text in openings.items() for rows in keyed.rows.get(id, {}).values()
    ]
    for name, cells in table.columns.items():
        if name in keyed.columns:
            continue
        if fields.is_speech((cells[row], text) for row, text in samples):
            problems.append(left_out(table.file, name, SPEECH))
        elif _excess(slicing := _of_column(table, name, keyed, known)):
            problems.append(left_out(table.file, name, f"has over {MOST_SLICES:,} values"))
        else:
            found.append(slicing)
    return found, problems


def _of_field(
    side: Side, reference: Sessions, offered: Mapping[str, None], name: str, at: int
) -> Slicing:
    if not fields.paths_of(name, offered):
        texts = {dict(held[0].file.columns).get("text") for held in reference.values()}
        known = dict.fromkeys([fields.SPEAKER, *(one for one in offered if one not in texts)])
        cause = f"has no field {name} to slice by; it has {some(map(fields.shown, known), 30)}"
        raise InputError(cause, side.location)
    values, of_sessions = Counter[str](), []
    level: Level = "session"
    for held in reference.values():
        pairs = set()
        for one in held:
            for (speaker, own), count in one.file.values[one.id].items():
                values[own[at] if own else ""] += count
                pairs.add((speaker, own[at] if own else ""))
        of_sessions.append(pairs)
    names = slice_names(name, values)
    for pairs in of_sessions:
        cut = {(speaker, names[value]) for speaker, value in pairs}
        if len(cut) > len({speaker for speaker, _ in cut}):
            level = "segment"
        elif level == "session" and len({slice for _, slice in cut}) > 1:
            level = "speaker"
    if level == "session":
        return Slicing("slice_by", name, level, [names[min(v for _, v in p)] for p in of_sessions])
    slices = [{value: names[value] for _, value in pairs} for pairs in of_sessions]
    return Slicing("slice_by", name, level, slices, at)


def _of_column(table: Metadata, name: str, keyed: keys.Keyed, known: keys.Known) -> Slicing:
    cells = table.columns[name]
    # The ranges are those of the whole table, and so stay the same when sessions come and go.
    names = slice_names(name, Counter(cells))

    def agreed(key: str, rows: Sequence[int]) -> str:
        if len(rows) == 1:
            return cells[rows[0]]
        first, *others = [row for row in rows if cells[row]] or rows
        for row in others:
            if spelling(cells[row]) != spelling(cells[first]):
                here, there = (fields.shown(cells[at]) for at in (row, first))
                cause = f"{name} is {here} for {key}, but {there} in {table.place(first)}"
                raise table.error(f"{cause}; keep one row", row)
        return cells[first]

    given: list[Mapping[str | None, str]] = [
        {
            who: agreed(f"{who} in {id}" if who else id, rows)
            for who, rows in keyed.rows.get(id, {}).items()
        }
        for id in known.paths
    ]
    if all(own.keys() <= {None} for own in given):
        slices = [names[own[None]] if own else UNKNOWN for own in given]
        return Slicing("metadata", name, "session", slices)
    of_speakers = [
        {who: names.get(own.get(who) or own.get(None, ""), UNKNOWN) for who in speakers}
        for own, speakers in zip(given, known.speakers.values(), strict=True)
    ]
    # A table of speakers repeats what it says of their session, such as its sector.
    sizes = [len(set(own.values())) for own in of_speakers]
    if keyed.by_session and max(sizes) == 1 and any(len(own) > 1 for own in of_speakers):
        slices = [next(iter(own.values()), UNKNOWN) for own in of_speakers]
        return Slicing("metadata", name, "session", slices)
    return Slicing("metadata", name, "speaker", of_speakers)


def _without_rows(table: Metadata, keyed: keys.Keyed, known: keys.Known) -> Iterator[Problem]:
    sessions = [id for id in known.paths if id not in keyed.rows]
    speakers = [
        f"{who} in {id}"
        for id, rows in keyed.rows.items()
        for who in known.speakers[id]
        if who not in rows and None not in rows
    ]
    for what, names in (("session", sessions), ("speaker", speakers)):
        if names:
            cause = f"has no row for the {what} {some(sorted(names))}, whose slice is {UNKNOWN}"
            yield table.problem(f"{what}_without_row", cause)
