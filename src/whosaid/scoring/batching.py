"""Match a corpus's sides by their contents, and cut its sessions into batches."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain, pairwise

import numpy as np
from numpy.typing import NDArray

from whosaid.model.problems import InputError, Problem
from whosaid.model.ragged import Floats
from whosaid.model.speech import Regions
from whosaid.scoring import matching, shared_sessions
from whosaid.scoring.batches import Address, Batch, Routed
from whosaid.scoring.listing import Contents
from whosaid.scoring.matching import Remark
from whosaid.scoring.plan import Side
from whosaid.scoring.slicing import Slicing
from whosaid.scoring.summaries import FileSummary
from whosaid.scoring.support import Support, choose_metrics
from whosaid.settings import Settings
from whosaid.text import language

BATCH_CHARACTERS = 300_000
"""Of the reference: enough to make a batch's fixed costs small, and few enough to stay in cache."""

_LONGER = 8
"""A hypothesis may weigh so many times its reference, as words with times do, in a batch."""

Places = NDArray[np.int32]
"""A row for each part that is scored, by session: the session's number, then its `Address`."""


def route(
    sides: Sequence[Side],
    contents_of: Callable[[Side], Sequence[Contents]],
    settings: Settings,
    least_batches: int = 1,
) -> Iterator[Routed]:
    """Every side's batches, of which each side has at least one. `sides` has the reference first.

    A system's contents are asked for when they are needed and then let go, so memory grows with
    the sessions and hardly with the systems. `least_batches` shares out a small corpus too.
    """
    first, *systems = sides
    contents = contents_of(first)
    head, slicings = _opening(first, contents), list[Slicing]()
    try:
        if not head.failed:
            others = (_summaries(contents_of(side)) for side in systems)
            reference = matching.settle_reference(_summaries(contents), others, first.location)
            if meeting := (first.settings or settings).conventions.meeting:
                others = (_summaries(contents_of(side)) for side in systems)
                reference = matching.shared_by_devices(reference, others, meeting)
            if contents[0].slicings:
                from whosaid.scoring.slicing import planning

                slicings, problems = planning.plan(contents, reference.sessions)
                head = head.adding((None, problem) for problem in problems)
    except InputError as error:
        head = head.adding([(None, error.problem)])
    if head.failed:
        yield Routed(head)
        yield from (Routed(_opening(side, contents_of(side))) for side in systems)
        return

    regions = {id: spans for one in contents for id, spans in one.regions.items()}
    ignored = _ignored(_summaries(contents), reference.routes)
    muted = _muted(_summaries(contents), reference.routes)
    sessions = sorted(reference.sessions)
    numbers = {id: number for number, id in enumerate(sessions)}
    yield Routed(head.adding([*reference.remarks, *_left_out(first, sessions, regions)]))

    matched: list[tuple[Side, Support, Places]] = []
    places = _places(contents, reference.routes, numbers)
    weights = _weights(contents, places, len(sessions))
    for side in systems:
        own = contents_of(side)
        head, found = _match(side, own, reference, numbers)
        yield Routed(head)
        matched += found
        for _, _, theirs in found:
            weights = np.maximum(weights, _weights(own, theirs, len(sessions)) / _LONGER)

    if first.common_sessions and matched:
        kept = shared_sessions.among([theirs for _, _, theirs in matched])
        if not len(kept):
            yield Routed(Batch(first, problems=[(None, shared_sessions.none(first.location))]))
            return
        sessions, places = [sessions[at] for at in kept], shared_sessions.only(kept, places)
        weights = weights[kept]
        matched = [
            (side, support, shared_sessions.only(kept, own)) for side, support, own in matched
        ]
    cuts = cuts_of(weights.tolist(), least_batches)

    def batches(
        whole: Batch, places: Places, borrowed: Mapping[str, set[str]] | None = None
    ) -> Iterator[Routed]:
        edges = places[:, 0].searchsorted(cuts).tolist()
        for number, (a, b) in enumerate(pairwise(cuts)):
            addresses: list[list[Address]] = [[] for _ in range(a, b)]
            for session, bundle, position in places[edges[number] : edges[number + 1]].tolist():
                addresses[session - a].append(Address(bundle, position))
            ids = sessions[a:b]
            batch = replace(whole, number=number, sessions=ids, regions=[*map(regions.get, ids)])
            marked = {at: sorted(ignored[id]) for at, id in enumerate(ids) if id in ignored}
            channels = {at: muted[id] for at, id in enumerate(ids) if id in muted}
            cut = [slicing.of(map(numbers.__getitem__, ids)) for slicing in whole.slicings]
            if borrowed is not None:
                batch = replace(
                    batch, borrowed={name for id in ids for name in borrowed.get(id, ())}
                )
            yield Routed(replace(batch, ignored=marked, muted=channels, slicings=cut), addresses)

    everyone, used = [support for _, support, _ in matched], set[str]()
    for side, support, theirs in matched:
        try:
            choice = choose_metrics(
                side.settings or settings, support, everyone, has_uem=bool(side.uem)
            )
        except InputError as error:
            yield Routed(Batch(side, problems=[(None, error.problem)]))
            continue
        yield Routed(Batch(side, problems=[(None, problem) for problem in choice.problems]))
        whole = Batch(side, headline=choice.headline, metrics=choice.metrics, slicings=slicings)
        yield from batches(whole, theirs, support.borrowed)
        used.update((choice.headline, *choice.metrics))
    if used:
        drawn = language.sample(chain.from_iterable(one.sample for one in contents))
        whole = Batch(first, metrics=tuple(sorted(used)), sample=[said for _, said in drawn])
        yield from batches(whole, places)


def _opening(side: Side, contents: Sequence[Contents]) -> Batch:
    return Batch(side, problems=[(None, problem) for one in contents for problem in one.problems])


def _summaries(contents: Sequence[Contents]) -> list[FileSummary]:
    return [file for one in contents for file in one.files]


def _ignored(summaries: Iterable[FileSummary], routes: matching.Routes) -> Mapping[str, Regions]:
    found: dict[str, list[tuple[float, float]]] = {}
    for summary in summaries:
        for id, start, end in summary.ignored:
            # A file may have nothing of a session but its marks.
            for session in routes.get(summary.file, {}).get(id, (id,)):
                found.setdefault(session, []).append((start, end))
    return found


def _muted(
    summaries: Iterable[FileSummary], routes: matching.Routes
) -> Mapping[str, Mapping[str, Regions]]:
    found: dict[str, dict[str, list[tuple[float, float]]]] = {}
    for summary in summaries:
        for id, channel, start, end in summary.muted:
            for session in routes.get(summary.file, {}).get(id, (id,)):
                found.setdefault(session, {}).setdefault(channel, []).append((start, end))
    return found


def _match(
    side: Side,
    contents: Sequence[Contents],
    reference: matching.Reference,
    numbers: Mapping[str, int],
) -> tuple[Batch, list[tuple[Side, Support, Places]]]:
    """A system's problems and, unless it has failed, what it supports and where its parts are."""
    head = _opening(side, contents)
    if head.failed:
        return head, []
    try:
        found = matching.match(reference.sessions, _summaries(contents), side.location)
    except InputError as error:
        return head.adding([(None, error.problem)]), []
    places = _places(contents, found.routes, numbers)
    remarks = (
        map(shared_sessions.reworded, found.remarks) if side.common_sessions else found.remarks
    )
    return head.adding(remarks), [(side, found.support, places)]


def _places(
    contents: Sequence[Contents], routes: matching.Routes, numbers: Mapping[str, int]
) -> Places:
    rows: list[int] = []
    for one in contents:
        ids = ((file.file, id) for file in one.files for id in file.parts)
        for position, (file, id) in enumerate(ids):
            for session in routes[file].get(id, ()) if file in routes else ():
                rows += numbers[session], one.number, position
    places = np.array(rows, np.int32).reshape(-1, 3)
    return places[np.lexsort(places.T[::-1])]


def _weights(contents: Sequence[Contents], places: Places, sessions: int) -> Floats:
    """The work of scoring each session."""
    weights = {one.number: one.weights for one in contents}
    of_parts = [weights[bundle][position] for _, bundle, position in places.tolist()]
    return np.bincount(places[:, 0], of_parts, sessions).astype(float)


def cuts_of(weights: Sequence[float], least: int = 1) -> list[int]:
    """Where each batch begins, and where the last one ends.

    >>> cuts_of([1, 1, 9, 1, 2], least=3)
    [0, 2, 3, 5]
    """
    most = min(BATCH_CHARACTERS, sum(weights) / least)
    cuts, load = [0], 0.0
    for at, weight in enumerate(weights):
        if load and load + weight > most:
            cuts.append(at)
            load = 0.0
        load += weight
    return [*cuts, len(weights)]


def _left_out(
    reference: Side, sessions: Iterable[str], regions: Mapping[str, Regions]
) -> Iterator[Remark]:
    """The sessions that the UEM or the group pattern does not cover."""
    for session in sessions:
        if reference.uem and session not in regions:
            cause = f"has no region for the session {session}, so all of it is scored"
            yield session, Problem("warning", "no_uem", cause, reference.uem)
        if reference.group_pattern and not re.search(reference.group_pattern, session):
            cause = f"group_pattern is not found in {session}, so it is a group of its own"
            yield session, Problem("warning", "no_group", cause)
