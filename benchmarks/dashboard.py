"""Time `whosaid report`, as a whole process, on a year of nightly runs: 10 systems, 3 corpora.

    python benchmarks/dashboard.py [FOLDER]

The counts are invented. A FOLDER keeps the history and the page, and is reused.
"""

import resource
import subprocess
import sys
import tempfile
import time
from datetime import UTC, datetime, timedelta
from itertools import chain
from pathlib import Path

import numpy as np

from whosaid.results import store
from whosaid.results.pooling import pool, with_rates
from whosaid.results.run import Run
from whosaid.results.schema import TABLES, Block, Row
from whosaid.settings import Settings

NIGHTS, SYSTEMS, SPEAKERS = 365, 10, 4
SESSIONS = {"meetings": 16, "calls": 100, "dinners": 10}
MOST_SECONDS, MOST_BYTES = 5, 5_000_000


def score(night: int, corpus: str, system: int, settings: Settings) -> list[Block]:
    fixed, nightly = np.random.default_rng(len(corpus)), np.random.default_rng([night, system])
    words = fixed.integers(500, 2_000, (SESSIONS[corpus], SPEAKERS))
    level = (0.14 + 0.022 * system) * (0.85 if night > 40 * system else 1)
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
    return [Block(table, row) for table in rows for row in rows[table]]


def write_history(output: str) -> None:
    for night in range(NIGHTS):
        at = datetime(2026, 1, 1, 2, tzinfo=UTC) + timedelta(days=night)
        run = Run(f"{at:%Y-%m-%d}", "0", at, "benchmark")
        settings = Settings.of(normalizer="basic" if night < 200 else "english")
        scores = [score(night, c, system, settings) for c in SESSIONS for system in range(SYSTEMS)]
        store.write(output, run, run.stamped(chain(*scores), settings))


def main(folder: Path) -> int:
    results, page = folder / "results", folder / "report.html"
    if not results.exists():
        write_history(str(results))
    command = [sys.executable, "-m", "whosaid", "report", str(results), "--output", str(page)]
    start = time.perf_counter()
    subprocess.run(command, check=True)
    seconds, used = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN)
    size = page.stat().st_size
    print(f"{seconds:.2f} s ({used.ru_utime + used.ru_stime:.2f} s of CPU), {size / 1e6:.2f} MB")
    return int(seconds >= MOST_SECONDS or size >= MOST_BYTES)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(main(Path(sys.argv[1] if len(sys.argv) > 1 else scratch)))
