"""No table depends on which sessions share a batch."""

import random

import pytest
from runners.harness import comparable
from transcripts import evaluate, random_rows, row

from whosaid.metrics import METRICS
from whosaid.model import limits
from whosaid.scoring import batching

TABLES = ("corpora", "sessions", "speakers", "slices", "roster", "problems")


def random_corpus(rng, timed):
    reference, hypothesis = [], []
    for session in map(str, range(12)):
        shape = {"words": rng.choice([1, 6, 40]), "segments": rng.choice([3, 12, 60])}
        said = random_rows(rng, "r", **shape)
        written = random_rows(rng, "h", **shape)
        if rng.random() < 0.5:
            written += [one | {"speaker": rng.choice(["h0", "h1", None])} for one in said]
        if rng.random() < 0.3:
            said = [one | {"gender": rng.choice(["F", "M", None])} for one in said]
        if rng.random() < 0.15:
            said = [one | {"words": ""} for one in said]
        if not timed and rng.random() < 0.4:
            said = [row(one["speaker"], one["words"]) for one in said]
        reference += [one | {"session_id": session} for one in said]
        hypothesis += [one | {"session_id": session} for one in written] * (rng.random() < 0.9)
    return reference, hypothesis


@pytest.mark.parametrize("seed", range(16))
def test_one_batch_gives_what_a_batch_for_each_session_gives(seed, monkeypatch):
    timed = bool(seed % 2)
    sides = random_corpus(random.Random(seed), timed)
    metrics = [name for name, metric in METRICS.items() if timed or not metric.times]
    found = []
    for characters in (1, 3_000, 10**9):
        monkeypatch.setattr(batching, "BATCH_CHARACTERS", characters)
        results = evaluate(*sides, metrics=metrics)
        found.append({table: comparable(results.rows(table)) for table in TABLES})
    assert len(found[0]["sessions"]) == 12
    assert found[0] == found[1] == found[2]


def test_a_system_that_fails_in_its_last_batch_has_no_row_from_the_others(monkeypatch):
    monkeypatch.setattr(batching, "BATCH_CHARACTERS", 1)
    monkeypatch.setattr(limits, "SESSION_WORDS", 5)
    reference = [row("A", "a b", session=id) for id in "xyz"]
    results = evaluate(reference, [*reference, row("A", "c d e f", session="z")])
    assert results.rows("corpora")[0]["status"] == "failed"
    assert results.rows("sessions") == results.rows("speakers") == []
    assert [(p["session"], p["kind"]) for p in results.rows("problems")] == [("z", "unscorable")]
