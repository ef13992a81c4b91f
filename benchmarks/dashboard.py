"""Time `whosaid check`, `compare` and `report` as whole processes, on invented counts.

    python benchmarks/dashboard.py [FOLDER]

One history is a year of nightly runs of 10 systems on 3 corpora; two are leaderboards of 50 and
200 systems. A FOLDER keeps the histories and the pages, and is reused.
"""

import os
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from datetime import UTC, datetime, timedelta
from itertools import chain
from pathlib import Path

import numpy as np

from whosaid import History, accept
from whosaid.results import store
from whosaid.results.pooling import pool, with_rates
from whosaid.results.run import Run
from whosaid.results.schema import TABLES, Block, Row
from whosaid.settings import Settings

SPEAKERS = 4
HISTORIES = {"year": (365, 10, 5), "50-systems": (2, 50, 5), "200-systems": (2, 200, 10)}
"""Nights, systems, and the seconds that a command may take."""
SESSIONS = {"meetings": 16, "calls": 100, "dinners": 10}
MOST_PAGE, MOST_MEMORY = 5e6, 1e9


def score(night: int, corpus: str, system: int, settings: Settings) -> list[Block]:
    fixed, nightly = np.random.default_rng(len(corpus)), np.random.default_rng([night, system])
    words = fixed.integers(500, 2_000, (SESSIONS[corpus], SPEAKERS))
    level = (0.14 + 0.022 * (system % 10) + 0.0005 * (system // 10)) * (
        0.85 if night > 40 * system else 1
    )
    errors = nightly.binomial(words, level * fixed.uniform(0.6, 1.5, (len(words), 1)))
    key = {"corpus": corpus, "system": f"system-{system}", "signature": settings.signature}
    key["reference_digest"] = f"{len(corpus):016x}"

    def counts(words: int, errors: int) -> Row:
        moved = errors // (2 + system % 3)
        parts = {"cp_attribution_errors": moved, "cp_recognition_errors": errors - moved}
        return with_rates({"ref_words": words, "hyp_words": words, "cp_errors": errors} | parts)

    sessions, speakers = [], []
    for number, (said, wrong) in enumerate(zip(words.tolist(), errors.tolist(), strict=True)):
        place = key | {"session": f"{corpus}-{number:03}"}
        whole = {"sessions": 1, "missing_sessions": 0, "speaker_count_difference": 0}
        whole |= {"ref_speakers": SPEAKERS, "hyp_speakers": SPEAKERS, "missing": False}
        sessions.append(place | with_rates(whole | counts(sum(said), sum(wrong))))
        speakers += [
            place
            | {"ref_speaker": f"P{n}", "hyp_speaker": str(n), "mapped_by": "cpwer"}
            | {name: n for name, n in counts(*own).items() if name in TABLES["speakers"]}
            for n, own in enumerate(zip(said, wrong, strict=True))
        ]
    about = {"status": "ok", "headline": "cpwer", "hypothesis_digest": f"{night:016x}"}
    about |= {"reference_path": f"{corpus}.jsonl", "hypothesis_path": f"{system}/{corpus}.json"}
    rows = {"corpora": [key | about | pool(sessions)], "sessions": sessions, "speakers": speakers}
    return [
        Block(table, {name: row[name] for name in row.keys() & TABLES[table].keys()})
        for table in rows
        for row in rows[table]
    ]


def write_history(output: str, nights: int, systems: int) -> None:
    for night in range(nights):
        at = datetime(2026, 1, 1, 2, tzinfo=UTC) + timedelta(days=night)
        run = Run(f"{at:%Y-%m-%d}", "0", at, "benchmark")
        settings = Settings.of(normalizer="basic" if night < 200 else "english")
        scores = [score(night, c, system, settings) for c in SESSIONS for system in range(systems)]
        store.write(output, run, run.stamped(chain(*scores), settings))
        if night == 200:
            accept(History.read(output), None)


def timed(most_seconds: float, *arguments: object) -> bool:
    """Print a command's cost, and return whether it is within the bounds."""
    command = [sys.executable, "-m", "whosaid", *map(str, arguments)]
    start = time.perf_counter()
    _, status, used = os.wait4(subprocess.Popen(command, stdout=subprocess.DEVNULL).pid, 0)
    seconds, cpu = time.perf_counter() - start, used.ru_utime + used.ru_stime
    memory = used.ru_maxrss * 1024
    print(f"  {arguments[0]}: {seconds:.2f} s ({cpu:.2f} s of CPU), {memory / 1e6:.0f} MB")
    finished = status == 0 or arguments[0] == "check"  # A night may fail by chance.
    return finished and seconds < most_seconds and memory < MOST_MEMORY


def main(folder: Path) -> int:
    within = []
    for name, (nights, systems, seconds) in HISTORIES.items():
        results, page = folder / name, folder / f"{name}.html"
        if not results.exists():
            # Apart, since a command's peak memory starts from that of this process.
            with ProcessPoolExecutor(1) as apart:
                apart.submit(write_history, str(results), nights, systems).result()
        print(name)
        within += [timed(seconds, "check", results), timed(seconds, "compare", results)]
        within += [
            timed(seconds, "report", results, "--output", page),
            page.stat().st_size < MOST_PAGE,
        ]
        print(f"  the page: {page.stat().st_size / 1e6:.2f} MB")
    return int(not all(within))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(main(Path(sys.argv[1] if len(sys.argv) > 1 else scratch)))
