"""The benchmarks' inputs: real corpora as SegLST rows, and systems made from them."""

import gzip
import json
import os
import random
import subprocess
import sys
import tempfile
from collections import defaultdict
from functools import cache
from pathlib import Path

DATA = Path(os.environ.get("WHOSAID_DATA", Path(__file__).parents[2] / "shared" / "data"))
REFERENCES = {
    "ami-test": DATA / "ami" / "ami-sdm_supervisions_test.jsonl.gz",
    "chime6-dev": DATA / "chime6" / "chime6-mdm_supervisions_dev.jsonl.gz",
}
SYSTEMS = ("alpha", "bravo", "charlie", "delta", "speakers-only", "words-only")


def system_path(system, corpus):
    return DATA / "systems" / system / f"{corpus}.seglst.json.gz"


def system(name, corpus):
    return json.loads(gzip.decompress(system_path(name, corpus).read_bytes()))


@cache
def supervisions(path):
    """A Lhotse manifest as SegLST rows."""
    return [
        {
            "session_id": row["recording_id"],
            "speaker": row["speaker"],
            "start_time": row["start"],
            "end_time": round(row["start"] + row["duration"], 6),
            "words": row["text"],
        }
        for row in map(json.loads, gzip.decompress(path.read_bytes()).splitlines())
    ]


def sessions(rows):
    grouped = defaultdict(list)
    for row in sorted(rows, key=lambda row: row["start_time"]):
        grouped[row["session_id"]].append(row)
    return dict(grouped)


def clips(rows, shift=0):
    """The rows with a session for each 30 s, by when each segment starts."""
    return [
        row
        | {"session_id": f"{row['session_id']}-{shift}-{(row['start_time'] + shift) // 30:03.0f}"}
        for row in rows
    ]


def first_clips(reference, hypothesis, count=10_000):
    ids = set(list({row["session_id"]: None for row in reference})[:count])
    assert len(ids) == count
    return ([row for row in side if row["session_id"] in ids] for side in (reference, hypothesis))


@cache
def all_of_ami():
    """The folder of all its manifests, which lasts as long as this process, and their rows."""
    folder = tempfile.TemporaryDirectory()
    archive = DATA / "ami" / "ami_public_manual_1.6.2.zip"
    command = sys.executable, "-m", "whosaid", "prepare", "ami", archive, folder.name
    subprocess.run(command, check=True, capture_output=True)
    manifests = sorted(Path(folder.name).glob("*.jsonl.gz"))
    return folder, [row for path in manifests for row in supervisions(path)]


@cache
def ami_clips():
    """10,000 clips of the meetings outside AMI test, on which whosaid's speed was tuned."""
    tuned_on = sessions(supervisions(REFERENCES["ami-test"]))
    rows = [row for row in all_of_ami()[1] if row["session_id"] not in tuned_on]
    return next(first_clips(clips(rows), []))


@cache
def notsofar_clips():
    """10,000 clips of a reference and a real recognizer's output, cut at a dozen offsets."""
    sides = []
    for name in ("ref", "tcp_wer_hyp"):
        rows = [
            {key: row[key] for key in ("speaker", "words", "start_time", "end_time")}
            | {"session_id": path.parent.name}
            for path in sorted(DATA.glob(f"real/notsofar1/*/{name}.json.gz"))
            for row in json.loads(gzip.decompress(path.read_bytes()))
        ]
        sides.append([row for shift in range(0, 24, 2) for row in clips(rows, shift)])
    in_both = sessions(sides[0]).keys() & sessions(sides[1]).keys()
    return tuple(first_clips(*([r for r in side if r["session_id"] in in_both] for side in sides)))


def speaker_texts(rows):
    """One session's rows as {speaker: text}."""
    said = defaultdict(list)
    for row in rows:
        said[row["speaker"]].append(row["words"])
    return {speaker: " ".join(texts) for speaker, texts in said.items()}


def degraded(rows, seed, word_errors=0.15, speaker_errors=0.1):
    """A made-up system: the rows with some words changed and some segments on another speaker."""
    rng = random.Random(seed)
    vocabulary = [word for row in rows for word in row["words"].split()]
    made = []
    for segments in sessions(rows).values():
        speakers = sorted({row["speaker"] for row in segments})
        for row in segments:
            words = []
            for word in row["words"].split():
                if rng.random() >= word_errors:
                    words.append(word)
                else:
                    other = rng.choice(vocabulary)
                    words += rng.choice([[], [other], [other], [word, other]])
            speaker = rng.choice(speakers) if rng.random() < speaker_errors else row["speaker"]
            made.append(
                row | {"speaker": f"spk{speakers.index(speaker)}", "words": " ".join(words)}
            )
    return made
