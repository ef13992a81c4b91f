"""A pool of processes that says so in one line if a worker dies, and leaves nothing behind."""

import gc
import multiprocessing
import os
import shutil
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future
from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
from contextlib import contextmanager
from typing import TypeVar

from whosaid.model.problems import WhosaidError
from whosaid.pipelines import logs

Task = TypeVar("Task")
Result = TypeVar("Result")

_TASKS_AHEAD = 128


@contextmanager
def started(count: int, folder: str) -> Iterator[ProcessPoolExecutor]:
    """If this process is killed, the workers remove `folder` and end too.

    Keep each task's result small. A long one is sent in pieces, and the pool would wait for ever
    for the rest of it if the worker were killed in between.
    """
    # An object store's client runs a thread, whose locks and sockets a fork would copy mid-use.
    can_fork = sys.platform == "linux" and threading.active_count() == 1
    context = multiprocessing.get_context("fork" if can_fork else "spawn")
    count = min(count, 61) if sys.platform == "win32" else count  # The most that it can wait for.
    others = set(multiprocessing.active_children())
    with ProcessPoolExecutor(count, context, _prepare_worker, (folder,)) as pool:
        try:
            with deaf_to_interrupts():
                pool.submit(os.getpid)  # The first task forks them all.
            yield pool
        except BrokenProcessPool:
            cause = "a worker was killed, perhaps for memory; try fewer --workers"
            raise WhosaidError(cause) from None
        finally:
            # Or closing the pool would wait for the tasks that they have begun.
            for worker in set(multiprocessing.active_children()) - others:
                worker.kill()


@contextmanager
def deaf_to_interrupts() -> Iterator[None]:
    """Ctrl-C reaches every process. One that starts in here does not hear it; ours does, after."""
    if sys.platform == "win32":
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def each(pool: Executor, work: Callable[[Task], Result], tasks: Iterable[Task]) -> Iterator[Result]:
    """As `pool.map`, which would take all of the tasks into memory at once."""
    sent: deque[Future[Result]] = deque()
    for task in tasks:
        sent.append(pool.submit(_do, work, task))
        if len(sent) > _TASKS_AHEAD:
            yield sent.popleft().result()
    yield from (future.result() for future in sent)


def _do(work: Callable[[Task], Result], task: Task) -> Result:
    """A task makes a great many lists and hardly a cycle, so look for garbage only after it."""
    try:
        return work(task)
    finally:
        gc.collect(0)


def _prepare_worker(folder: str) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    logs.show_in_worker()
    gc.freeze()
    gc.disable()
    threading.Thread(target=_end_with_parent, args=(folder,), daemon=True).start()


def _end_with_parent(folder: str) -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        shutil.rmtree(folder, ignore_errors=True)
        os._exit(1)
