"""A pool of processes that says so in one line if a worker dies, and leaves nothing behind."""

import gc
import multiprocessing
import os
import shutil
import signal
import sys
import threading
from collections.abc import Iterator
from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
from contextlib import contextmanager

from whosaid.model.problems import WhosaidError


@contextmanager
def started(count: int, folder: str) -> Iterator[ProcessPoolExecutor]:
    """If this process is killed, the workers remove `folder` and end too.

    Keep each task's result small. A long one is sent in pieces, and the pool would wait for ever
    for the rest of it if the worker were killed in between.
    """
    # An object store's client runs a thread, whose locks and sockets a fork would copy mid-use.
    can_fork = sys.platform == "linux" and threading.active_count() == 1
    context = multiprocessing.get_context("fork" if can_fork else "spawn")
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


def _prepare_worker(folder: str) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # A batch makes a great many lists and tuples, and hardly a cycle.
    gc.set_threshold(100_000)
    threading.Thread(target=_end_with_parent, args=(folder,), daemon=True).start()


def _end_with_parent(folder: str) -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        shutil.rmtree(folder, ignore_errors=True)
        os._exit(1)
