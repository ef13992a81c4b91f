"""NIST's conventions against NIST's own programs, from Debian's package sctk."""

import random
import re
import shutil
import subprocess

import pytest
from transcripts import evaluate, write

pytestmark = pytest.mark.skipif(not shutil.which("sctk"), reason="sctk is not installed")


def sctk(*arguments):
    done = subprocess.run(["sctk", *map(str, arguments)], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def turns(rng, session, prefix):
    """Each speaker's turns never overlap, since md-eval refuses that, but some touch."""
    for speaker in range(rng.randint(1, 4)):
        at = rng.randrange(5_000)
        for _ in range(rng.randint(1, 8)):
            length = rng.randint(50, rng.choice([600, 6_000]))
            yield f"SPEAKER {session} 1 {at / 1e3} {length / 1e3} <NA> <NA> {prefix}{speaker} <NA>"
            at += length + rng.choice([0, rng.randrange(6_000)])


@pytest.mark.parametrize(
    ("collar", "skip_overlap"), [(0, False), (0.1, False), (0.25, False), (0.25, True), (1, False)]
)
def test_dscore_equals_md_eval(tmp_path, collar, skip_overlap):
    rng = random.Random(f"{collar} {skip_overlap}")
    ids = [f"m{at:02}" for at in range(40)]
    # Each session ends in a turn that the collars leave something of, as md-eval needs.
    ref = [f"SPEAKER {id} 1 200 9 <NA> <NA> last <NA>" for id in ids]
    ref += [f"NOSCORE {id} 1 {rng.uniform(1, 20):.4f} 3 <NA> <NA> <NA> <NA>" for id in ids[::3]]
    ref += [line for id in ids for line in turns(rng, id, "r")]
    hyp = [line for id in ids for line in turns(rng, id, "h")]
    files = [write(tmp_path / name, "\n".join(s)) for name, s in (("r.rttm", ref), ("h.rttm", hyp))]
    uem = write(tmp_path / "all.uem", "".join(f"{id} 1 0 300\n" for id in ids))
    flags = ["-af", "-c", collar, "-u", uem, *["-1"] * skip_overlap]
    report = sctk("md-eval", *flags, "-r", files[0], "-s", files[1])

    options = {"der_collar": collar, "skip_overlap": skip_overlap}
    ours = evaluate(*files, protocol="dscore", **options).rows("sessions")
    for column, title in {
        "der_total": "SCORED SPEAKER TIME",
        "der_missed": "MISSED SPEAKER TIME",
        "der_false_alarm": "FALARM SPEAKER TIME",
        "der_confusion": "SPEAKER ERROR TIME",
    }.items():
        theirs = list(map(float, re.findall(rf"{title} =\s*([\d.]+)", report)))[:-1]
        assert [found[column] for found in ours] == pytest.approx(theirs, abs=0.0051), column


def utterance(rng):
    """A line of an STM, and a reading of it with a few errors. No word is said twice."""
    words = iter(f"w{number}" for number in range(1_000))
    written, said = [], []
    for _ in range(rng.randint(1, 12)):
        options = [[next(words) for _ in range(rng.randint(0, 3))] for _ in range(3)]
        if rng.random() < 0.5:
            written.append("{ " + " / ".join(" ".join(one) or "@" for one in options) + " }")
            said += rng.choice(options)
        else:
            written.append(f"({(word := next(words))})")
            said += [word] * rng.randint(0, 1)
        first, middle, last = (next(words) for _ in range(3))
        written += [first, middle, last]
        said += [first, *rng.choice([[middle], [middle], [], ["x"], [middle, "x"]]), last]
    return " ".join(written), said


def test_alternatives_and_ignored_segments_equal_sclite(tmp_path):
    rng = random.Random(0)
    stm, ctm = [], []
    for session in (f"m{at:02}" for at in range(40)):
        written, said = utterance(rng)
        stm += [f"{session} 1 {session} 0 100 {written}"]
        stm += [f"{session} 1 {session} 100 110 ignore_time_segment_in_scoring"]
        stm += [f"{session} 1 {session} 110 120 end"]
        ctm += [f"{session} 1 {at} 0.5 {word}" for at, word in enumerate(said)]
        late = sorted(rng.uniform(98, 112) for _ in range(4))
        ctm += [f"{session} 1 {at:.3f} 1 y" for at in late if at > 99.5] + [
            f"{session} 1 115 1 end"
        ]
    files = [write(tmp_path / n, "\n".join(s) + "\n") for n, s in (("r.stm", stm), ("h.ctm", ctm))]
    report = sctk(
        "sclite", "-r", files[0], "stm", "-h", files[1], "ctm", "-D", "-o", "rsum", "stdout"
    )
    rows = re.findall(r"\| *m\d+ *\| *\d+ +(\d+) *\|(?: +\d+){4} +(\d+)", report)
    theirs = [(int(words), int(errors), int(errors)) for words, errors in rows]
    ours = evaluate(*files).rows("sessions")
    assert [(one["ref_words"], one["cp_errors"], one["wer_errors"]) for one in ours] == theirs
