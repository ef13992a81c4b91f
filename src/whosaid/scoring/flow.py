"""The stages in their order, in one process and in memory.

    bundles -> read -> route -> gather -> normalize -> concatenate -> join -> score -> add_up

The local pool and the Beam transforms call the same stages, and differ only in where they keep
what lies between them.
"""

from collections.abc import Iterable, Iterator, Mapping

from whosaid.scoring import listing
from whosaid.scoring.aggregating import Totals, add_up_sides, totals_of
from whosaid.scoring.batches import Matched
from whosaid.scoring.batching import route
from whosaid.scoring.concatenating import concatenate
from whosaid.scoring.counting import Pair, join, score
from whosaid.scoring.gathering import Transcripts, gather
from whosaid.scoring.listing import Bundle
from whosaid.scoring.normalizing import normalize
from whosaid.scoring.plan import Corpus
from whosaid.settings import Settings


def matched(bundles: Iterable[Bundle], settings: Settings, least_batches: int = 1) -> list[Matched]:
    """From one corpus's bundles, every side of every batch, in the order that `join` needs."""
    return batched(read_sides(bundles), settings, least_batches)


def read_sides(bundles: Iterable[Bundle]) -> dict[int, list[listing.Parsed]]:
    read: dict[int, list[listing.Parsed]] = {}
    for bundle in bundles:
        read.setdefault(bundle.side.number, []).append(listing.read(bundle))
    return read


def batched(
    read: Mapping[int, list[listing.Parsed]], settings: Settings, least_batches: int = 1
) -> list[Matched]:
    sides = [parsed[0].contents.side for parsed in read.values()]
    found = []
    for routed in route(
        sides, lambda side: [one.contents for one in read[side.number]], settings, least_batches
    ):
        own = read[routed.batch.side.number]
        found.append(routed.filled(lambda at: own[at.bundle].parts[at.position]))  # noqa: B023
    return sorted(found, key=lambda one: (one.batch.number, one.batch.side.number))


def gathered(corpus: Corpus, settings: Settings) -> Iterator[Transcripts]:
    return map(gather, matched(listing.bundles(corpus), settings))


def paired(transcripts: Iterable[Transcripts], settings: Settings) -> Iterator[Pair]:
    return join(concatenate(one, settings) for one in normalize(transcripts, settings))


def totalled(pairs: Iterable[Pair], settings: Settings, staging: str | None = None) -> list[Totals]:
    """Each side's totals over the pairs, which are of one corpus. `staging` must be private."""
    return add_up_sides(totals_of(score(pair, settings), staging, private=True) for pair in pairs)
