"""A pool of processes that ends with its owner, and never waits for a worker that has died.

The standard pools share one pipe, on which they hang if a worker is killed while it answers.
"""

import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from multiprocessing import resource_tracker
from multiprocessing.connection import Connection, wait
from queue import SimpleQueue
from typing import Any

from whosaid.model.problems import WhosaidError

Submit = Callable[..., Future[Any]]
"""Takes a function and its arguments."""


@contextmanager
def pool(count: int, warm_up: Callable[[], None]) -> Iterator[Submit]:
    """Start a supervisor, which warms up once and then copies itself into `count` workers."""
    idle: SimpleQueue[Connection] = SimpleQueue()

    def call(*task: Any) -> Any:
        connection = idle.get()
        try:
            connection.send(task)
            result = connection.recv()
        except (EOFError, OSError):
            cause = "a worker was killed, perhaps for memory; try fewer --workers"
            raise WhosaidError(cause) from None
        finally:
            idle.put(connection)
        if isinstance(result, Exception):
            raise result
        return result

    ours, theirs = zip(*(multiprocessing.Pipe() for _ in range(count)), strict=True)
    for connection in ours:
        idle.put(connection)
    with ExitStack() as stack:
        stack.callback(_close, ours)
        threads = ThreadPoolExecutor(count)
        stack.callback(threads.shutdown, cancel_futures=True)
        with _deaf_to_interrupts():
            supervisor = _start(_supervise, (theirs, warm_up), inherited=ours)
            stack.callback(supervisor.join)
            stack.callback(supervisor.terminate)
            _close(theirs)
        yield lambda *task: threads.submit(call, *task)


def _start(target: Callable[..., None], arguments: Any, inherited: Sequence[Connection]) -> Any:
    """Start a process without the inherited connections, which would hide a death from a peer."""
    can_fork = _can_fork()
    context: Any = multiprocessing.get_context("fork" if can_fork else "spawn")
    inherited = inherited if can_fork else ()
    process = context.Process(target=_enter, args=(target, arguments, inherited))
    process.start()
    return process


def _can_fork() -> bool:
    # An object store's client runs a thread, whose locks and sockets a fork would copy mid-use.
    return sys.platform == "linux" and threading.active_count() == 1


def _enter(target: Callable[..., None], arguments: Any, inherited: Sequence[Connection]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    _close(inherited)
    target(*arguments)
    os._exit(0)


def _supervise(connections: Sequence[Connection], warm_up: Callable[[], None]) -> None:
    gc.disable()
    with suppress(Exception):  # The work itself will meet the error, and report it.
        warm_up()
    gc.freeze()
    gc.enable()
    workers = []
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    try:
        for at, connection in enumerate(connections):
            workers.append(_start(_serve, (connection,), inherited=connections[at + 1 :]))
            connection.close()
        owner = multiprocessing.parent_process()
        assert owner is not None
        wait([process.sentinel for process in (owner, *workers)])  # Until any of them ends.
    finally:
        for worker in workers:
            worker.kill()
            worker.join()
        os._exit(0)


def _serve(connection: Connection) -> None:
    with suppress(EOFError, OSError):
        while True:
            function, *arguments = connection.recv()
            try:
                result = function(*arguments)
            except Exception as error:
                result = error
            connection.send(result)


def _close(connections: Sequence[Connection]) -> None:
    for connection in connections:
        connection.close()


@contextmanager
def _deaf_to_interrupts() -> Iterator[None]:
    """Ctrl-C reaches every process. One started in here does not hear it; ours does, after."""
    if sys.platform == "win32":
        yield
        return
    if not _can_fork():
        resource_tracker.ensure_running()  # Or spawning would start it, and lift the block.
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)
