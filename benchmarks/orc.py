"""ORC-WER and its kin against MeetEval, from rows in memory to totals, in CPU seconds.

MeetEval's exact search runs in a child process, within limits on memory and time.
"""

import gzip
import json
import logging
import multiprocessing
import os
import resource
import signal
import time
import warnings
from decimal import Decimal

import meeteval
from timing import Race, require_equal
from workloads import DATA, REFERENCES, sessions, supervisions, system

import whosaid
from whosaid import text

PEER_BYTES = 6 * 2**30
PEER_SECONDS = int(os.environ.get("WHOSAID_BENCH_SECONDS", "10"))
"""For one session."""
EVERY = 1 if os.environ.get("WHOSAID_BENCH_ALL") else 5
"""MeetEval tries one NOTSOFAR-1 session in so many."""

logging.disable(logging.WARNING)  # MeetEval warns of each speaker who overlaps themselves.


def _normalized(rows, name):
    normalize = text.load(name)
    return [row | {"words": normalize(row["words"])} for row in rows]


def _ami():
    sides = supervisions(REFERENCES["ami-test"]), system("alpha", "ami-test")
    return [sessions(_normalized(rows, "basic")) for rows in sides]


def _notsofar():
    for name in ("ref", "tcp_wer_hyp"):
        files = sorted(DATA.glob(f"real/notsofar1/*/{name}.json.gz"))
        rows = [row for file in files for row in json.loads(gzip.decompress(file.read_bytes()))]
        yield dict(sorted(sessions(_normalized(rows, "chime8")).items()))


def _seglst(rows):
    times = "start_time", "end_time"
    return meeteval.io.SegLST([row | {t: Decimal(str(row[t])) for t in times} for row in rows])


def _timed(work):
    began = time.process_time()
    return work(), time.process_time() - began


def _ours(sides, ids, metric, rounds):
    """The rows of `sessions`, and the least time. An earlier call loads the kernels."""
    reference, hypothesis = ([row for id in ids for row in side[id]] for side in sides)
    options = {"metrics": metric, "normalizer": "none"}
    with warnings.catch_warnings(action="ignore"):
        whosaid.evaluate(*(side[ids[0]] for side in sides), **options)
        runs = [
            _timed(lambda: whosaid.evaluate(reference, hypothesis, **options))
            for _ in range(rounds)
        ]
    return {row["session"]: row for row in runs[0][0].rows("sessions")}, min(t for _, t in runs)


def _in_child(reference, hypothesis, pipe):
    resource.setrlimit(resource.RLIMIT_AS, (PEER_BYTES, PEER_BYTES))
    signal.setitimer(signal.ITIMER_PROF, PEER_SECONDS)
    try:
        sides = _seglst(reference), _seglst(hypothesis)
        pipe.send(_timed(lambda: meeteval.wer.time_constrained_orc_wer(*sides, collar=5).errors))
    except MemoryError:
        pass


def _exactly_by_meeteval(reference, hypothesis):
    """One session's errors and seconds, or None if it does not finish."""
    ours, theirs = multiprocessing.Pipe(duplex=False)
    child = multiprocessing.get_context("fork").Process(
        target=_in_child, args=(reference, hypothesis, theirs)
    )
    child.start()
    child.join()
    return ours.recv() if ours.poll() else None


def _exact_race(corpus, sides, every, goal):
    tried = {id: _exactly_by_meeteval(*(s[id] for s in sides)) for id in list(sides[0])[::every]}
    done = {id: result for id, result in tried.items() if result}
    rows, seconds = _ours(sides, list(done), "tcorcwer", rounds=3)
    work = f"tcORC-WER, {corpus}"
    for column in ("tcorc_errors", "tcorc_lower_bound"):
        ours = {id: row[column] for id, row in rows.items()}
        require_equal(work, ours, {id: errors for id, (errors, _) in done.items()})
    note = f"MeetEval finished {len(done)} of {len(tried)} sessions"
    return Race(work, "MeetEval", seconds, sum(t for _, t in done.values()), goal, note)


def tcorcwer():
    yield _exact_race("NOTSOFAR-1", list(_notsofar()), EVERY, 100)
    yield _exact_race("ami-test", _ami(), 1, 20)


def orcwer():
    """Without times MeetEval's exact search runs out of memory, so the peer is its greedy one."""
    sides = _ami()
    for name, title, greedy in (
        ("orc", "ORC-WER", meeteval.wer.greedy_orc_word_error_rate),
        ("dicp", "DI-cpWER", meeteval.wer.greedy_di_cp_word_error_rate),
    ):
        rows, seconds = _ours(sides, list(sides[0]), f"{name}wer", rounds=1)
        pairs = {id: [_seglst(side[id]) for side in sides] for id in rows}
        theirs, peer = _timed(lambda: {id: greedy(*pairs[id]).errors for id in pairs})  # noqa: B023
        above = [id for id, row in rows.items() if row[f"{name}_errors"] > theirs[id]]
        require_equal(f"{title}, sessions above the greedy figure", above, [])
        errors, bound = (
            sum(row[f"{name}_{column}"] for row in rows.values())
            for column in ("errors", "lower_bound")
        )
        note = f"{errors:,} errors, bound {bound:,}; greedy {sum(theirs.values()):,}"
        yield Race(f"{title}, ami-test", "MeetEval's greedy search", seconds, peer, 0.5, note)
