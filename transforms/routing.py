"""Bringing each batch's parts to it, by two joins.

A side input would be simpler, but the Dask runner computes one again for each partition.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import apache_beam as beam
from apache_beam.pvalue import PCollection

from whosaid.scoring.batches import Address, Matched, Routed
from whosaid.scoring.batching import route
from whosaid.scoring.listing import Contents, Parsed
from whosaid.scoring.plan import Side
from whosaid.scoring.reading import Part
from whosaid.settings import Settings

LEAST_BATCHES = 16
"""So that even a small corpus keeps several workers busy."""


@dataclass(frozen=True)
class Request:
    """What one batch needs of one bundle."""

    batch: str
    addresses: list[Address]


@dataclass(frozen=True)
class Delivery:
    parts: dict[Address, Part]


def key(side: Side, *numbers: int) -> str:
    """A side's key in a shuffle, or that of one of its bundles or batches."""
    return ascii((side.corpus, side.number, *numbers))


def match(parsed: PCollection[Parsed], settings: Settings) -> PCollection[Matched]:
    routed = (
        parsed
        | "Contents" >> beam.Map(_contents_by_corpus)
        | "ByCorpus" >> beam.GroupByKey()
        | "Route" >> beam.FlatMap(_route, settings)
    )
    deliveries = (
        (parsed | beam.Map(_by_bundle), routed | beam.FlatMap(_requests))
        | "ByBundle" >> beam.CoGroupByKey()
        | "Deliver" >> beam.FlatMap(_deliver)
    )
    return (
        (routed | beam.Map(_by_batch), deliveries)
        | "ByBatch" >> beam.CoGroupByKey()
        | "Fill" >> beam.FlatMap(_fill)
    )


def _contents_by_corpus(parsed: Parsed) -> tuple[str, Contents]:
    return ascii(parsed.contents.side.corpus), parsed.contents


def _route(corpus: tuple[str, Iterable[Contents]], settings: Settings) -> Iterator[Routed]:
    sides: dict[int, list[Contents]] = {}
    for one in sorted(corpus[1], key=lambda one: (one.side.number, one.number)):
        sides.setdefault(one.side.number, []).append(one)
    listed = [contents[0].side for contents in sides.values()]
    return route(listed, lambda side: sides[side.number], settings, LEAST_BATCHES)


def _by_bundle(parsed: Parsed) -> tuple[str, Parsed]:
    return key(parsed.contents.side, parsed.contents.number), parsed


def _by_batch(routed: Routed) -> tuple[str, Routed]:
    return key(routed.batch.side, routed.batch.number), routed


def _requests(routed: Routed) -> Iterator[tuple[str, Request]]:
    batch = routed.batch
    for bundle, addresses in routed.by_bundle().items():
        yield key(batch.side, bundle), Request(key(batch.side, batch.number), addresses)


def _deliver(
    joined: tuple[str, tuple[Iterable[Parsed], Iterable[Request]]],
) -> Iterator[tuple[str, Delivery]]:
    _, ((parsed,), requests) = joined
    for request in requests:
        yield request.batch, Delivery({at: parsed.parts[at.position] for at in request.addresses})


def _fill(joined: tuple[str, tuple[Iterable[Routed], Iterable[Delivery]]]) -> Iterator[Matched]:
    _, (batches, deliveries) = joined
    parts = {at: part for delivery in deliveries for at, part in delivery.parts.items()}
    return (routed.filled(parts.__getitem__) for routed in batches)
