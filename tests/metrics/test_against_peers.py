"""Seeded random sessions, scored here and by other means."""

import itertools
import random
from decimal import Decimal

import jiwer
import pytest
from rapidfuzz.distance import Levenshtein
from transcripts import evaluate, figures, random_rows, streams

import whosaid

SEEDS = range(150)
LONG = {"speakers": 5, "segments": 150, "words": 40, "vocabulary": 400, "span": 600}


def pair(seed, **shape):
    rng = random.Random(seed)
    return random_rows(rng, "r", **shape), random_rows(rng, "h", **shape)


def decimal(rows):
    times = ("start_time", "end_time")
    return [row | {name: Decimal(str(row[name])) for name in times} for row in rows]


@pytest.mark.parametrize("shape", [{}, LONG], ids=["short", "long"])
def test_cpwer_is_the_least_over_every_permutation(shape):
    for seed in SEEDS:
        ref, hyp = pair(seed, **shape)
        refs, hyps = ([text.split() for text in streams(side).values()] for side in (ref, hyp))
        size = max(len(refs), len(hyps))
        refs, hyps = (side + [[]] * (size - len(side)) for side in (refs, hyps))
        cells = [[Levenshtein.distance(r, h) for h in hyps] for r in refs]
        orders = itertools.permutations(range(size))
        least = min(sum(cells[i][j] for i, j in enumerate(order)) for order in orders)
        assert figures(ref, hyp)["cp_errors"] == least, seed
        assert whosaid.cpwer(streams(ref), streams(hyp), "none").errors == least, seed


def test_cpwer_is_exact_when_every_stream_has_the_same_words():
    """The bounds on pairs then say nothing."""
    from scipy.optimize import linear_sum_assignment

    rng = random.Random(0)
    refs, hyps = ([rng.sample(range(20), 20) for _ in range(45)] for _ in "rh")
    cells = [[Levenshtein.distance(r, h) for h in hyps] for r in refs]
    least = sum(cells[i][j] for i, j in zip(*linear_sum_assignment(cells), strict=True))
    ref, hyp = ({at: " ".join(map(str, s)) for at, s in enumerate(x)} for x in (refs, hyps))
    assert whosaid.cpwer(ref, hyp, "none").errors == least


@pytest.mark.parametrize("shape", [{}, LONG], ids=["short", "long"])
def test_the_error_split_and_plain_wer_are_jiwers(shape):
    for seed in SEEDS[:60]:
        ref, hyp = pair(seed, **shape)
        results = evaluate(ref, hyp)
        for row in results.rows("speakers"):
            texts = (
                streams(ref).get(row["ref_speaker"], ""),
                streams(hyp).get(row["hyp_speaker"], ""),
            )
            theirs = jiwer.process_words(*texts)
            ours = row["cp_substitutions"], row["cp_deletions"], row["cp_insertions"]
            assert ours == (theirs.substitutions, theirs.deletions, theirs.insertions), seed
        flat = (streams([row | {"speaker": "A"} for row in side])["A"] for side in (ref, hyp))
        theirs = jiwer.process_words(*flat)
        errors = theirs.substitutions + theirs.deletions + theirs.insertions
        assert results.rows("corpora")[0]["wer_errors"] == errors, seed


@pytest.mark.parametrize(("collar", "grid"), [(5, 1), (5, 20), (0, 2), (0.25, 20), (1.1, 10)])
def test_cpwer_and_tcpwer_equal_meetevals(collar, grid):
    meeteval = pytest.importorskip("meeteval")
    for seed in SEEDS:
        ref, hyp = pair(seed, grid=grid, span=(15, 90)[seed % 2], words=1 + seed % 5, segments=25)
        ours = figures(ref, hyp, metrics="cpwer,tcpwer", tcp_collar=collar)
        sides = [meeteval.io.SegLST(decimal(side)) for side in (ref, hyp)]
        assert ours["cp_errors"] == meeteval.wer.cpwer(*sides)["m1"].errors, seed
        theirs = meeteval.wer.tcpwer(*sides, collar=Decimal(str(collar)))["m1"]
        assert ours["tcp_errors"] == theirs.errors, seed


@pytest.mark.filterwarnings("ignore:'uem' was approximated")
@pytest.mark.parametrize("skip_overlap", [False, True])
@pytest.mark.parametrize("collar", [0, 0.25])
def test_der_and_jer_equal_pyannotes(collar, skip_overlap):
    core = pytest.importorskip("pyannote.core")
    metrics = pytest.importorskip("pyannote.metrics.diarization")
    from whosaid.metrics import der
    from whosaid.metrics.timeline import overlay
    from whosaid.model.segments import Segment
    from whosaid.model.speech import Speech
    from whosaid.settings import Settings

    def annotation(rows):
        turns = core.Annotation()
        for track, row in enumerate(rows):
            turns[core.Segment(row["start_time"], row["end_time"]), track] = row["speaker"]
        return turns

    def speech(rows):
        return Speech.of([Segment(r["speaker"], "", r["start_time"], r["end_time"]) for r in rows])

    settings = Settings.of(der_collar=collar, skip_overlap=skip_overlap)
    for seed in SEEDS:
        ref, hyp = pair(seed, grid=4)
        regions = [(2, 9), (8, 11.5), (14, 30)] if seed % 2 else None
        # pyannote would put collars on the merged segments; ours surround them as written.
        uem = core.Timeline([core.Segment(*region) for region in regions or [(-1, 99)]]).support()
        edges = [time for segment in annotation(ref).itersegments() for time in segment]
        uem = uem.extrude(core.Timeline([core.Segment(t - collar, t + collar) for t in edges]))
        sides = annotation(ref).support(), annotation(hyp).support()
        theirs = metrics.DiarizationErrorRate(skip_overlap=skip_overlap)(
            *sides, uem=uem, detailed=True
        )
        ours = der.seconds(overlay(speech(ref), speech(hyp), regions, settings.values))
        names = {"missed": "missed detection", "false_alarm": "false alarm"}
        for part in ("missed", "false_alarm", "confusion", "total"):
            assert ours[f"der_{part}"] == pytest.approx(theirs[names.get(part, part)], abs=1e-6), (
                seed
            )

        # Fine times make the best mapping, on which JER depends, the only one.
        ref, hyp = pair(seed, grid=9973)
        ref, hyp = (
            [r for r in side if r["end_time"] - r["start_time"] not in (0, 1)]
            for side in (ref, hyp)
        )
        sides = annotation(ref).support(), annotation(hyp).support()
        if ref and hyp and not collar:
            jer = metrics.JaccardErrorRate(skip_overlap=skip_overlap).compute_components(*sides)
            ours = figures(ref, hyp, metrics="jer", skip_overlap=skip_overlap)
            assert ours["jer_speakers"] == jer["speaker count"], seed
            if not has_tied_mappings(
                overlay(speech(ref), speech(hyp), None, settings.values).shared
            ):
                assert ours["jer_sum"] == pytest.approx(jer["speaker error"], abs=1e-6), seed


def has_tied_mappings(shared):
    seconds = shared[shared > 1e-6].round(6).tolist()
    return len(set(seconds)) < len(seconds)
