"""What stands beside speech in a file, and what only looks as if it did."""

import pytest
from formats.samples import read, said

import whosaid
from whosaid import formats
from whosaid.model.problems import InputError

TURNS = [("Ana", "Did it ship?"), ("Bo", "It left at nine."), ("Ana", "Good."), ("Bo", "Bye now.")]
TYPED = "".join(f"{name}: {text}\n" for name, text in TURNS)


def captions(texts):
    cues = (f"00:0{at}.000 --> 00:0{at}.900\n{text}\n\n" for at, text in enumerate(texts))
    return "WEBVTT\n\n" + "".join(cues)


@pytest.mark.parametrize("form", ["{} [{}]", "{} ({})", "{} <{}>", "{} - {}", "{} —{}", "{} | {}"])
def test_a_name_may_end_its_turn(form):
    lines = [form.format(text, name) for name, text in TURNS]
    assert said("\n".join(lines)) == TURNS
    assert said("\n".join(lines).replace("left ", "left\n")) == TURNS
    if "<" not in form:
        assert said(captions(lines), "a.vtt") == TURNS


def test_sounds_at_the_ends_of_lines_are_no_names():
    assert said("So. [Laughter]\nYes. [Applause]\n" * 2) == [(None, "So. Yes. So. Yes.")]
    assert said("Ana: So. [Sighs]\nBo: Yes. [Coughs]\n" * 2) == [("Ana", "So."), ("Bo", "Yes.")] * 2


def test_a_chats_prompts_and_tools_are_no_speech():
    turns = [("user", "did it ship"), ("assistant", "it left")]
    chat = [("system", "You are an agent."), turns[0], ("tool", "status ok"), turns[1]]
    rows = [{"role": role, "content": text} for role, text in chat]
    for content in (rows, {"messages": rows}, "".join(f"{a}: {b}\n" for a, b in chat)):
        assert said(content) == turns


def test_a_system_that_answers_or_is_heard_is_a_speaker():
    rows = [{"speaker": name, "text": "hi there"} for name in ("system", "user", "assistant")]
    assert [name for name, _ in said(rows[:2])] == ["system", "user"]
    timed = [row | {"start": at, "end": at + 1} for at, row in enumerate(rows)]
    assert [name for name, _ in said(timed)] == ["system", "user", "assistant"]


@pytest.mark.parametrize(
    "after",
    [
        "| Speaker | Words |\n|---|---|\n| Ana | 4 |",
        "Speaker statistics\nAna    4 words\nBo    6 words",
        "speaker\twords\nAna\t4",
        "speaker,words,share\nAna,4,0.4",
        "Summary\n\nThe order left.",
        "Duration: 4 seconds",
    ],
)
def test_what_follows_the_last_cue_is_no_speech(after):
    content = captions(TYPED.splitlines()) + after
    assert said(content, "a.vtt") == TURNS
    assert read(content, "a.vtt")[1] == ["footer_skipped"]


@pytest.mark.parametrize("rule", ["---", "* * *", "======"])
def test_talk_under_a_closing_rule_is_not_dropped_as_a_footer(rule):
    talk = "Okay, I am back and I found it.\n"
    with pytest.raises(InputError, match=r"a.txt:8: has 8 words below its last turn"):
        read(f"{TYPED}\n{rule}\n\n{talk}", "a.txt")
    assert said(f"{TYPED}\n{rule}\n\nAna: {talk}") == [*TURNS, ("Ana", talk.strip())]
    assert said(f"{TYPED}\n{rule}\nEnd of transcript\n{talk}") == TURNS
    assert said(f"{TYPED}\n{rule}\nPlease check this transcript for errors.") == TURNS


def test_the_last_cue_may_run_on_past_a_blank_line_but_not_for_long():
    content = captions(TYPED.splitlines())
    assert said(content + "See you.", "a.vtt")[-1] == ("Bo", "Bye now. See you.")
    with pytest.raises(InputError, match=r"a\.vtt:15: has text after its last cue"):
        read(content + "They spoke of the order.\n" * 6, "a.vtt")


@pytest.mark.parametrize(
    "turn",
    [
        ("Participants", "Thank you, goodbye."),
        ("Attendees", "Agreed."),
        ("Recording", "Please hold."),
        ("Male voice", "The line is bad."),
    ],
)
def test_someone_who_speaks_once_may_open_or_close_the_dialogue(turn):
    line = "{}: {}\n".format(*turn)
    assert said(TYPED + line) == [*TURNS, turn]
    assert said(line + TYPED) == [turn, *TURNS]


@pytest.mark.parametrize("field", ["Participants: Ana, Bo and me", "Audio: Poor in places."])
def test_a_field_of_the_same_name_is_still_left_out(field):
    assert said(f"{field}\n\n{TYPED}") == said(f"{TYPED}\n{field}") == TURNS


def test_speech_above_the_first_name_is_not_dropped_as_a_title():
    with pytest.raises(InputError, match=":2: has 7 words above its first speaker"):
        read(f"Thanks for calling, can I help you?\n{TYPED}")


def test_a_chapter_that_is_headed_like_notes_is_speech():
    chapter = "\n## Next steps\n\nAna: Can you send it?\nBo: Yes, I will.\n"
    assert said(TYPED + chapter) == [*TURNS, ("Ana", "Can you send it?"), ("Bo", "Yes, I will.")]
    assert said(TYPED + "\n## Next steps\n\nAna: call the shop\nBo: send the bill\n") == TURNS


def test_a_speaker_may_be_called_text():
    first, second = {"text": "hello there", "Bo": "yes"}, {"Ana": "hi", "Bo": "no"}
    assert said({"c1": first, "c2": second}) == [*first.items(), *second.items()]
    for doubtful in (first, {"c1": first, "c2": first}):
        with pytest.raises(InputError, match="set format to speaker-text"):
            read(doubtful)
        assert said(doubtful, format="speaker-text")[:2] == [*first.items()]
        assert (
            whosaid.cpwer(
                doubtful, doubtful, columns="text=text", reference_columns="text=text"
            ).rate
            == 0
        )


@pytest.mark.parametrize(
    "ids", [("rec_1", "rec_2"), ("1272-128104-0000", "1272-128104-0001"), ("meeting3", "meeting4")]
)
def test_a_few_ids_of_recordings_are_no_speakers(ids):
    segments, _ = read(dict.fromkeys(ids, "it left"))
    assert [(s.session, s.speaker) for s in segments] == [(id, None) for id in ids]


@pytest.mark.parametrize("time", ["soon", float("nan")])
@pytest.mark.parametrize(
    "row",
    [
        {"session_id": "m", "speaker": "A", "words": "it left", "end_time": 2},
        {"id": "u", "recording_id": "m", "speaker": "A", "text": "it left", "duration": 2},
    ],
)
def test_the_remedy_for_a_bad_time_works(row, time):
    rows = [row | {"start_time" if "words" in row else "start": time}]
    with pytest.raises(InputError, match="start=,end=,duration="):
        formats.read(formats.Document.of("rows", rows))
    assert whosaid.cpwer({"A": "it left early"}, rows, columns="start=,end=,duration=").errors == 1


def test_turns_with_durations_and_described_speakers_label_the_words():
    words = [{"word": word, "start": at, "end": at + 0.5} for at, word in enumerate(["hi", "ho"])]
    turns = [{"start": at, "duration": 1, "speaker": {"@id": f"S{at}"}} for at in (0, 1)]
    assert whosaid.cpwer(
        {"A": "hi", "B": "ho"}, {"retval": {"words": words, "segmentation": {"segments": turns}}}
    ).mapping == {"A": "S0", "B": "S1"}
