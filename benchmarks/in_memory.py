"""The library against the peers' libraries, from Python objects to totals, with no normalizer."""

import logging
from decimal import Decimal

import agwer
import meeteval
import spyder
from normalizers import measure
from timing import Race, fastest, race, require_equal
from whisper_normalizer.english import EnglishTextNormalizer
from workloads import (
    DATA,
    REFERENCES,
    ami_clips,
    degraded,
    notsofar_clips,
    sessions,
    speaker_texts,
    supervisions,
    system,
)

import whosaid

logging.disable(logging.WARNING)  # MeetEval warns of each speaker who overlaps themselves.


def _as_dicts(reference, hypothesis):
    ref, hyp = sessions(reference), sessions(hypothesis)
    return [(speaker_texts(ref[id]), speaker_texts(hyp.get(id, []))) for id in ref]


def _cpwer_race(work, goal, reference, hypothesis):
    pairs = _as_dicts(reference, hypothesis)
    return race(
        work,
        "agwer",
        goal,
        lambda: sum(whosaid.cpwer(r, h, normalizer="none").errors for r, h in pairs),
        lambda: sum(agwer.cp_statistics(r, h)["errors"] for r, h in pairs),
    )


def cpwer():
    for corpus, path in REFERENCES.items():
        yield _cpwer_race(f"`cpwer`, {corpus}", 3, supervisions(path), system("alpha", corpus))

    ami = supervisions(REFERENCES["ami-test"])
    crowd = [r | {"session_id": "all", "speaker": (r["session_id"], r["speaker"])} for r in ami]
    speakers = sorted({row["speaker"] for row in crowd})[:50]
    crowd = [row for row in crowd if row["speaker"] in speakers]
    yield _cpwer_race("`cpwer`, one session of 50 speakers", 2, crowd, degraded(crowd, 0))


def cpwer_of_clips():
    made = {"AMI": (ami_clips(), degraded(ami_clips(), 0)), "NOTSOFAR-1": notsofar_clips()}
    for corpus, sides in made.items():
        yield _one_call_race(f"`cpwer`, 10,000 {corpus} clips, one call", *sides)
    yield _cpwer_race("`cpwer`, the AMI clips, a call for each", 1, *made["AMI"])


def _one_call_race(work, reference, hypothesis):
    pairs = _as_dicts(reference, hypothesis)
    ref, hyp = (dict(enumerate(side)) for side in zip(*pairs, strict=True))
    return race(
        work,
        "agwer",
        3,
        lambda: whosaid.cpwer(ref, hyp, normalizer="none").errors,
        lambda: sum(agwer.cp_statistics(r, h)["errors"] for r, h in pairs),
    )


def tcpwer():
    for corpus, path in REFERENCES.items():
        yield from _tcpwer_races(corpus, supervisions(path), system("alpha", corpus))


def _tcpwer_races(corpus, reference, hypothesis):
    ref, hyp = sessions(reference), sessions(hypothesis)
    exact = [
        meeteval.io.SegLST(
            [row | {t: Decimal(str(row[t])) for t in ("start_time", "end_time")} for row in side]
        )
        for side in (reference, hypothesis)
    ]
    (ours,), (seconds,) = fastest(
        lambda: whosaid.evaluate(reference, hypothesis, metrics="tcpwer", normalizer="none")
    )
    (by_agwer, by_meeteval), times = fastest(
        lambda: sum(agwer.tcp_statistics(ref[id], hyp[id], collar=5)["errors"] for id in ref),
        lambda: sum(rate.errors for rate in meeteval.wer.tcpwer(*exact, collar=5).values()),
        rounds=2,
    )
    work, errors = f"tcpWER, {corpus}", ours.rows("corpora")[0]["tcp_errors"]
    require_equal(work, errors, by_meeteval)
    # agwer computes in floats, so a word exactly on the collar's edge may fall either way.
    note = "" if by_agwer == errors else f"agwer's total is off by {by_agwer - errors:+}"
    yield Race(work, "agwer", seconds, times[0], 10, note)
    yield Race(work, "MeetEval", seconds, times[1], 40)


def der():
    def rttm(name):
        lines = map(str.split, (DATA / "ami" / "diarization" / name).read_text().splitlines())
        return [
            {"session_id": f[1], "speaker": f[7], "start_time": float(f[3])}
            | {"end_time": round(float(f[3]) + float(f[4]), 6)}
            for f in lines
        ]

    yield _der_race("ami-test", rttm("only_words.rttm"), rttm("vbx-headset.rttm"))
    yield _der_race(
        "chime6-dev", supervisions(REFERENCES["chime6-dev"]), system("alpha", "chime6-dev")
    )


def _der_race(corpus, *sides):
    ref, hyp = (
        {
            id: [(row["speaker"], row["start_time"], row["end_time"]) for row in rows]
            for id, rows in sessions(side).items()
        }
        for side in sides
    )

    def ours():
        scores = [whosaid.der(ref[id], hyp[id]) for id in ref]
        return round(sum(s.errors for s in scores) / sum(s.total for s in scores), 6)

    def theirs():
        scores = [spyder.DER(ref[id], hyp[id]) for id in ref]
        return round(sum(s.der * s.duration for s in scores) / sum(s.duration for s in scores), 6)

    return race(f"`der`, {corpus}", "spy-der", 2, ours, theirs)


def normalizers():
    whisper = EnglishTextNormalizer()
    for corpus, path in REFERENCES.items():
        texts = [row["words"] for row in supervisions(path) + system("alpha", corpus)]
        _, (theirs,) = fastest(lambda texts=texts: list(map(whisper, texts)), rounds=2)
        for name in ("english", "chime8"):
            ours = min(measure(texts, name) for _ in range(5))
            yield Race(f"`{name}`, {corpus}", "whisper-normalizer", ours, theirs, 10)
