"""Which hypothesis belongs to which session, and what happens when that is not plain."""

import gzip
import json

import pytest
from transcripts import evaluate, figures, row, write

import whosaid
from whosaid.model import limits
from whosaid.report.terminal import summarize

REFERENCE = [row("A", "a b", 0, 1), row("B", "c", 1, 2), row("A", "d e f", 0, 1, "m2")]


def kinds(results):
    return sorted((p["severity"], p["kind"], p["session"]) for p in results.rows("problems"))


def error(results):
    assert results.failed
    (problem,) = [p for p in results.rows("problems") if p["severity"] == "error"]
    return problem


def test_a_missing_session_is_all_deleted_and_counted():
    results = evaluate(REFERENCE, REFERENCE[:2])
    found = results.rows("corpora")[0]
    assert (found["cp_deletions"], found["missing_sessions"], found["status"]) == (3, 1, "ok")
    assert [row["missing"] for row in results.rows("sessions")] == [False, True]
    assert kinds(results) == [("warning", "missing_session", "m2")]


@pytest.mark.parametrize("content", ["", " \n", "[]", "{}"])
def test_an_empty_file_has_every_session_missing(tmp_path, content):
    found = figures(REFERENCE, write(tmp_path / "hyp.json", content))
    assert (found["cpwer"], found["missing_sessions"]) == (1, 2)


def test_a_failed_job_is_a_missing_session_with_the_providers_reason(tmp_path):
    write(tmp_path / "m1.json", {"status": "error", "audio_url": "a", "error": "no audio stream"})
    write(tmp_path / "m2.json", {"1": "d e f"})
    results = evaluate(REFERENCE, tmp_path)
    assert results.rows("corpora")[0]["missing_sessions"] == 1
    assert any("no audio stream" in line for line in summarize(results.rows("problems")))


def test_a_session_that_the_reference_lacks_is_not_scored():
    results = evaluate(REFERENCE, [*REFERENCE, row("A", "x", 0, 1, "m3")])
    assert results.rows("corpora")[0]["cp_errors"] == 0
    assert kinds(results) == [("warning", "extra_session", "m3")]


def test_no_session_in_common_shows_ids_of_each_side():
    cause = error(evaluate(REFERENCE, [row("A", "x", session="other")]))["cause"]
    assert "(other)" in cause
    assert "(m1, m2)" in cause


@pytest.mark.parametrize(
    ("id", "session"),
    [("S1_U06", "S1"), ("S1.Mix-Headset", "S1"), ("S1-a_U01", "S1-a"), ("S1-a", "S1-a")],
)
def test_a_suffix_is_dropped_down_to_the_longest_reference_id(id, session):
    results = evaluate(
        [row("A", "a", session=s) for s in ("S1", "S1-a")], [row("1", "a", session=id)]
    )
    assert [row["session"] for row in results.rows("sessions") if not row["missing"]] == [session]
    assert (("note", "matched_id", session) in kinds(results)) == (id != session)


def test_a_longer_number_is_not_a_suffix():
    assert evaluate(REFERENCE, [row("A", "a", session="m10")]).failed


def test_several_ids_for_one_session_are_merged_only_by_a_pattern():
    hypothesis = [row("1", "a b", 0, 1, "m1-A"), row("2", "c", 1, 2, "m1-B")]
    assert "session_pattern" in error(evaluate(REFERENCE[:2], hypothesis))["cause"]
    assert figures(REFERENCE[:2], hypothesis, session_pattern="^(.*)-")["cp_errors"] == 0


def test_a_files_name_gives_the_session(tmp_path):
    write(tmp_path / "m1.wav.json", {"1": "a b", "2": "c"})
    (tmp_path / "m2.json.gz").write_bytes(gzip.compress(b'{"1": "d e f"}'))
    assert figures(REFERENCE, tmp_path)["cp_errors"] == 0


def test_one_nameless_file_on_each_side_is_paired(tmp_path):
    sides = write(tmp_path / "truth.json", {"A": "a"}), write(tmp_path / "output.json", {"1": "a"})
    assert figures(*sides)["cpwer"] == 0


def test_a_folder_for_each_session_gives_the_ids(tmp_path):
    write(tmp_path / "m1" / "out.json", {"1": "a b", "2": "c"})
    write(tmp_path / "m2" / "out.json", {"1": "d e f"})
    assert figures(REFERENCE, tmp_path)["cp_errors"] == 0
    assert figures(REFERENCE, tmp_path, session_pattern="([^/]+)/out")["cp_errors"] == 0


def test_a_session_may_span_files_which_are_taken_by_name(tmp_path):
    write(tmp_path / "b.json", [row("1", "b")])
    write(tmp_path / "a.json", [row("1", "a")])
    assert figures([row("A", "a b")], tmp_path)["cp_errors"] == 0


@pytest.mark.parametrize("times", [(0, 1), ()])
def test_the_same_segment_in_two_files_names_both(tmp_path, times):
    for name in ("array.json", "headset.json"):
        write(tmp_path / name, [row("A", "a b", *times)])
    with pytest.raises(whosaid.WhosaidError, match=r"headset\.json.*array\.json"):
        evaluate(tmp_path, REFERENCE)


def test_repeats_within_a_file_are_scored():
    assert figures([row("A", "a b", 0, 1)] * 2, [row("1", "a b", 0, 1)])["cp_deletions"] == 2


def test_turns_and_words_of_one_session_are_not_mixed(tmp_path):
    write(tmp_path / "m1.json", [row("1", "a b", 0, 1)])
    write(tmp_path / "m1.rttm", "SPEAKER m1 1 0 1 <NA> <NA> s0 <NA> <NA>\n")
    assert "without words" in error(evaluate(REFERENCE, tmp_path))["cause"]


def test_a_reference_session_without_words_has_no_rate_but_its_insertions_count():
    results = evaluate(
        [row("A", "a b"), row("A", "", session="m2")],
        [row("1", "a b"), row("1", "x", session="m2")],
    )
    assert [row["cpwer"] for row in results.rows("sessions")] == [0, None]
    assert results.rows("corpora")[0]["cpwer"] == 0.5


def test_a_path_that_matches_nothing_is_named(tmp_path):
    with pytest.raises(whosaid.WhosaidError, match=r"nothing-\*\.json"):
        evaluate(tmp_path / "nothing-*.json", REFERENCE)
    assert error(evaluate(REFERENCE, tmp_path / "gone"))["file"].endswith("gone")


def test_an_end_before_its_start_is_swapped_with_a_warning(tmp_path):
    hypothesis = write(
        tmp_path / "hyp.json", [row("1", "a", 0, 1), row("1", "c", 9, 2), row("1", "d", 3, 4)]
    )
    results = evaluate([row("A", "a c d", 0, 9)], hypothesis)
    assert results.rows("corpora")[0]["cp_errors"] == 0
    assert [(p["kind"], p["line"]) for p in results.rows("problems")] == [("end_before_start", 9)]


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    "last",
    [
        '{"session_id": "m2", "speaker": "1", "words": "d", "start_time": NaN, "end_time": 1}]',
        '{"session_id": "m2", "spea',
    ],
)
def test_a_bad_file_fails_its_system_alone_and_leaves_it_no_figure(tmp_path, last):
    write(tmp_path / "m1.json", REFERENCE[:2])
    write(tmp_path / "m2.json", "[\n" + last)
    results = whosaid.evaluate(REFERENCE, {"bad": tmp_path, "good": REFERENCE}, normalizer="none")
    assert (error(results)["file"], error(results)["line"]) == (str(tmp_path / "m2.json"), 2)
    found = [(row["status"], row["cpwer"], row["ref_words"]) for row in results.rows("corpora")]
    assert found == [("failed", None, None), ("ok", 0, 6)]
    assert {row["system"] for table in ("sessions", "speakers") for row in results.rows(table)} == {
        "good"
    }


def test_stray_files_neither_stop_a_run_nor_become_sessions(tmp_path):
    write(tmp_path / "all.json", REFERENCE)
    for name in ("m1.wav", "README.md", ".DS_Store", ".git/m1.json", "scored.uem"):
        write(tmp_path / name, "Note: not a transcript")
    write(tmp_path / "config.json", {"beam_size": 5})
    results = evaluate(tmp_path, tmp_path)
    assert (results.rows("corpora")[0]["sessions"], results.rows("corpora")[0]["cpwer"]) == (2, 0)
    assert {kind for _, kind, _ in kinds(results)} == {"stray_file"}


def test_an_unreadable_file_named_for_a_session_is_not_a_stray(tmp_path):
    write(tmp_path / "m1.json", {"1": "a b"})
    write(tmp_path / "m2.json", {"beam_size": 5})
    assert "beam_size" in error(evaluate(REFERENCE, tmp_path))["cause"].whole


def test_words_with_no_speaker_are_scored_as_a_stream_that_is_not_counted():
    results = evaluate(REFERENCE[:2], [row("1", "a b", 0, 1), row(None, "c", 1, 2)])
    found = results.rows("corpora")[0]
    assert (found["cp_errors"], found["hyp_speakers"], found["unlabelled_words"]) == (0, 1, 1)
    assert kinds(results) == [("note", "undiarized", None), ("warning", "no_speaker", "m1")]


def test_a_speaker_counts_even_if_the_normalizer_leaves_no_word():
    found = figures([row("A", "a")], [row("1", "a"), row("2", "[noise]")], normalizer="basic")
    assert (found["cp_errors"], found["speaker_count_error"]) == (0, 1)


def test_a_segment_without_a_time_stays_after_its_neighbour():
    hypothesis = [row("1", "c c", 5, 6), row("1", "d"), row("1", "a b", 0, 1)]
    results = evaluate([row("A", "a b c c d")], hypothesis)
    assert results.rows("corpora")[0]["cp_errors"] == 0
    assert kinds(results) == [("warning", "some_times_missing", "m1")]


def test_rules_span_the_words_of_a_turn_but_not_a_long_pause():
    def errors(pause):
        words = [row("1", "new", 0, 1), row("2", "hm", 1, 1.2), row("1", "york", 1 + pause, 4)]
        reference = [row("A", "nyc"), row("B", "hm")]
        return figures(reference, words, replacements={"new york": "nyc"})["cp_errors"]

    assert (errors(1), errors(1.01)) == (0, 2)


def test_text_that_is_not_english_gets_a_warning_that_names_basic():
    german = {"A": "ich habe das nicht gewusst und wir sind auch nicht mit dem zug gekommen " * 5}
    (problem,) = evaluate(german, german, normalizer="english").rows("problems")
    assert "basic" in problem["cause"]


def test_sessions_past_the_limits_are_refused():
    long = {"1": "a " * (limits.SESSION_WORDS + 1)}
    assert "500,000 words" in error(evaluate({"A": "a"}, long))["cause"]
    crowd = {str(number): "a" for number in range(limits.REFERENCE_SPEAKERS + 1)}
    for score in (evaluate, whosaid.cpwer):
        with pytest.raises(whosaid.WhosaidError, match="1,000 speakers"):
            score(crowd, {"1": "a"})


def test_digests_follow_content_and_not_format(tmp_path):
    def digest(reference, **options):
        return figures(reference, REFERENCE, **options)["reference_digest"]

    stm = write(tmp_path / "r.stm", "m2 1 A 0 1 d e  f\nm1 1 A 0 1 a b\nm1 1 B 1 2 c\n")
    assert digest(stm) == digest(REFERENCE, normalizer="basic", metrics="der")
    changed = [
        REFERENCE[0] | change for change in ({"words": "a"}, {"speaker": "C"}, {"end_time": 2})
    ]
    others = {digest([first, *REFERENCE[1:]]) for first in changed}
    assert len({digest(stm), digest(stm, uem=write(tmp_path / "u", "m1 1 0 9")), *others}) == 5


def test_attribution_without_any_order_gets_a_warning():
    said = {"A": " ".join(map(str, range(50))), "B": " ".join(map(str, range(50, 99)))}
    assert kinds(evaluate(said, said, metrics="breakdown")) == [
        ("warning", "no_order", "<unnamed>")
    ]


def test_the_reference_can_keep_its_ids_while_the_hypothesis_has_a_pattern():
    sides = [row("A", "a", session="x-1")], [row("1", "a", session="model-x-1")]
    found = figures(*sides, session_pattern="-(.*)", reference_session_pattern="")
    assert found["cp_errors"] == 0
    assert '"reference_session_pattern": ""' in found["input_options"]


def test_an_unreadable_reference_of_a_session_that_a_system_has_is_not_a_stray(tmp_path):
    write(tmp_path / "m1.json", {"A": "a b"})
    write(tmp_path / "m2.json", {"beam_size": 5})
    with pytest.raises(whosaid.WhosaidError, match=r"m2\.json: is in no known format"):
        evaluate(tmp_path, REFERENCE)


def test_a_response_to_silence_is_present_and_has_no_stream():
    silence = {"status": "completed", "audio_url": "a", "text": "", "words": []}
    assert figures({"A": "a"}, silence)["missing_sessions"] == 0
    assert whosaid.cpwer({"A": "a"}, silence).mapping == {"A": None}


def test_another_sessions_file_never_stands_in_for_a_failed_job(tmp_path):
    write(tmp_path / "hyp/m1.json", {"status": "error", "audio_url": "a", "error": "timeout"})
    write(tmp_path / "hyp/m2.json", {"1": "a"})
    assert evaluate(write(tmp_path / "m1.json", {"A": "a"}), tmp_path / "hyp").failed


def test_two_systems_in_one_glob_are_not_scored_as_one(root):
    sample = root / "manifests"
    results = evaluate(sample / "references/ami-like.jsonl", sample / "systems/*/ami-like.*")
    assert results.failed
    assert "tells the same conversation" in results.rows("problems")[0]["cause"]


def test_a_real_session_dealt_into_files_is_no_copy(data, tmp_path):
    rows = json.loads((data / "chime6/transcriptions/dev/S09.json").read_text())
    for part in range(5):
        write(tmp_path / f"{part}.json", rows[part::5])
    assert figures(data / "chime6/transcriptions/dev/S09.json", tmp_path)["status"] == "ok"


def test_a_pattern_does_not_merge_two_microphones():
    hypothesis = [row("1", "a b", 0, 1, f"m1_{array}") for array in ("U01", "U06")]
    cause = error(evaluate(REFERENCE, hypothesis, session_pattern="m1"))["cause"]
    assert cause.startswith("m1_U06 repeats a segment of m1_U01")


def test_a_uem_that_leaves_nothing_gets_a_warning(tmp_path):
    uem = write(tmp_path / "a.uem", "m1 1 5000 9000")
    assert kinds(evaluate(REFERENCE[:2], REFERENCE[:2], uem=uem)) == [
        ("warning", "empty_uem", "m1")
    ]


@pytest.mark.filterwarnings("ignore")
def test_systems_beside_one_without_words_get_der_too():
    turns = [{k: v for k, v in one.items() if k != "words"} for one in REFERENCE]
    results = whosaid.evaluate(REFERENCE, {"diarizer": turns, "full": REFERENCE})
    assert [(r["headline"], r["der"]) for r in results.rows("corpora")] == [
        ("der", 0),
        ("cpwer", 0),
    ]
    assert "ranked apart" in repr(results)


def test_a_session_that_the_group_pattern_misses_gets_a_warning():
    results = evaluate(REFERENCE, REFERENCE, group_pattern="(m)1")
    assert [row["group"] for row in results.rows("sessions")] == ["m", "m2"]
    assert kinds(results) == [("warning", "no_group", "m2")]
