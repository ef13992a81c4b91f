"""Square brackets around notes, and around speech that overlaps."""

import pytest
from transcripts import figures, row, write

import whosaid

TURNS = [
    ("Ana", "The year is [nearly over now.]"),
    ("Bo", "[Yeah.] [laughs] It went [by fast.]"),
    ("Ana", "[I know,] said [NAME] to me, [okay?]"),
    ("Bo", "[Oh] well."),
]
HEARD = [
    row("x", "the year is nearly over now"),
    row("y", "yeah it went by fast"),
    row("x", "I know said to me okay"),
    row("y", "oh well"),
]


def as_words(turns):
    words = enumerate((name, word) for name, text in turns for word in text.split())
    return [row(name, word, at, at + 1) for at, (name, word) in words]


@pytest.mark.parametrize("form", ["rows", "words", "typed"])
def test_speech_in_brackets_counts_on_either_side_and_notes_do_not(form, tmp_path):
    marked = {
        "rows": [row(*turn) for turn in TURNS],
        "words": as_words(TURNS),
        "typed": write(tmp_path / "m1.txt", "".join(f"{a}: {b}\n" for a, b in TURNS)),
    }[form]
    for sides in ((marked, HEARD), (HEARD, marked)):
        found = figures(*sides, normalizer="auto")
        assert (found["ref_words"], found["cp_errors"]) == (19, 0)


def test_a_stray_word_of_talk_among_notes_leaves_them_notes():
    said = "so [door slams] we left [yes] and [reading aloud] came [the dog barks] back"
    assert whosaid.cpwer({"A": said}, {"x": "so we left and came back"}).errors == 0


def test_labels_in_brackets_are_no_sign_of_speech(tmp_path):
    typed = write(tmp_path / "m1.txt", "[You] hello [door slams]\n[Others] good day\n" * 3)
    assert whosaid.cpwer(typed, {"x": "hello " * 3, "y": "good day " * 3}, "none").errors == 0


def test_the_challenges_normalizers_drop_all_that_is_in_brackets():
    assert figures([row(*turn) for turn in TURNS], HEARD, normalizer="chime8")["ref_words"] == 9
