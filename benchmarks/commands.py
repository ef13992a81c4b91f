"""Whole processes, start-up included, against the peers' processes."""

import json
import os
import subprocess
import sys
import tempfile
from collections import Counter
from functools import partial
from pathlib import Path

import pyarrow.parquet as pq
from timing import Race, fastest, require_equal
from workloads import (
    DATA,
    REFERENCES,
    SYSTEMS,
    all_of_ami,
    ami_clips,
    degraded,
    notsofar_clips,
    sessions,
    supervisions,
    system,
    system_path,
)

from whosaid import text

BIN = Path(sys.executable).parent
_scratch = tempfile.TemporaryDirectory()
SCRATCH = Path(_scratch.name)


def output(*command):
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def peak_megabytes(*command):
    """The largest resident size of a command, measured from a small parent of its own."""
    script = (
        "import resource, subprocess, sys;"
        "subprocess.run(sys.argv[1:], capture_output=True, check=True);"
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    return int(output(sys.executable, "-c", script, *command)) / 1024


def saved(name, rows, normalize=str):
    path = SCRATCH / f"{name}.json"
    path.write_text(json.dumps([row | {"words": normalize(row["words"])} for row in rows]))
    return path


def score():
    for corpus, manifest in REFERENCES.items():
        yield _score_race(
            corpus, saved("ref", supervisions(manifest)), saved("hyp", system("alpha", corpus))
        )


def meeteval_errors(ref, hyp):
    output(sys.executable, "-m", "meeteval.wer", "cpwer", "-r", ref, "-h", hyp)
    return json.loads(hyp.with_name(f"{hyp.stem}_cpwer.json").read_text())["errors"]


def _score_race(corpus, ref, hyp, goal=5, rounds=3):
    command = BIN / "whosaid", "score", ref, hyp, "--normalizer=none", "--json"

    def ours():
        return json.loads(output(*command))[0]["cp_errors"]

    (errors,), (seconds,) = fastest(ours, rounds=5)
    (expected,), (theirs,) = fastest(lambda: meeteval_errors(ref, hyp), rounds=rounds)
    require_equal(work := f"`whosaid score`, {corpus}", errors, expected)
    return Race(
        work, "meeteval-wer", seconds, theirs, goal, f"peak {peak_megabytes(*command):.0f} MB"
    )


def job(corpora, metrics=("cpwer", "tcpwer"), normalizer="chime8"):
    """A job file for {corpus: (reference, {system: hypothesis})}."""
    lines = [f"normalizer = '{normalizer}'", f"metrics = {list(metrics)}"]
    for corpus, (reference, hypotheses) in corpora.items():
        lines.append(f"corpora.{corpus}.reference = '{reference}'")
        lines += [f"systems.{name}.{corpus} = '{path}'" for name, path in hypotheses.items()]
    path = Path(tempfile.mkdtemp(dir=SCRATCH)) / "job.toml"
    path.write_text("\n".join(lines))
    return path


def run_seconds(*runs, rounds=3):
    contenders = [lambda run=run: output(BIN / "whosaid", "run", *run) for run in runs]
    return fastest(*contenders, rounds=rounds)[1]


def peer(name, normalizer, *sides):
    """The peer's totals and seconds. Its SegLST files are made beforehand, at no cost to it."""
    normalize = text.load("chime8") if normalizer == "none" else str
    paths = [saved(f"side{at}", rows, normalize) for at, rows in enumerate(sides)]
    script = Path(__file__).with_name("peer_night.py")
    (printed,), (seconds,) = fastest(
        lambda: output(sys.executable, script, name, normalizer, *paths), rounds=1
    )
    return tuple(map(int, printed.split())), seconds


def night(work, goals, path, sample, scale, note):
    """Race a job against the peers, which score `sample`: {(corpus, system): (ref, hyp)}."""
    (ours,) = run_seconds([path])
    stored = pq.read_table(next((path.parent / "results" / "sessions").iterdir())).to_pylist()
    for (name, title), goal in zip(
        {"meeteval": "MeetEval", "agwer": "agwer"}.items(), goals, strict=True
    ):
        theirs, drift = 0, 0
        for key, sides in sample.items():
            ids = sessions(sides[0])
            rows = [r for r in stored if (r["corpus"], r["system"]) == key and r["session"] in ids]
            cp, tcp = (sum(row[column] for row in rows) for column in ("cp_errors", "tcp_errors"))
            totals, _ = peer(name, "none", *sides)
            # agwer computes in floats, so a word exactly on the collar's edge may fall either way.
            require_equal(work, (cp, tcp if name == "meeteval" else totals[1]), totals)
            drift += abs(totals[1] - tcp)
            theirs += peer(name, "whisper", *sides)[1]
        off = f"; agwer's tcpWER totals are off by {drift}" if drift else ""
        yield Race(work, title, ours, theirs * scale, goal, note + off)


def _both_corpora():
    return {
        corpus: (manifest, {name: system_path(name, corpus) for name in SYSTEMS})
        for corpus, manifest in REFERENCES.items()
    }


def nightly():
    timed = SYSTEMS if os.environ.get("WHOSAID_BENCH_ALL") else ("alpha", "charlie")
    sample = {
        (corpus, name): (supervisions(manifest), system(name, corpus))
        for corpus, manifest in REFERENCES.items()
        for name in timed
    }
    note = f"peer timed on {len(timed)} of the 6 systems"
    work = "`whosaid run`, both corpora, 6 systems"
    yield from night(work, (30, 10), job(_both_corpora()), sample, 6 / len(timed), note)


def breakdown():
    plain, full = (job(_both_corpora(), ("cpwer", "wer", *extra)) for extra in ([], ["breakdown"]))
    yield Race("The same with `breakdown`", "itself without", *run_seconds([full], [plain]), 0.5)


def terms():
    """A thousand terms: PriMock57's own, or AMI's commonest long words, and Earnings-21's names."""
    names, calls = DATA / "real/earnings21/terms.txt", DATA / "real/primock57"
    said = (row["words"].lower().split() for row in supervisions(REFERENCES["ami-test"]))
    common = Counter(word for words in said for word in words if len(word) > 7).most_common(500)
    medical = [line.split(",")[0] for line in (calls / "terms.csv").read_text().splitlines()[1:]]
    systems = {path.name.split("-")[0]: path for path in (calls / "systems").iterdir()}
    for work, corpora, own in (
        ("PriMock57, 7 systems", {"calls": (calls / "textgrids", systems)}, medical),
        ("both corpora, 6 systems", _both_corpora(), [word for word, _ in common]),
    ):
        plain, full = (job(corpora, ("cpwer", "wer", "breakdown"), "auto") for _ in range(2))
        listed = [*own, *names.read_text().splitlines()][:1000]
        full.with_name("terms.txt").write_text("\n".join(listed))
        full.write_text(f"terms = 'terms.txt'\n{full.read_text()}")
        times = run_seconds([full], [plain], rounds=5)
        yield Race(f"`whosaid run` with 1,000 terms, {work}", "itself without", *times, 0.91)


def all_ami():
    folder, reference = all_of_ami()
    systems = {f"s{n}": degraded(reference, n, 0.05 + 0.03 * n, 0.02 * n) for n in range(10)}
    paths = {name: saved(name, rows) for name, rows in systems.items()}
    path = job({"ami": (f"{folder.name}/*.jsonl.gz", paths)})

    work = f"`whosaid run`, {len(sessions(reference))} AMI meetings, 10 systems"
    sample = {("ami", "s4"): (reference, systems["s4"])}
    yield from night(work, (150, 50), path, sample, 10, "peer timed on 1 of the 10 systems")
    command = BIN / "whosaid", "run", path
    _, times = fastest(
        lambda: output(*command), lambda: output("taskset", "-c", "0", *command), rounds=2
    )
    yield Race("The same on two cores", "itself on one", *times, 1.6)


def clips():
    reference = ami_clips()
    ref = saved("clips", reference)
    systems = {f"s{n}": degraded(reference, n, 0.05 + 0.03 * n, 0.02 * n) for n in range(10)}
    paths = {name: saved(name, rows) for name, rows in systems.items()}
    yield _score_race("10,000 AMI clips", ref, paths["s4"], goal=10, rounds=2)
    real = (saved(*side) for side in zip(("ref", "hyp"), notsofar_clips(), strict=True))
    yield _score_race("10,000 NOTSOFAR-1 clips", *real, goal=10, rounds=2)

    path = job({"clips": (ref, paths)}, ["cpwer"], "none")
    (ours,) = run_seconds([path])
    stored = pq.read_table(next((path.parent / "results" / "corpora").iterdir())).to_pylist()
    work, theirs = "`whosaid run`, the AMI clips, 10 systems", 0
    for row in (stored[2], stored[7]):
        peer_run = partial(meeteval_errors, ref, paths[row["system"]])
        (errors,), (seconds,) = fastest(peer_run, rounds=1)
        require_equal(work, row["cp_errors"], errors)
        theirs += 5 * seconds
    yield Race(work, "meeteval-wer", ours, theirs, 10, "peer timed on 2 of the 10 systems")

    def whole(rows):
        return [row | {"session_id": row["session_id"].partition("-")[0]} for row in rows]

    meetings = (
        saved("meetings", whole(reference)),
        saved("long", degraded(whole(reference), 4, 0.17, 0.08)),
    )
    short, long = (
        job({"ami": (said, {"s4": written})}, ("cpwer", "wer", "breakdown"), "english")
        for said, written in ((ref, paths["s4"]), meetings)
    )
    work = "`whosaid run`, the AMI clips, default normalizer and `breakdown`"
    yield Race(work, "the same words as meetings", *run_seconds([short], [long]), 0.5)
