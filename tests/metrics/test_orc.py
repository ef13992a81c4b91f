"""ORC-WER and its kin against brute force, MeetEval and right values on real meetings."""

import csv
import random
from decimal import Decimal
from itertools import product

import pytest
from histories import Nights
from rapidfuzz.distance import Levenshtein
from transcripts import evaluate, figures, random_rows, row, streams, write

from whosaid.metrics.orc import solving

KIN = ("orc", "tcorc", "dicp", "ditcp")
METRICS = [f"{name}wer" for name in KIN]


def corpus(seed, sessions, **shape):
    rng = random.Random(seed)
    return [
        tuple(
            [one | {"session_id": f"m{at:03}"} for one in random_rows(rng, prefix, **shape)]
            for prefix in "rh"
        )
        for at in range(sessions)
    ]


def scored(pairs, **options):
    reference, hypothesis = ([one for pair in pairs for one in pair[side]] for side in (0, 1))
    metrics = [*METRICS, "cpwer", "tcpwer"]
    return evaluate(reference, hypothesis, metrics=metrics, **options).rows("sessions")


def timed_words(segment, collar):
    """Each word with its interval, or with its midpoint widened by a collar."""
    start, end = (Decimal(str(segment[key])) for key in ("start_time", "end_time"))
    words, before = segment["words"].split(), 0
    for word in words:
        a, b = (
            start + (end - start) * n / len("".join(words)) for n in (before, before + len(word))
        )
        before += len(word)
        a, b = (a, b) if collar is None else ((a + b) / 2 - collar, (a + b) / 2 + collar)
        yield word, round(a, 9), round(b, 9)


def distance(ours, theirs, timed):
    if not timed:
        return Levenshtein.distance(*([word for word, *_ in side] for side in (ours, theirs)))
    costs = list(range(len(theirs) + 1))
    for word, start, end in ours:
        before, costs = costs, [costs[0] + 1]
        for at, (other, a, b) in enumerate(theirs):
            paired = (word != other) if a < end and b > start else 2
            costs.append(min(before[at] + paired, before[at + 1] + 1, costs[-1] + 1))
    return costs[-1]


def brute_force(name, reference, hypothesis, collar):
    moved, fixed = (
        [
            (one["speaker"], list(timed_words(one, widen)))
            for one in sorted(side, key=lambda one: one["start_time"])
        ]
        for side, widen in [(reference, None), (hypothesis, collar)][:: 1 if "orc" in name else -1]
    )
    labels = sorted({label for label, _ in fixed})
    total = [0] * len(labels) ** len(moved)
    for label in labels:
        stream, known = [word for own, words in fixed if own == label for word in words], {}
        for at, way in enumerate(product(labels, repeat=len(moved))):
            taken = tuple(n for n, target in enumerate(way) if target == label)
            if taken not in known:
                said = [word for n in taken for word in moved[n][1]]
                known[taken] = distance(said, stream, "tc" in name)
            total[at] += known[taken]
    return min(total)


@pytest.mark.parametrize("collar", [0, 1, 5])
def test_all_four_equal_brute_force(collar):
    pairs = corpus(collar, 80, speakers=3, segments=6, vocabulary=4, span=8)
    for pair, found in zip(pairs, scored(pairs, tcp_collar=collar), strict=True):
        for name in KIN:
            right = brute_force(name, *pair, collar)
            assert (found[f"{name}_errors"], found[f"{name}_lower_bound"]) == (right, right)


def test_all_four_equal_meeteval():
    meeteval = pytest.importorskip("meeteval")
    pairs = corpus(1, 60, speakers=3, segments=16, vocabulary=5, span=20)
    pairs = [pair for pair in pairs if all(any(streams(side).values()) for side in pair)]
    exchanged = {
        "reference_pseudo_word_level_timing": "character_based_points",
        "hypothesis_pseudo_word_level_timing": "character_based",
    }
    for pair, found in zip(pairs, scored(pairs, tcp_collar=2), strict=True):
        ref, hyp = (
            meeteval.io.SegLST(
                [one | {t: Decimal(str(one[t])) for t in ("start_time", "end_time")} for one in s]
            )
            for s in pair
        )
        theirs = (
            meeteval.wer.orc_word_error_rate(ref, hyp),
            meeteval.wer.time_constrained_orc_wer(ref, hyp, collar=2),
            meeteval.wer.orc_word_error_rate(hyp, ref),
            meeteval.wer.time_constrained_orc_wer(hyp, ref, collar=2, **exchanged),
        )
        assert [found[f"{name}_errors"] for name in KIN] == [rate.errors for rate in theirs]


def test_the_parts_add_up_and_account_for_both_sides():
    for found in scored(corpus(2, 100)):
        for name in (*KIN, "tcp"):
            parts = [found[f"{name}_{x}"] for x in ("substitutions", "deletions", "insertions")]
            assert min(parts) >= 0
            assert sum(parts) == found[f"{name}_errors"]
            assert parts[1] - parts[2] == found["ref_words"] - found["hyp_words"]


def test_the_parts_of_a_small_example():
    reference = [row("A", "a b c", 0, 3), row("B", "d e", 3, 5), row("A", "f", 5, 6)]
    hypothesis = [row("x", "a q c", 0, 3), row("x", "d e", 3, 5), row("y", "z", 50, 51)]
    found = figures(reference, hypothesis, metrics=[*METRICS, "tcpwer"])
    parts = {
        name: [found[f"{name}_{x}"] for x in ("substitutions", "deletions", "insertions")]
        for name in (*KIN, "tcp")
    }
    assert parts == {
        "orc": [2, 0, 0],
        "dicp": [2, 0, 0],
        "tcorc": [1, 1, 1],
        "ditcp": [1, 1, 1],
        "tcp": [2, 2, 2],
    }


def test_a_session_that_one_side_lacks_is_all_errors():
    reference = [row("A", "a b", 0, 1), row("A", "c", 0, 1, "m2"), row("A", "", 0, 1, "m3")]
    hypothesis = [row("x", "a b", 0, 1), row("x", "d", 0, 1, "m3"), row("y", "e", 0, 1, "m3")]
    for name in KIN:
        sessions = evaluate(reference, hypothesis, metrics=METRICS).rows("sessions")
        assert [found[f"{name}_errors"] for found in sessions] == [0, 1, 2]


@pytest.mark.parametrize(
    "limits",
    [
        {"_WIDE": 0, "_LIKELY": 0},
        {"_WIDE": 0, "LARGEST_TABLE": 1_000},
        {"STEPS_A_WORD": {False: 1, True: 1}},
        {"WIDEST": 1, "STEPS_A_WORD": {False: 30, True: 30}},
        {"LONGEST_SWEEP": 0},
    ],
    ids=str,
)
def test_under_any_limit_the_exact_count_lies_between_the_bound_and_the_figure(monkeypatch, limits):
    pairs = corpus(3, 40, speakers=4, segments=40, vocabulary=5)
    exact = scored(pairs)
    for name, value in limits.items():
        monkeypatch.setattr(solving, name, value)
    for found, right in zip(scored(pairs), exact, strict=True):
        for name in KIN:
            errors, bound = f"{name}_errors", f"{name}_lower_bound"
            assert found[bound] <= right[bound] == right[errors] <= found[errors]
            assert found[errors] <= found["tcp_errors" if "tc" in name else "cp_errors"]


def test_an_unfinished_search_without_times_is_not_above_the_one_with_them(monkeypatch):
    monkeypatch.setitem(solving.STEPS_A_WORD, False, 0)
    pairs = corpus(4, 20, speakers=4, segments=40, vocabulary=5)
    sessions, narrow = scored(pairs), scored(pairs, tcp_collar=0)
    assert any(found["orc_lower_bound"] < found["orc_errors"] for found in sessions)
    for found, other in zip(sessions, narrow, strict=True):
        assert other["orc_errors"] == found["orc_errors"] <= found["tcorc_errors"]
        assert other["dicp_errors"] == found["dicp_errors"] <= found["ditcp_errors"]


def test_a_session_without_times_leaves_the_others_their_figure(monkeypatch):
    monkeypatch.setitem(solving.STEPS_A_WORD, False, 0)
    [pair] = corpus(4, 1, speakers=4, segments=40, vocabulary=5)
    untimed = [row("A", "a b", session="z"), row("B", "b c", session="z")]
    alone, beside = (
        evaluate(*(side + extra for side in pair), metrics="orcwer").rows("sessions")
        for extra in ([], untimed)
    )
    assert [found["orc_errors"] for found in beside] == [alone[0]["orc_errors"], 0]


def test_a_figure_without_proof_says_so(cli, tmp_path, monkeypatch):
    turns = [row("A", "a b", 0, 1), row("B", "c d", 1, 2)]
    reference = write(tmp_path / "ref.json", turns)
    said = [row("x", "a b", 0, 1), row("x", "c d", 1, 2)]
    hypothesis = write(tmp_path / "hyp.json", said)
    arguments = reference, hypothesis, "--metrics=cpwer,dicpwer", "--normalizer=none"
    proved = cli("score", *arguments)
    assert "the best labels would give a cpWER of 0.00%, not 100.00%" in proved.out
    assert "not proved" not in proved.out
    monkeypatch.setattr(solving, "LONGEST_SWEEP", 0)
    done = cli("score", *arguments)
    assert "DI-cpWER not proved: at least 0.00%" in done.out
    assert "would give a cpWER of at most 100.00%" in done.out
    assert "the exact count may be as low as 0" in done.err
    night = Nights(tmp_path).add(
        {"a": said}, references={"calls": turns}, protocol="notsofar", metrics="dicpwer"
    )
    compared = cli("compare", night.url).out
    assert "not proved, so the exact rate may be lower: a" in compared
    assert "the mean over 1 session" in compared


def test_means_check_and_sweep_mark_a_figure_without_proof(cli, tmp_path, monkeypatch):
    turns = [row("A", "a b", 0, 1), row("B", "c d", 1, 2)]
    said = [row("x", "a b", 0, 1), row("x", "c d", 1, 2)]
    files = write(tmp_path / "ref.json", turns), write(tmp_path / "hyp.json", said)
    nights = Nights(tmp_path)

    def shown():
        nights.add({"a": said}, references={"calls": turns}, metrics="dicpwer")
        one, other = (evaluate(*files, metrics="dicpwer", corpus=name) for name in "cd")
        mean = repr(one + other).partition("Mean of")[2]
        return mean, cli("sweep", *files, "--metrics=dicpwer").out, cli("check", nights.url).out

    assert not any("not proved" in out or "at most" in out for out in shown())
    with monkeypatch.context() as limited:
        limited.setattr(solving, "LONGEST_SWEEP", 0)
        mean, swept, checked = shown()
        nights.add({"a": said}, references={"calls": turns}, metrics="dicpwer")
    assert "not proved, so the exact rate may be lower: x" in mean
    assert swept.count("at most 100.00%") == swept.count("100.00%") > 0
    assert "a on calls: DI-cpWER is not proved" in checked
    shown()
    assert "DI-cpWER of an earlier run is not proved" in cli("check", nights.url, "--since=n3").out


def test_labels_that_are_the_best_are_called_so():
    turns = [row("A", "a b", 0, 1), row("B", "c d", 1, 2)]
    assert "cpWER of 0.00%, as its own do" in repr(evaluate(turns, turns, metrics="cpwer,dicpwer"))


def test_the_ranking_says_when_overlap_has_inflated_wer(cli, tmp_path):
    turns = [row("A", "a b c d", 0, 4), row("B", "e f", 1, 2), row("A", "g", 5, 6)]
    reference = write(tmp_path / "ref.json", turns)
    said = [row("x", "a b", 0, 2), row("y", "e f", 1, 2), row("x", "c d g", 2, 6)]
    out = cli("score", reference, write(tmp_path / "hyp.json", said), "--normalizer=none").out
    assert "overlapping speech puts WER above cpWER for hyp; the metrics orcwer and" in out
    assert "overlapping" not in cli("score", reference, reference).out


def test_every_notsofar_session_is_proved_at_its_right_value(data):
    folder = data / "real" / "notsofar1"
    results = evaluate(
        f"{folder}/*/ref.json.gz",
        f"{folder}/*/tcp_wer_hyp.json.gz",
        protocol="notsofar",
        normalizer=None,
        metrics="tcpwer,cpwer,tcorcwer,ditcpwer",
    )
    with open(folder / "orc.csv") as table:
        right = {one["session_id"]: one for one in csv.DictReader(table)}
    sessions = results.rows("sessions")
    assert (len(sessions), len({found["group"] for found in sessions})) == (80, 40)
    for found, name in product(sessions, ("tcorc", "ditcp")):
        errors = int(right[found["session"]][f"{name}_errors"])
        assert found[f"{name}_errors"] == found[f"{name}_lower_bound"] == errors
    means = [results.rows("corpora")[0][f"{name}_session_mean"] for name in ("cpwer", "tcpwer")]
    assert means == pytest.approx([0.216251, 0.22083], abs=1e-6)


def test_right_values_on_ami(data):
    inputs = (
        data / "ami" / "ami-sdm_supervisions_test.jsonl.gz",
        data / "systems" / "alpha" / "ami-test.seglst.json.gz",
    )
    results = evaluate(*inputs, normalizer="basic", metrics=METRICS)
    total = results.rows("corpora")[0]
    assert total["tcorc_errors"] == total["tcorc_lower_bound"] == 22_027
    assert total["ditcp_errors"] == total["ditcp_lower_bound"] == 26_091
    for name, greedy in ("orc", 21_698), ("dicp", 25_029):
        assert total[f"{name}_errors"] <= min(greedy, total[f"{name}_lower_bound"] + 270)
    found = {s["session"]: (s["orc_errors"], s["dicp_errors"]) for s in results.rows("sessions")}
    meetings = "TS3003a", "IS1009a", "ES2004a", "IS1009c"
    assert [found[id] for id in meetings] == [(395, 546), (527, 648), (675, 780), (863, 988)]
