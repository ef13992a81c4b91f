import pickle
import random
import subprocess
import sys
from types import SimpleNamespace

import jiwer
import pytest
from transcripts import figures, row, write

import whosaid
from whosaid.api import cpwer_of_dicts

REFERENCE = {"A": "did it ship", "B": "this morning"}


def test_the_mapping_names_those_left_over_on_both_sides():
    assert whosaid.cpwer(REFERENCE, {"x": "did it ship"}).mapping == {"A": "x", "B": None}
    score = whosaid.cpwer({"A": "did it ship"}, {0: "hello", 1: "did it ship"})
    assert score.mapping == {"A": 1, "<extra 1>": 0}
    assert (score.errors, score.insertions, score.speaker_count_error) == (1, 1, 1)


def test_every_kind_of_side_scores_alike(tmp_path):
    said = {"1": "this evening", "2": "did it ship"}
    sides = [
        said,
        {"1": ["this", "evening"], "2": ["did it ship"]},
        [{"speaker": speaker, "text": text} for speaker, text in said.items()],
        (SimpleNamespace(speaker=speaker, text=text) for speaker, text in said.items()),
        write(tmp_path / "said.json", said),
        str(write(tmp_path / "rows.json", [row(*item) for item in said.items()])),
    ]
    for side in sides:
        assert tuple(whosaid.cpwer(REFERENCE, side)) == (0.2, {"A": "2", "B": "1"})


def test_several_sessions_are_pooled():
    reference = [row("A", "a b c"), row("A", "d", session="m2")]
    score = whosaid.cpwer(reference, [row("1", "a b c"), row("2", "x", session="m2")], "none")
    assert (score.rate, score.sessions["m2"].rate) == (0.25, 1)
    assert score.mapping == {"m1": {"A": "1"}, "m2": {"A": "2"}}
    nested = {"m1": {"A": "a b c"}, "m2": {"A": "d"}}, {"m2": {"2": "x"}, "m1": {"1": "a b c"}}
    assert tuple(whosaid.cpwer(*nested, "none")) == tuple(score)


@pytest.mark.parametrize("normalizer", [str.lower, jiwer.ToLowerCase(), jiwer.wer_standardize])
def test_any_function_or_jiwer_transform_normalizes(normalizer):
    score = whosaid.cpwer({"A": "Did IT ship"}, {"1": "did it SHIP"}, normalizer=normalizer)
    assert score.errors == 0
    assert score.signature != whosaid.cpwer(REFERENCE, REFERENCE).signature


def test_no_reference_words_means_no_rate():
    score = whosaid.cpwer({"A": ""}, {"1": "hello"})
    assert (score.rate, score.errors) == (None, 1)


def test_what_cannot_be_scored_raises():
    with pytest.raises(whosaid.WhosaidError, match="reference is empty"):
        whosaid.cpwer({}, REFERENCE)
    with pytest.raises(whosaid.WhosaidError, match=r"nowhere\.json: no such file"):
        whosaid.cpwer(REFERENCE, "nowhere.json")
    with pytest.raises(whosaid.WhosaidError, match='did you mean "normalizer"'):
        whosaid.cpwer(REFERENCE, REFERENCE, normaliser="none")


def test_a_missing_session_is_a_python_warning():
    with pytest.warns(UserWarning, match="m2 is missing"):
        whosaid.cpwer([row("A", "a"), row("A", "b", session="m2")], [row("1", "a")])


@pytest.mark.parametrize(
    ("code", "absent"),
    [
        ("main(['--help'])", "numpy fsspec msgspec"),
        ("main(['score', PATH, PATH])", "apache_beam numba pandas pyarrow scipy.optimize torch"),
        ("whosaid.evaluate(PATH, PATH, metrics='tcpwer').corpora", "apache_beam torch"),
    ],
)
def test_nobody_pays_for_libraries_that_they_do_not_use(tmp_path, code, absent):
    path = write(tmp_path / "a.json", [row("A", "a", 0, 1)])
    script = (
        "import sys, whosaid; from whosaid.pipelines.cli import main\n"
        f"PATH = {str(path)!r}; {code}\n"
        f"sys.exit(' '.join(set({absent.split()}) & set(sys.modules)) or 0)"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")


def test_dicts_that_are_not_english_get_the_warning_too():
    said = {"A": "ich habe das nicht gewusst und wir sind auch nicht mit dem zug gekommen " * 5}
    with pytest.warns(UserWarning, match="basic"):
        whosaid.cpwer(said, said, "english")


def test_a_failed_job_whose_values_are_all_text_is_not_a_dict_of_speakers():
    with pytest.warns(UserWarning, match="no audio|missing"):
        score = whosaid.cpwer(REFERENCE, {"status": "error", "audio_url": "a", "error": "no audio"})
    assert (score.deletions, score.mapping) == (5, {"A": None, "B": None})


def test_output_with_diarization_off_says_so():
    with pytest.warns(UserWarning, match="3 of 3 words .* have no speaker label"):
        whosaid.cpwer(REFERENCE, [row(None, "did it ship")])


def everything(score):
    counts = "errors ref_words hyp_words substitutions deletions insertions speaker_count_error"
    found = {name: getattr(score, name) for name in (*counts.split(), "signature", "mapping")}
    return found | {"by session": {id: one.errors for id, one in score.sessions.items()}}


def random_dict(rng, labels, words):
    vocabulary = ["yeah", "OK", "okay,", "um", "2", "two", "it's", "straightforwardnesses", "é"]
    return {
        label: rng.choice([" ", "  ", "\n"]).join(rng.choices(vocabulary, k=rng.randint(0, words)))
        for label in rng.sample(labels, rng.randint(1, 4))
    }


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("seed", range(90))
def test_the_shortcut_for_dicts_gives_what_every_stage_gives(seed, monkeypatch):
    rng = random.Random(seed)
    words, ids = rng.choice([1, 4, 30, 700]), range(rng.choice([1, 1, 3, 40]))
    labels = ["A", "B", "C", 0, 1, *[None, "", "1", " A", "?"][: rng.choice([0, 0, 5])]]
    sides = [{id: random_dict(rng, labels, words) for id in ids} for _ in range(2)]
    sides = [side[0] for side in sides] if len(ids) == 1 else sides
    options = {"normalizer": rng.choice(["none", "english"]), "unit": rng.choice(["word", "char"])}
    quick = whosaid.cpwer(*sides, **options)
    monkeypatch.setattr(cpwer_of_dicts, "score", lambda *_: None)
    whole = whosaid.cpwer(*sides, **options)
    assert everything(quick) == everything(whole)
    assert quick.errors == figures(*sides, metrics="cpwer", **options)["cp_errors"]
    if words < 100:
        assert quick.alignments == whole.alignments


@pytest.mark.parametrize("options", [{}, {"unit": "word"}, {"corpus": "calls"}])
def test_an_option_at_its_default_changes_nothing(options):
    score = whosaid.cpwer({"ID": "did it ship", 7: "yes"}, {0: "yes", 1: "did it ship"}, **options)
    assert (score.errors, score.mapping) == (0, {7: 0, "ID": 1})


def test_other_metrics_are_refused_and_not_ignored():
    with pytest.raises(whosaid.WhosaidError, match="give metrics to evaluate"):
        whosaid.cpwer(REFERENCE, REFERENCE, metrics=["tcpwer"])


def test_too_many_speakers_are_refused_in_dicts_too():
    crowd = {f"P{number}": "yes" for number in range(1001)}
    with pytest.raises(whosaid.WhosaidError, match="over 1,000 speakers"):
        whosaid.cpwer(crowd, REFERENCE)


@pytest.mark.parametrize("as_rows", [False, True])
def test_each_speakers_alignment_is_jiwers_own(as_rows):
    sides = REFERENCE | {"C": "bye"}, {"1": "This evening", "2": "did it really ship"}
    if as_rows:
        sides = [[row(*item) for item in side.items()] for side in sides]
    score = pickle.loads(pickle.dumps(whosaid.cpwer(*sides)))
    assert score.alignments is score.alignments
    assert score.alignments == {
        "A": jiwer.process_words("did it ship", "did it really ship"),
        "B": jiwer.process_words("this morning", "this evening"),
        "C": jiwer.process_words("bye", ""),
    }
    for kind in ("substitutions", "deletions", "insertions"):
        assert sum(getattr(one, kind) for one in score.alignments.values()) == getattr(score, kind)
    assert "evening" in jiwer.visualize_alignment(score.alignments["B"])
