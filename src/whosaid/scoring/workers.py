"""Running the steps on this machine's cores, in bounded memory, under an in-process runner.

Beam's in-process runner uses one core and keeps every shuffle in memory. While `Workers` is
open, the transforms hand their steps to its processes, and Beam shuffles only small receipts
for the sessions, which wait in a temporary file.
"""

import os
import pickle
import tempfile
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import IO, Any, NamedTuple

from whosaid import files
from whosaid.model.problems import OutputError
from whosaid.scoring import flow
from whosaid.scoring.concatenating import Side
from whosaid.scoring.flow import Element, Group, Step
from whosaid.scoring.gathering import Transcript
from whosaid.scoring.plan import Corpus, Source
from whosaid.scoring.processes import Submit, pool
from whosaid.scoring.reading import Input, Part
from whosaid.settings import Settings

BATCH_BYTES = 400_000
"""Enough input to make the trip to a worker worth it."""

SPILL_BYTES = 64 * 2**20
"""Sessions go to disk once there is more than this."""

Progress = Callable[[str, int], None]
"""Told a step's name and how many more groups it has finished."""


class Packed(NamedTuple):
    """A pickled session. The main process passes it on without opening it."""

    data: bytes
    shuffled: bool
    """Whether it waits in a shuffle next, rather than going straight to another step."""
    file: str | None


class Receipt(NamedTuple):
    """Where a packed session lies in the temporary file."""

    offset: int
    size: int
    file: str | None


class Workers(NamedTuple):
    submit: Submit
    processes: int
    spill: IO[bytes]
    progress: Progress


current: Workers | None = None


@contextmanager
def started(count: int, settings: Settings, progress: Progress) -> Iterator[None]:
    """Start the processes. Do it before importing Beam: they then warm up meanwhile."""
    global current
    with ExitStack() as stack:
        submit: Submit = _call_here
        if count > 1:
            submit = stack.enter_context(pool(count, partial(_warm_up, settings)))
        spill = stack.enter_context(tempfile.SpooledTemporaryFile(SPILL_BYTES))
        current = Workers(submit, count, spill, progress)
        try:
            yield
        finally:
            current = None


class Lane:
    """One step's groups on their way through the workers, in batches, a few at a time."""

    def __init__(self, workers: Workers, step: Step, settings: Settings) -> None:
        self._workers, self._step, self._settings = workers, step, settings
        self._batch: list[Group] = []
        self._bytes = 0
        self._sent: deque[tuple[int, Future[list[Element]]]] = deque()

    def put(self, group: Group) -> list[Element]:
        """Take a group, and give the results of earlier ones that must be waited for by now."""
        self._batch.append(group)
        self._bytes += sum(map(_weight, group))
        if self._bytes >= BATCH_BYTES:
            self._send()
        return self._collect(keep=2 * self._workers.processes)

    def drain(self) -> list[Element]:
        if self._batch:
            self._send()
        return self._collect(keep=0)

    def _send(self) -> None:
        batch = [[self._redeem(element) for element in group] for group in self._batch]
        self._batch, self._bytes = [], 0
        future = self._workers.submit(_work, self._step, batch, self._settings)
        self._sent.append((sum(not flow.rides_along(group[-1]) for group in batch), future))

    def _collect(self, keep: int) -> list[Element]:
        results: list[Element] = []
        while self._sent and (len(self._sent) > keep or self._sent[0][1].done()):
            groups, future = self._sent.popleft()
            results += map(self._deposit, future.result())
            self._workers.progress(self._step.__name__, groups)
        return results

    def _deposit(self, element: Element) -> Element:
        if not (isinstance(element.value, Packed) and element.value.shuffled):
            return element
        with files.explained(tempfile.gettempdir(), OutputError):
            offset = self._workers.spill.seek(0, os.SEEK_END)
            self._workers.spill.write(element.value.data)
            self._workers.spill.flush()
        return element._replace(value=Receipt(offset, len(element.value.data), element.value.file))

    def _redeem(self, element: Element) -> Element:
        if not isinstance(element.value, Receipt):
            return element
        self._workers.spill.seek(element.value.offset)
        return element._replace(
            value=Packed(self._workers.spill.read(element.value.size), True, None)
        )


def _weight(element: Element) -> int:
    value = element.value
    if isinstance(value, Input):
        # It may be compressed, and a web server's file is of unknown size.
        return 2_000 + 4 * (value.file.size or BATCH_BYTES)
    if isinstance(value, Packed):
        return 2_000 + len(value.data)
    return 2_000 + (value.size if isinstance(value, Receipt) else 0)


def _work(step: Step, batch: Sequence[Group], settings: Settings) -> list[Element]:
    return [_pack(out) for group in batch for out in step(list(map(_unpack, group)), settings)]


def _pack(element: Element) -> Element:
    value = element.value
    if not isinstance(value, Part | Transcript | Side):
        return element
    return element._replace(
        value=Packed(pickle.dumps(value, 5), not isinstance(value, Transcript), value.file)
    )


def _unpack(element: Element) -> Element:
    value = element.value
    return (
        element._replace(value=pickle.loads(value.data)) if isinstance(value, Packed) else element
    )


def _call_here(function: Callable[..., Any], *arguments: Any) -> Future[Any]:
    future: Future[Any] = Future()
    future.set_result(function(*arguments))
    return future


def _warm_up(settings: Settings) -> None:
    """Score a word, which loads the normalizer, the metrics and their compiled kernels."""
    side = Source([{"speaker": "A", "text": "one", "start": 0.0, "end": 1.0}])
    transcripts = flow.gathered(Corpus("warm-up", side, {"warm-up": side}), settings)
    flow.scored(flow.joined(transcripts, settings), settings)
