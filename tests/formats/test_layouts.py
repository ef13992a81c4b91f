"""Names, times and the text around a dialogue, in layouts of all kinds and files of any length."""

import pytest
from formats.samples import docx_bytes, read, said

from whosaid.formats import UnknownFormatError
from whosaid.model.problems import InputError

SPEECH = [("Ana", "Did the order ship today?"), ("Bo", "It left at nine.")]
LENGTHS = pytest.mark.parametrize("turns", [2, 3, 7, 300])


def dialogue(turns):
    return [SPEECH[at % 2] for at in range(turns)]


def typed(form, turns):
    return "".join(
        form.format(name=name, text=text, t=f"{at // 60:02}:{at % 60:02}", s=at)
        for at, (name, text) in enumerate(dialogue(turns))
    )


@LENGTHS
@pytest.mark.parametrize(
    "form",
    [
        *("({name}) {text}\n", "<{name}> {text}\n", "{name} | {text}\n", "{name}> {text}\n"),
        *("{name}\t{text}\n", "{name} – {text}\n", "**{name}** {text}\n", "({name}): {text}\n"),
        *("【{name}】{text}\n", "2026-03-02 10:{t} {name}: {text}\n"),
        *("[2026-03-02T10:{t}Z] {name}: {text}\n", "{name}: {text} (confidence: 0.9)\n"),
        *("[PARTIAL] {name}: did the\n[FINAL] {name}: {text}\n", "{name}: {text}\n\nPage 1 of 2\n"),
        *("{name}\n{text}\n\n", "**{name}**\n\n{text}\n\n", "### {name}\n{text}\n\n"),
    ],
)
def test_a_name_may_be_marked_in_any_way(form, turns):
    assert said(typed(form, turns)) == dialogue(turns)


@LENGTHS
@pytest.mark.parametrize(
    "form",
    [
        *("**[{t}] {name}:** {text}\n\n", "**{t}** {name}: {text}\n", "`{t}` **{name}**: {text}\n"),
        *("{s}.00 {s}.90 {name}: {text}\n", "{s}.00 {s}.90 {name} {text}\n"),
        *("{s}\t{s}.9\t{name}\t{text}\n", "{s}.0s - {s}.9s | {name}: {text}\n"),
        *("{t} - {name}\n{text}\n\n", "@{t} - {name}\n{text}\n", "00:{t} {name}\n{text}\n"),
        *("{name} [{t}]\n{text}\n\n", "{name} - {t}\n{text}\n\n", "**{name}** ({t}) {text}\n"),
        *("{name} | {t}\n{text}\n", "{name} {t} {text}\n", "{name} ({t} - {t}): {text}\n"),
        *("[00:{t}:12] {name}: {text}\n", "<{t}> {name}: {text}\n", "[{t}]\n{name}: {text}\n\n"),
        *("[00:{t}.000 --> 00:{t}.900]  {name}: {text}\n", "{name}\n{t}\n{text}\n\n"),
        "[00:{t} - {name}] {text}\n",
        *("- [{t}] {name} - {text}\n", "[{name} {t}] {text}\n", "{name} [{s}.0-{s}.9]: {text}\n"),
    ],
)
def test_a_time_in_any_style_is_the_turns_start(form, turns):
    segments, _ = read(typed(form, turns))
    assert [(s.speaker, s.text) for s in segments] == dialogue(turns)
    assert [s.start for s in segments] == list(range(turns))


@LENGTHS
@pytest.mark.parametrize(
    ("above", "below"),
    [
        ("Meeting started: 01/02/2026, 10:00\nHost: Ana Li\nDuration: 20 minutes\n\n", ""),
        ("---\ntitle: Orders\nchannel: Shop\n---\n\n", ""),
        (
            "# Call\n\n## Summary\n\nBo: will send it.\n\n## Transcript\n\n",
            "\n## Notes\n\nAna: late\n",
        ),
        ("Highlights\nBo: It left at nine.\nAna: Good.\n\nTranscript\n", ""),
        ("", "\n---\nMade with a free plan. Upgrade to remove this line.\n"),
        ("", "\nDuration: 20 minutes\nTranscribed by: Cy\n"),
        ("Speakers:\nAna: Customer\nBo: Support agent\n\n", ""),
        ("", "\nEND OF TRANSCRIPT\nTyped by Cy on 3 May\n"),
        ("", "\nSpeaker statistics\nAna: 17 words (45%)\nBo: 21 words (55%)\n"),
        ("", "\n## Action items\n\n- Ana: call the courier\n"),
    ],
)
def test_what_stands_around_the_dialogue_is_left_out(above, below, turns):
    assert said(above + typed("{name}: {text}\n", turns) + below) == dialogue(turns)


@pytest.mark.parametrize(
    "content",
    [
        "Speaker 1: hi all Speaker 2: yes Speaker 1: so",
        "[Speaker 1] hi all [Speaker 2] yes [Speaker 1] so",
        "(Speaker 1) hi all\n(Speaker 2) yes\n(Speaker 1) so",
        "Speaker 1 hi all\nSpeaker 2 yes\nSpeaker 1 so",
    ],
)
def test_a_systems_labels_are_found_wherever_they_stand(content):
    assert said(content) == [("Speaker 1", "hi all"), ("Speaker 2", "yes"), ("Speaker 1", "so")]


def test_turns_may_run_on_in_one_paragraph():
    assert said(typed("{name}: {text} ", 5)) == dialogue(5)


@pytest.mark.parametrize(
    "content",
    [
        "We have two offices.\nThe biggest is in\nBerlin: it has forty people.\nThat is a lot.",
        "Yes it did\nNo it left\nYes good\nNo",
        "Okay\nwe can start now\nOkay\nthe first item is this",
        "2020 was a good year\nand so was the next",
        "你好\n我们今天讨论订单的问题吧\n好的\n订单今天早上九点已经发出了",
        "Ja. Das stimmt.\nNein. Heute nicht.\nJa. Morgen.\nNein. Nie.",
        "Up by\n2.5 to 3 percent\nand the call is\n10:30 to 11:00 on Friday\nas you know",
        "Remember: the second one is late",
        "1, 2, 3, 4, 5, testing.",
        "Berlin is where we are.\nBerlin is big.\nBerlin is far.",
        "So, who, exactly, said it?\nThe speaker, I think, in a text.",
        "See www.example.com for more.\nIt opens at 9:30.\n",
    ],
)
def test_speech_without_names_loses_no_word(content):
    assert said(content) == [(None, " ".join(content.split()))]


def test_times_without_names_are_kept():
    content = "[00:00.000 --> 00:02.000]  Berlin is big.\n[00:02.000 --> 00:03.000]  It is.\n"
    assert [(s.speaker, s.text, s.end) for s in read(content)[0]] == [
        *((None, "Berlin is big.", 2), (None, "It is.", 3))
    ]
    assert said("0:00\nhi all\n0:03\nyes\n") == [(None, "hi all"), (None, "yes")]


@pytest.mark.parametrize(
    "content",
    [
        "@Begin\n*ANA:\thi all .\n%mor:\tco|hi qn|all .\n@End\n",
        "B|Okay.|fo\nA|Well, yes.|b\nB|Do you?|qy\n",
        "0.5 2.5 Ana hello there\n2.5 4.0 Bo good morning\n",
        "start=0.2s stop=1.5s speaker_A\nstart=1.8s stop=3.9s speaker_B\n",
    ],
)
def test_a_layout_that_is_not_understood_is_refused_without_advice_to_read_it_as_text(content):
    with pytest.raises(UnknownFormatError, match="not understood") as raised:
        read(content)
    assert "format text" not in str(raised.value).replace('"', "")


def test_much_text_above_the_first_speaker_is_not_dropped_as_a_title():
    with pytest.raises(InputError, match=r":2: has 200 words above its first speaker"):
        read("so " * 200 + "\n" + typed("{name}: {text}\n", 4))


def test_a_word_document_is_read_as_its_text():
    turns = [f"\n{name}   0:0{at}\n{text}" for at, (name, text) in enumerate(dialogue(3))]
    around = ["Orders-Meeting Recording", "15 August 2026, 06:07pm", "Ana started transcription"]
    assert said(docx_bytes([*around, *turns, "Ana stopped transcription"])) == dialogue(3)


@pytest.mark.parametrize(
    "content", ["u1 hi all\nu2 yes\n", "u1\thi all\nu2\tyes\n", "hi all (u1)\nyes (u2)\n"]
)
def test_lines_with_an_id_are_a_session_each(content):
    assert [(s.session, s.text) for s in read(content)[0]] == [("u1", "hi all"), ("u2", "yes")]


def test_each_part_of_serialized_output_is_another_speaker():
    assert said("mix1 HI ALL <sc>YES\nmix2 SO\n") == [("1", "HI ALL"), ("2", "YES"), ("1", "SO")]
    with pytest.raises(InputError, match="who speaks again"):
        read([{"session_id": "m", "words": "a <sc> b"}] * 2)
    with pytest.raises(InputError, match="switches channels"):
        read("hello how <cc> i am <cc> are you")


@pytest.mark.parametrize("label", ["[Speaker:{}]", "[S{}]", "<speaker:{}>"])
def test_a_label_in_brackets_is_no_note(label):
    content = "{} hi all {} yes {} so".format(*map(label.format, "121"))
    assert [(who[-1], text) for who, text in said(content)] == [
        ("1", "hi all"),
        ("2", "yes"),
        ("1", "so"),
    ]


def test_the_numbers_of_lines_are_no_part_of_a_name():
    lines = enumerate(typed("{name}: {text}\n", 6).splitlines(), 1)
    assert said("".join(f" {number}  {line}\n" for number, line in lines)) == dialogue(6)


@LENGTHS
def test_the_whole_text_above_its_turns_is_read_once(turns):
    whole = f"=== Full text ===\n{typed('{text} ', turns)}\n\n=== Segments ===\n"
    assert said(whole + typed("[{t}] {name}: {text}\n", turns)) == dialogue(turns)
    assert said(whole + typed("[{t}] {text}\n", turns)) == [(None, t) for _, t in dialogue(turns)]


def test_settings_above_plain_text_are_not_speech():
    assert said("File: a.wav\nLanguage: en\n\nhi all of you\n") == [(None, "hi all of you")]
