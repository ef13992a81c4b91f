"""Peak memory of `whosaid run` at a million (session, system) pairs, and at a fifth of that.

    python benchmarks/memory.py [--sessions 100000] [--systems 10] [--per-file 1000]

The sessions are generated clips of about 30 words, scored with the default settings. The smaller
job is run twice: with a fifth of the sessions, and with a fifth of the systems. It exits 1 if the
large one passes 1 GB, or takes over a quarter more than a smaller one.
"""

import argparse
import random
import sys
import tempfile
from pathlib import Path

import msgspec
from scale import measure

LIMIT, GROWTH = 1e9, 1.25
WORDS = [a + b + c for a in "bdfgklmnprst" for b in "aeiou" for c in ("", "n", "ra", "lis")]


def generate(folder: Path, sessions: int, systems: int, per_file: int) -> None:
    """Each side in five folders, of which the first holds a fifth of the sessions."""
    rng = random.Random(0)
    for file, first in enumerate(range(0, sessions, per_file)):
        rows = [
            {"session_id": f"clip{number:07}", "speaker": "ABC"[turn % 3]}
            | {"start_time": 3.0 * turn, "end_time": 3.0 * turn + 2.5}
            | {"words": " ".join(rng.choices(WORDS, k=rng.randint(2, 12)))}
            for number in range(first, min(first + per_file, sessions))
            for turn in range(4)
        ]
        for side in ("reference", *(f"s{n}" for n in range(systems))):
            changes = ({"speaker": "A"}, {"words": rng.choice(WORDS)}, *[{}] * 8)
            own = rows if side == "reference" else [row | rng.choice(changes) for row in rows]
            path = folder / side / str(file % 5) / f"{file}.json"
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(msgspec.json.encode(own))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--sessions", type=int, default=100_000)
    parser.add_argument("--systems", type=int, default=10)
    parser.add_argument("--per-file", type=int, default=1_000, help="sessions in one file")
    args = parser.parse_args()
    peaks = []
    with tempfile.TemporaryDirectory() as folder:
        generate(Path(folder), args.sessions, args.systems, args.per_file)
        for part, systems in (("/0", args.systems), ("", args.systems // 5), ("", args.systems)):
            job = Path(folder, "job.toml")
            lines = [f'corpora.clips.reference = "reference{part}"']
            job.write_text(
                "\n".join(lines + [f'systems.s{n} = "s{n}{part}"' for n in range(systems)])
            )
            _, wall, _, memory = measure(job, None)
            sessions = args.sessions // 5 if part else args.sessions
            print(f"{sessions:,} sessions, {systems} systems: {wall:.0f} s, {memory / 1e6:,.0f} MB")
            peaks.append(memory)
    return int(peaks[-1] > min(LIMIT, GROWTH * min(peaks)))


if __name__ == "__main__":
    sys.exit(main())
