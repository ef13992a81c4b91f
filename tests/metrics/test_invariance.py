"""What must not change a score."""

import random

import pytest
from transcripts import figures, random_rows, row, streams

import whosaid
from whosaid.metrics import METRICS
from whosaid.results.schema import COUNTS


def counts(ref, hyp, **options):
    found = figures(ref, hyp, **{"metrics": list(METRICS)} | options)
    return {name: found[name] for name in COUNTS}


def pairs():
    for seed in range(100):
        rng = random.Random(seed)
        shape = {"vocabulary": 3, "words": 3} if seed % 4 else {"segments": 90, "words": 40}
        yield rng, random_rows(rng, "r", **shape), random_rows(rng, "h", **shape)


def metrics_for(seed):
    """Long random sessions use up the searches' whole allowance, so only three are searched."""
    searched = ("orcwer", "tcorcwer", "dicpwer", "ditcpwer")
    return {"metrics": [m for m in METRICS if seed % 4 or seed < 12 or m not in searched]}


def test_renaming_speakers_changes_no_count():
    for seed, (rng, ref, hyp) in enumerate(pairs()):
        new = dict(zip("0123", rng.sample("wxyz", 4), strict=True))
        renamed = [[r | {"speaker": new[r["speaker"][1]]} for r in side] for side in (ref, hyp)]
        metrics = [name for name in metrics_for(seed)["metrics"] if name != "sawer"]  # By design.
        assert counts(*renamed, metrics=metrics) == counts(ref, hyp, metrics=metrics)


def test_shuffling_rows_with_distinct_starts_changes_no_count_and_no_digest():
    for seed, (rng, *sides) in enumerate(pairs()):
        ref, hyp = (list({r["start_time"]: r for r in side}.values()) for side in sides)
        shuffled = [rng.sample(side, len(side)) for side in (ref, hyp)]
        assert counts(*shuffled, **metrics_for(seed)) == counts(ref, hyp, **metrics_for(seed))
        for digest in ("reference_digest", "hypothesis_digest"):
            assert figures(*shuffled)[digest] == figures(ref, hyp)[digest]


@pytest.mark.parametrize("normalizer", ["none", "basic"])
def test_recutting_segments_changes_no_cp_count(normalizer):
    for rng, ref, hyp in pairs():
        recut = []
        for speaker, text in streams(hyp).items():
            words = text.split()
            cuts = sorted(rng.choices(range(len(words) + 1), k=rng.randrange(2 * len(words) + 1)))
            for at, (a, b) in enumerate(zip([0, *cuts], [*cuts, None], strict=True)):
                recut.append(row(speaker, " ".join(words[a:b]), at, at + 0.5))
        options = {"metrics": "cpwer", "normalizer": normalizer}
        assert counts(ref, recut, **options) == counts(ref, hyp, **options)


def test_dicts_and_segments_give_the_same_split():
    for rng, ref, hyp in pairs():
        shuffled = [dict(rng.sample(list(s.items()), len(s))) for s in map(streams, (ref, hyp))]
        score, found = whosaid.cpwer(*shuffled, "none"), figures(ref, hyp)
        for name in ("errors", "substitutions", "deletions", "insertions"):
            assert getattr(score, name) == found[f"cp_{name}"]
        assert score.speaker_count_error == found["speaker_count_error"]
