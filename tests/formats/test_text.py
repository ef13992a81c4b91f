import pytest
from formats.samples import read, said

DIALOGUE = [("Ana Li", "hi all"), ("Bo", "yes")]


@pytest.mark.parametrize(
    "content",
    [
        "Ana Li: hi all\nBo: yes",
        "Ana Li : hi all\n\n\n  Bo:yes  \n",
        "Ana Li:\nhi\nall\n\nBo:\n\tyes\n",
        "Ana\u00a0Li： hi all\nBo： yes\n",
        "**Ana Li:** hi \\[laughs\\] all\n\n**Break:** \\[21:05\\]\n\n**Bo**: yes\n",
        "# Call\n\n- Ana Li: hi [all](https://example.com)\n\n---\n\n- Bo: yes\n",
        "1. Ana Li: hi all\n2. Bo: yes\n",
        "Episode 12: Orders\n\nAna Li: hi all\nBo: yes\n",
        "Talk with Bo: part 1\n\nAna Li: hi all\nBo: yes\n",
        "[Ana Li]: hi all\n[Bo]: yes\n",
        "Weekly call\n\nAna Li: hi all\nBo: yes\n",
        "Title: weekly call\nDate: 2 March\nParticipants: Ana, Bo\n\nAna Li: hi all\nBo: yes\n",
        "Ana Li: hi [00:12] all\n[00:15] Bo: yes\n",
    ],
)
def test_a_dialogue_reads_the_same_however_it_was_typed(content):
    segments, _ = read(content)
    assert [(s.speaker, s.text, s.start) for s in segments] == [(*turn, None) for turn in DIALOGUE]


@pytest.mark.parametrize(
    ("content", "ends"),
    [
        ("[00:01] Ana Li: hi all\n[01:05] Bo: yes\n", [None, None]),
        ("Ana Li 00:01: hi all\nBo 01:05: yes\n", [None, None]),
        ("00:00:01 Ana Li: hi all\n00:01:05 Bo: yes\n", [None, None]),
        ("Ana Li (00:01):\nhi all\n\nBo (01:05):\nyes\n", [None, None]),
        ("Ana Li  0:01\nhi all\n\nBo  1:05\nyes\n\nTranscribed by https://otter.ai", [None, None]),
        ("[1.00 - 2.50] Ana Li: hi all\n[65.0s -> 66.0s] Bo: yes\n", [2.5, 66]),
    ],
)
def test_times_on_every_turn_are_kept(content, ends):
    segments, _ = read(content)
    assert said(content) == DIALOGUE
    assert ([s.start for s in segments], [s.end for s in segments]) == ([1, 65], ends)


@pytest.mark.parametrize(
    "names",
    [
        ("A", "B"),
        ("doctor", "patient"),
        ("speaker 1", "spk_2"),
        ("1", "2"),
        ("Dr. Li", "the nurse"),
        ("Provider", "Patient"),
        ("Question", "Answer"),
    ],
)
def test_any_kind_of_name_is_a_speaker(names):
    assert said("".join(f"{name}: hi all\n" for name in names)) == [
        (name, "hi all") for name in names
    ]


@pytest.mark.parametrize(
    "speech",
    [
        "and then I said: no",
        "The plan is this: wait",
        "Note: bring it",
        "10:30 suits me",
        "he said: no",
    ],
)
def test_a_colon_in_a_continued_turn_is_no_speaker(speech):
    assert said(f"Ana: hi\n{speech}\nBo: yes\n") == [("Ana", f"hi {speech}"), ("Bo", "yes")]


@pytest.mark.parametrize("name", ["Unknown speaker", "Audience member 2", "Cy van Dam"])
def test_a_speaker_may_speak_once_among_continued_turns(name):
    assert said(f"Ana: hi\nall\n{name}: yes\nso\n") == [("Ana", "hi all"), (name, "yes so")]


def test_spoken_numbers_do_not_make_a_dialogue_stm():
    assert said("Ana: dial 5 5 5\n") == [("Ana", "dial 5 5 5")]


def test_a_name_typed_in_two_cases_is_one_speaker():
    segments, warnings = read("Ana: hi\nBo: yes\nANA: so\nana: well\n")
    assert [segment.speaker for segment in segments] == ["Ana", "Bo", "Ana", "Ana"]
    assert warnings == ["speaker_spelling"]


def test_what_was_left_out_or_is_doubtful_gives_a_warning():
    assert read("A title\nAna: hi\nBo: yes\n")[1] == ["title_skipped"]
    assert read("Ana: hi\nall\n" * 3 + "Paris: a fine city\n")[1] == ["doubtful_speaker"]
    assert read("Ana: hi\nall\nFun fact: yes\n")[1] == ["doubtful_speaker"]


def test_a_timed_line_above_the_first_name_is_speech_and_no_title():
    turns = "[00:03] Ana: hi\n[00:05] Bo: yes\n[00:07] Ana: fine\n"
    assert said(f"A title\n[00:01] hello there\n{turns}")[:2] == [
        (None, "hello there"),
        ("Ana", "hi"),
    ]
    assert said(f"[10:30] Weekly meeting\n{turns}")[0] == ("Ana", "hi")


def test_text_without_names_is_one_stream():
    assert said("hi all\nyes\n") == said("hi all\nyes\n", format="text") == [(None, "hi all yes")]


def test_otter_drops_its_preamble_and_credit():
    content = "SUMMARY KEYWORDS\nship, order\n\nUnknown Speaker  0:01\nhi\n\n0:05\nall\n\n"
    content += "Bo  1:00:07\nyes: at 10:30\n\nTranscribed by https://otter.ai\n"
    assert said(content) == [(None, "hi"), (None, "all"), ("Bo", "yes: at 10:30")]


TURNS = [("Ana Li", "hi all"), ("Bo", "yes"), ("Ana Li", "see you at 9:30")]


def typed(form):
    return "".join(form.format(name=n, text=t, at=at) for at, (n, t) in enumerate(TURNS, 1))


PLAIN = typed("{name}: {text}\n")


@pytest.mark.parametrize(
    "content",
    [
        typed("[{name}] {text}\n"),
        typed("{name} - {text}\n\n"),
        "Interviewer: Ana Li\nDate: 2 March\nTranscribed by: Cy\n---\n" + PLAIN,
        "Weekly call  10:00\n\n" + PLAIN,
        PLAIN + "\n--- END OF TRANSCRIPT ---\n",
        PLAIN + "Meeting ended after 00:05:06\nThis editable transcript was computer generated.\n",
        "Ana Li: hi all\nBo: yes\nAna Li (laughing): see you at 9:30\n",
        "Ana Li: hi all\nBo: yes\nAna Li [to Bo]: see you at 9:30\n",
    ],
)
def test_what_surrounds_the_speech_is_neither_words_nor_a_speaker(content):
    assert said(content) == TURNS


@pytest.mark.parametrize(
    "content",
    [
        typed("{name}: 00:0{at} {text}\n"),
        typed("{name}: (00:0{at})\n{text}\n\n"),
        typed("{name} 0:0{at}\n{text}\n\n"),
        typed("{name}  0:0{at}\n{text}\n\n").replace("Li  0:03", "Li 0:03"),
        typed("[{name}] 00:00:0{at}\n{text}\n\n"),
        typed("{name}    00:00:0{at}    {text}\n"),
        "Call\n\nBo started transcription\n\n"
        + typed("{name}   0:0{at}\n{text}\n\n")
        + "Bo stopped transcription\n",
    ],
)
def test_a_time_beside_each_name_is_the_turns_start(content):
    assert said(content) == TURNS
    assert [segment.start for segment in read(content)[0]] == [1, 2, 3]


def test_a_greeting_under_a_date_is_speech():
    content = "Date: 2 March\nAna: Hi Bo\n\nBo: Hello\n\nAna: 9:30 then\n"
    assert said(content) == [("Ana", "Hi Bo"), ("Bo", "Hello"), ("Ana", "9:30 then")]


def test_asides_that_tell_people_apart_are_kept():
    names = ["Ana (Sales)", "Ana (Legal)", "Ana", "Guest", "Guest (2)"]
    assert said("".join(f"{name}: hi\n" for name in names)) == [(name, "hi") for name in names]
