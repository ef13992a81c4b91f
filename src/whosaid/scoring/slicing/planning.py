"""Each session's slices, settled for the whole corpus so that no batch or system moves them."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from whosaid.formats import fields
from whosaid.metrics.slices import UNKNOWN
from whosaid.model.problems import InputError, Problem, some
from whosaid.scoring import holdings
from whosaid.scoring.holdings import Sessions
from whosaid.scoring.plan import Side, Slicings
from whosaid.scoring.slicing import Level, Slicing, keys
from whosaid.scoring.slicing.metadata import Metadata
from whosaid.scoring.slicing.ranges import slice_names
from whosaid.scoring.support import whole

MOST_SLICES = 10_000
"""Of one slicing. More are an id for each row, and would make the sums as large as the corpus."""


def plan(side: Side, wanted: Slicings, reference: Sessions) -> tuple[list[Slicing], list[Problem]]:
    """The slicings of the reference's sessions, in sorted order. A mistake raises."""
    reference = dict(sorted(reference.items()))
    speakers = {id: whole(held).speakers for id, held in reference.items()}
    found, problems = list[Slicing](), list[Problem]()
    for at, name in enumerate(wanted.slice_by):
        if name == fields.SPEAKER:
            own = [{one: one for one in names} for names in speakers.values()]
            found.append(Slicing("slice_by", name, "speaker", own))
        else:
            found.append(_of_field(side, reference, name, at))
    if table := wanted.metadata:
        known = keys.Known(side.corpus, holdings.paths(reference), speakers, wanted.pattern)
        problems += table.problems
        if keyed := keys.match(table, known):
            problems += [*keyed.problems, *_without_rows(table, keyed, known)]
            said = {
                field: column
                for held in reference.values()
                for field, column in held[0].file.columns
            }
            left_out = {*keyed.columns, said.get("text")}
            found += [
                _of_column(table, n, keyed, known) for n in table.columns if n not in left_out
            ]
        elif table.corpora:  # It is an error if none of them matches: see `rows.settle`.
            problems.append(table.problem("no_metadata", keys.mismatch(table, known)))
        else:
            raise table.error(keys.mismatch(table, known))
    kept = []
    for slicing in found:
        parts = ([one] if isinstance(one, str) else one.values() for one in slicing.slices)
        if len(set().union(*parts)) <= MOST_SLICES:
            kept.append(slicing)
            continue
        cause = f"{slicing.name} has over {MOST_SLICES:,} values, which is the limit for a slicing"
        if not table or slicing.source == "slice_by":
            raise InputError(cause, side.location)
        problems.append(table.problem("column_left_out", f"{cause}, so it is left out"))
    return kept, problems


def _of_field(side: Side, reference: Sessions, name: str, at: int) -> Slicing:
    offered = {f: None for held in reference.values() for one in held for f in one.file.fields}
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
        first, *others = [row for row in rows if cells[row]] or rows
        for row in others:
            if cells[row] != cells[first]:
                cause = (
                    f"{name} is {cells[row]} for {key}, but {cells[first]} in {table.place(first)}"
                )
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
    if max(sizes) == 1 and any(len(own) > 1 for own in of_speakers):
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
