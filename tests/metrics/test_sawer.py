"""SA-WER, and the caution for names that cpWER's pairing crosses."""

import random
from pathlib import Path

import pytest
from rapidfuzz.distance import Levenshtein
from transcripts import evaluate, figures, random_rows, row, streams

SAID = "what brings you here today", "my knee hurts"


def talk(*names):
    return [row(name, words) for name, words in zip(names, SAID, strict=True)]


def kinds(results):
    return {problem["kind"] for problem in results.rows("problems")}


@pytest.mark.parametrize(
    ("labels", "errors"),
    [
        (("Dr. Lee", "Patient"), 0),
        (("dr_lee", "PATIENT"), 0),
        (("m1_DrLee", "m1-patient"), 0),
        (("Patient", "Dr. Lee"), 10),
        (("Dr. Lee", "spk_1"), 6),
        (("Dr. Lee", "dr lee"), 6),
        (("Dr. Lee", None), 6),
    ],
)
def test_names_are_fixed_whatever_their_case_and_spacing(labels, errors):
    found = figures(talk("Dr. Lee", "Patient"), talk(*labels), metrics="sawer")
    assert (found["sa_errors"], found["sawer"]) == (errors, errors / 8)


def test_two_spellings_of_a_name_are_one_speaker_unless_the_reference_has_both():
    assert figures(talk("Al", "Al"), talk("AL", "al"), metrics="sawer")["sa_errors"] == 0
    assert figures(talk("AL", "al"), talk("AL", "al"), metrics="sawer")["sa_errors"] == 0
    assert figures(talk("AL", "al"), talk("al", "AL"), metrics="sawer")["sa_errors"] == 10


def test_random_sessions_agree_with_a_plain_count():
    rng, sides, expected = random.Random(1), ([], []), []
    for at in range(100):
        own = random_rows(rng, "p"), random_rows(rng, "p")
        said, written = map(streams, own)
        pairs = ((said.get(name, ""), written.get(name, "")) for name in {*said, *written})
        expected.append(sum(Levenshtein.distance(a.split(), b.split()) for a, b in pairs))
        for side, rows in zip(sides, own, strict=True):
            side += [one | {"session_id": f"s{at:03}"} for one in rows]
    sessions = evaluate(*sides, metrics="sawer,cpwer").rows("sessions")
    assert [one["sa_errors"] for one in sessions] == expected
    assert all(one["sa_errors"] >= one["cp_errors"] for one in sessions)


@pytest.mark.parametrize("metrics", ["sawer", "cpwer,sawer"])
def test_a_system_with_no_name_in_common_has_no_figure(metrics):
    results = evaluate(talk("Doctor", "Patient"), talk("spk_0", "spk_1"), metrics=metrics)
    assert (results.rows("corpora")[0]["sawer"], kinds(results)) == (None, {"no_sawer"})
    assert "no name in common" in repr(results)


def test_the_default_ranking_says_that_names_are_crossed():
    results = evaluate(talk("Doctor", "Patient"), talk("patient", "doctor"))
    assert (results.rows("corpora")[0]["cpwer"], kinds(results)) == (0, {"crossed_names"})
    assert "names crossed" in repr(results)


def test_so_do_the_rankings_of_stored_results(cli, tmp_path):
    job, page = Path(__file__).parents[2] / "docs/calls/job.toml", tmp_path / "page.html"
    cli("run", job, "--output", tmp_path)
    assert "caution, for bravo: names crossed" in cli("compare", tmp_path).out
    assert "names crossed" not in cli("compare", tmp_path, "alpha").out
    cli("report", tmp_path, "--output", page)
    ranking = page.read_text().partition('<table class="ranking">')[2].partition("</table>")[0]
    assert ["names crossed" in line for line in ranking.split("<b>alpha</b>")] == [True, False]


@pytest.mark.parametrize(
    ("reference", "hypothesis"),
    [
        (talk("Doctor", "Patient"), talk("doctor", "patient")),
        (talk("Doctor", "Patient"), talk("Physician", "Patient")),
        (talk("Doctor", "Patient"), talk("spk_1", "spk_0")),
        *(
            (talk(a, b), talk(b, a))
            for a, b in ["AB", "01", ("Speaker 1", "Speaker 2"), ("SPEAKER_00", "SPEAKER_01")]
        ),
        ([row("Ann", "yes"), row("Bob", "yes")], [row("Bob", "yes"), row("Ann", "yes")]),
    ],
)
def test_generic_labels_other_names_and_ties_are_not_crossed(reference, hypothesis):
    assert "crossed_names" not in kinds(evaluate(reference, hypothesis))


def test_a_name_that_the_reference_never_uses_crosses_none():
    def again(rows):
        return [one | {"session_id": "m2"} for one in rows]

    reference = talk("Doctor", "Patient") + again(talk("Doctor", "Patient"))
    for name, is_crossed in (("Caller", False), ("Doctor", True)):
        hypothesis = talk("Doctor", "Patient") + again(talk("Nurse", name))
        assert ("crossed_names" in kinds(evaluate(reference, hypothesis))) == is_crossed


def test_the_name_of_someone_from_another_session_is_crossed():
    reference = talk("Ann", "Bob") + [one | {"session_id": "m2"} for one in talk("Ann", "Cyd")]
    hypothesis = talk("Ann", "Cyd") + reference[2:]
    problems = evaluate(reference, hypothesis).rows("problems")
    assert [(one["session"], one["kind"]) for one in problems] == [("m1", "crossed_names")]


def test_primocks_roles_are_named_by_their_files_or_their_tiers(cli, data, tmp_path):
    reference, copy = data / "real/primock57/textgrids", tmp_path / "copy.json"
    cli("convert", reference, copy)
    copy.write_text(copy.read_text().replace('"speaker": "patient"', '"speaker": "Patient"'))
    assert figures(reference, copy, metrics="sawer")["sa_errors"] == 0
