"""Memory and time per word of `whosaid run` with default settings, on a generated corpus.

    python benchmarks/scale.py                                # 100 million words, and a tenth
    python benchmarks/scale.py --words 1e7 --workers 1 2      # one core against two

It exits 1 if the run passes 2 GB, or takes over 1.3 times as long a word as on a tenth.
The full size needs about 7 GB of temporary disk, which is freed afterwards.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np
import pyarrow.parquet as pq

SESSION_WORDS = 5_000
SPEAKERS = 4
MEMORY_LIMIT = 2e9
SLOWDOWN_LIMIT = 1.3


class Measure(NamedTuple):
    words: int
    wall: float
    cpu: float
    memory: int


def generate(folder: Path, sessions: int) -> None:
    """A reference and a hypothesis file a session, and a job for all of them and for a tenth.

    Words follow Zipf's law. A tenth are misheard, and 3% of turns go to the wrong speaker.
    """
    random = np.random.default_rng(0)
    syllables = [a + b for a in "bdfgklmnprstvz" for b in "aeiou"]
    common = ["the", "and", "you", "that", "it", "to", "of", "is", "we", "in", "this", "have"]
    made_up = ["".join(random.choice(syllables, 2 + n % 2)) for n in range(30_000)]
    vocabulary = np.array(common + made_up, object)
    odds = np.cumsum(1 / np.arange(1, len(vocabulary) + 1))

    def draw(count):
        return vocabulary[np.searchsorted(odds, random.random(count) * odds[-1])]

    for number in range(sessions):
        said, misheard = draw(SESSION_WORDS), random.random(SESSION_WORDS) < 0.1
        heard = said.copy()
        heard[misheard] = draw(misheard.sum())
        cuts = np.flatnonzero(random.random(SESSION_WORDS - 1) < 1 / 12) + 1
        turns = list(zip([0, *cuts.tolist()], [*cuts.tolist(), SESSION_WORDS], strict=True))
        speakers = random.integers(SPEAKERS, size=len(turns))
        labels = (speakers + 1 + (random.random(len(turns)) < 0.03)) % SPEAKERS
        for side, words, who in (("reference", said, speakers), ("hypothesis", heard, labels)):
            words = words.tolist()
            segments = [
                {
                    "session_id": f"s{number}",
                    "speaker": f"{side[0]}{speaker}",
                    "start_time": start / 2.5,
                    "end_time": end / 2.5,
                    "words": " ".join(words[start:end]).capitalize() + ".",
                }
                for (start, end), speaker in zip(turns, who.tolist(), strict=True)
            ]
            path = folder / side / str(number % 10) / f"s{number}.json"
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(msgspec.json.encode(segments))
    for name, part in (("whole", ""), ("tenth", "/0")):
        job = f'[corpora.made]\nreference = "reference{part}"\n[systems]\na = "hypothesis{part}"\n'
        (folder / f"{name}.toml").write_text(job)


def tree_memory(root: int) -> int:
    """The resident bytes of a process and its descendants. A shared page counts in each."""
    listing = subprocess.check_output(["ps", "-A", "-o", "pid=,ppid=,rss="], text=True)
    rows = [tuple(map(int, line.split())) for line in listing.splitlines()]
    tree = {root}
    while more := {pid for pid, parent, _ in rows if parent in tree} - tree:
        tree |= more
    return 1024 * sum(resident for pid, _, resident in rows if pid in tree)


def measure(job: Path, workers: int | None) -> Measure:
    output = Path(tempfile.mkdtemp(dir=job.parent))
    command = [sys.executable, "-m", "whosaid", "run", str(job), "--output", str(output)]
    command += ["--workers", str(workers)] if workers else []
    began, peak = time.monotonic(), 0
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    while not (ended := os.wait4(process.pid, os.WNOHANG))[0]:
        peak = max(peak, tree_memory(process.pid))
        time.sleep(0.1)
    wall, (_, status, usage) = time.monotonic() - began, ended
    if status:
        sys.exit("the run failed")
    words = sum(pq.read_table(output / "corpora")["hyp_words"].to_pylist())
    return Measure(words, wall, usage.ru_utime + usage.ru_stime, peak)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--words", type=float, default=1e8, help="hypothesis words (default: 1e8)")
    parser.add_argument("--workers", type=int, nargs="+", default=[None], help="counts to try")
    args = parser.parse_args()
    sessions = max(10, round(args.words / SESSION_WORDS))
    passed = True
    with tempfile.TemporaryDirectory() as folder:
        generate(Path(folder), sessions)
        print(f"{sessions:,} sessions, each a reference file and a hypothesis file")
        for workers in args.workers:
            tenth, whole = (measure(Path(folder, f"{n}.toml"), workers) for n in ("tenth", "whole"))
            for words, wall, cpu, memory in (tenth, whole):
                print(
                    f"workers {workers or 'default'}: {words:>11,} words, {wall:6.1f} s "
                    f"({wall / words * 1e6:.2f} µs a word), CPU {cpu:6.1f} s "
                    f"({cpu / words * 1e6:.2f} µs a word), peak {memory / 1e6:,.0f} MB"
                )
            growth = whole.words / tenth.words
            wall, cpu = whole.wall / tenth.wall / growth, whole.cpu / tenth.cpu / growth
            print(f"time per word against a tenth: {wall:.2f}x, CPU {cpu:.2f}x", flush=True)
            passed &= whole.memory < MEMORY_LIMIT and wall <= SLOWDOWN_LIMIT
    return int(not passed)


if __name__ == "__main__":
    sys.exit(main())
