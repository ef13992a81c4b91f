"""Scoring on this machine's cores, in bounded memory: three maps on a pool.

Bundles are read, each corpus is routed, and each batch is scored. What lies between the maps waits
in a temporary folder, so this process handles only names and numbers.
"""

import math
import os
import pickle
import struct
import tempfile
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import accumulate, chain
from mmap import ACCESS_READ, mmap
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from whosaid import files
from whosaid.model.machine import cores
from whosaid.model.problems import OutputError
from whosaid.model.segments import Segment, Segments
from whosaid.pipelines import pool, progress
from whosaid.scoring import flow, listing
from whosaid.scoring.aggregating import Totals
from whosaid.scoring.batches import Matched, Routed
from whosaid.scoring.batching import route
from whosaid.scoring.gathering import gather
from whosaid.scoring.listing import Bundle, Contents
from whosaid.scoring.plan import Corpus, Side
from whosaid.scoring.reading import Part
from whosaid.settings import Settings

_OFFSETS = struct.Struct("<2q")
_PART = msgspec.msgpack.Decoder(tuple[str, list[Segment]])


class Share(NamedTuple):
    """A batch's reference with every `step`th system from `first` on."""

    corpus: str
    batch: int
    first: int
    step: int


@dataclass(frozen=True)
class Folder:
    """The temporary folder, and the three tasks that a worker does in it."""

    path: Path
    corpora: Sequence[str]
    settings: Settings
    workers: int

    def read(self, bundle: Bundle) -> int:
        """Stage a bundle's contents, and its parts behind a table of their offsets."""
        parsed = listing.read(bundle)
        packed = list(map(msgspec.msgpack.encode, parsed.parts))
        offsets = list(accumulate(map(len, packed), initial=8 * (len(packed) + 1)))
        table = struct.pack(f"<{len(offsets)}q", *offsets)
        side = bundle.side
        self._append(self._file("parts", side.corpus, side.number, bundle.number), table, *packed)
        contents = pickle.dumps(parsed.contents)
        self._append(self._file("contents", side.corpus, side.number, bundle.number), contents)
        return len(bundle.inputs)

    def route(self, sides: Sequence[tuple[Side, int]]) -> int:
        """Stage the batches of a corpus, given each side's number of bundles, and count them."""

        def contents_of(side: Side) -> list[Contents]:
            bundles = range(sides[side.number][1])
            paths = (self._file("contents", side.corpus, side.number, at) for at in bundles)
            return [pickle.loads(path.read_bytes()) for path in paths]

        batches = 0
        for routed in route([s for s, _ in sides], contents_of, self.settings, 2 * self.workers):
            batch = routed.batch
            self._append(self._file("batch", batch.side.corpus, batch.number), pickle.dumps(routed))
            batches = max(batches, batch.number + 1)
        return batches

    def score(self, share: Share) -> None:
        """Stage a share's totals."""
        staged: Iterator[Routed] = _unpickled(self._file("batch", share.corpus, share.batch))
        reference, *systems = sorted(staged, key=lambda routed: routed.batch.side.number)
        batches = map(self._fetch, [reference, *systems[share.first :: share.step]])
        pairs = flow.paired(map(gather, batches), self.settings)
        if share.first:  # The reference counts once, in the first share.
            next(pairs)
        totals = flow.totalled(pairs, self.settings, staging=str(self.path))
        self._append(self._file("totals", *share[:3]), *map(pickle.dumps, totals))

    def totals(self) -> Iterator[Totals]:
        """Those of every share."""
        for path in self.path.glob("totals.*"):
            yield from _unpickled(path)

    def _fetch(self, routed: Routed) -> Matched:
        side, parts = routed.batch.side, {}
        for bundle, wanted in routed.by_bundle().items():
            path = self._file("parts", side.corpus, side.number, bundle)
            with open(path, "rb") as stream, mmap(stream.fileno(), 0, access=ACCESS_READ) as data:
                for address in wanted:
                    start, end = _OFFSETS.unpack_from(data, 8 * address.position)
                    file, segments = _PART.decode(data[start:end])
                    parts[address] = Part(file, Segments(segments))
        return routed.filled(parts.__getitem__)

    def _file(self, kind: str, corpus: str, *numbers: int) -> Path:
        return self.path / ".".join(map(str, (kind, self.corpora.index(corpus), *numbers)))

    def _append(self, path: Path, *data: bytes) -> None:
        with files.explained(str(self.path.parent), OutputError), open(path, "ab") as stream:
            stream.writelines(data)


def size_up(bundles: Iterator[Bundle], limit: int) -> tuple[bool, Iterator[Bundle]]:
    """Whether the bundles have more bytes than the limit, and the same bundles again."""
    seen, size = [], 0
    while size <= limit and (bundle := next(bundles, None)):
        seen.append(bundle)
        size += bundle.size
    return size > limit, chain(seen, bundles)


@contextmanager
def scoring(
    corpora: Sequence[Corpus], bundles: Iterable[Bundle], settings: Settings, workers: int | None
) -> Iterator[tuple[Folder, Future[None]]]:
    """Score in the background. Once the future is done, the folder has the totals."""
    workers = workers or min(cores(), 8)
    with files.explained("the temporary folder", OutputError):
        temporary = tempfile.TemporaryDirectory(prefix="whosaid-", ignore_cleanup_errors=True)
    folder = Folder(Path(temporary.name), [corpus.name for corpus in corpora], settings, workers)
    with (
        temporary,
        progress.shown() as show,
        ThreadPoolExecutor(1) as background,
        pool.started(workers, temporary.name) as processes,
    ):
        with pool.deaf_to_interrupts():
            future = background.submit(_score, processes, folder, corpora, bundles, show)
        yield folder, future


def _score(
    processes: Executor,
    folder: Folder,
    corpora: Sequence[Corpus],
    bundles: Iterable[Bundle],
    show: Callable[[str], None],
) -> None:
    counts: Counter[tuple[str, int]] = Counter()

    def counted(bundle: Bundle) -> Bundle:
        counts[bundle.side.corpus, bundle.side.number] += 1
        return bundle

    for done in accumulate(pool.each(processes, folder.read, map(counted, bundles))):
        show(f"read {done:,} files")
    show("matching sessions")
    sides = [[(side, counts[side.corpus, side.number]) for side in c.sides()] for c in corpora]
    batches = list(pool.each(processes, folder.route, sides))

    shares = []
    # A corpus of few batches has large ones, which go first so that the workers end together.
    for corpus, count in sorted(zip(corpora, batches, strict=True), key=lambda pair: pair[1]):
        # Too few to go round are split by system, at the cost of preparing the reference again.
        step = min(math.ceil(folder.workers / max(count, 1)), len(corpus.systems))
        shares.append(Share(corpus.name, -1, 0, 1))  # The problems that belong to no batch.
        shares += [Share(corpus.name, at, n, step) for at in range(count) for n in range(step)]
    for done, _ in enumerate(pool.each(processes, folder.score, shares), 1):
        show(f"scored {done:,} of {len(shares):,} batches")


def _unpickled(path: Path) -> Iterator[Any]:
    with open(path, "rb") as stream:
        while stream.tell() < os.fstat(stream.fileno()).st_size:
            yield pickle.load(stream)
