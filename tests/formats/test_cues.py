import pytest
from formats.samples import read, said

from whosaid.model.problems import InputError


def srt(*texts):
    return "\n".join(
        f"{at}\n00:00:{at:02},000 --> 00:00:{at:02},900\n{text}\n"
        for at, text in enumerate(texts, 1)
    )


def vtt(*texts):
    return "WEBVTT\n\n" + srt(*texts).replace(",000", ".000").replace(",900", ".900")


def test_markup_goes_and_entities_are_decoded():
    content = vtt("<v.loud Ana &amp; Bo><i>R&amp;D</i> is <00:00:01.500><c>5 &lt; 6</c></v>")
    assert said(content) == [("Ana & Bo", "R&D is 5 < 6")]


def test_a_cue_may_hold_two_speakers():
    assert said(vtt("<v Ana>hi <v Bo>yes")) == [("Ana", "hi"), ("Bo", "yes")]
    assert said(srt("- Ana: hi\n- Bo: yes")) == [("Ana", "hi"), ("Bo", "yes")]


def test_a_name_is_carried_forward_where_only_changes_are_named():
    expected = [("Ana", "hi"), ("Ana", "all"), ("Bo", "yes")]
    assert said(srt("Ana: hi", "all", "Bo: yes")) == expected
    assert said(vtt("<v Ana>hi", "all", "<v Bo>yes")) == expected
    assert said(srt("[speaker 0]\nhi", "all")) == [("speaker 0", "hi"), ("speaker 0", "all")]


def test_an_unnamed_cue_has_no_speaker_where_every_cue_is_named():
    assert said(vtt("<v Ana>hi</v>", "all"))[1] == (None, "all")
    assert said(srt(*["[SPEAKER_00]: hi"] * 4, "all"))[3:] == [("SPEAKER_00", "hi"), (None, "all")]


@pytest.mark.parametrize(
    "speech", ["here is the thing: it works", "Remember: it works", "at 10:30", "see https://a.b"]
)
def test_a_colon_in_speech_is_no_speaker(speech):
    assert said(srt("Ana: hi", speech, "Bo: yes"))[1] == ("Ana", speech)
    assert said(srt("hi", speech)) == [(None, "hi"), (None, speech)]


def test_zoom_names_may_be_anything():
    names = ["Ana Li (she/her)", "bo", "Cy's iPhone", "Li, Ana", "王伟", "dee@example.com"]
    assert said(vtt(*(f"{name}: hi" for name in names))) == [(name, "hi") for name in names]


def test_notes_styles_and_settings_are_not_speech():
    content = "WEBVTT - a title\n\nSTYLE\n::cue {}\n\n01.5-->00:02.0 align:left\nAna: hi\n\n"
    content += "NOTE Bo: a remark\nthat goes on\n\nlast\n1:00:02.000 --> 1:00:03.000\n14\n"
    assert [(s.text, s.start, s.end, s.line) for s in read(content)[0]] == [
        ("hi", 1.5, 2, 6),
        ("14", 3602, 3603, 13),
    ]


def test_missing_or_doubled_blank_lines_change_nothing():
    content = srt("Ana: hi\nall", "14", "Bo: yes")
    assert said(content) == [("Ana", "hi all"), ("Ana", "14"), ("Bo", "yes")]
    assert said(content.replace("\n\n", "\n")) == said(content)
    assert said(content.replace("\n", "\n\n")) == said(content)


@pytest.mark.parametrize(
    "timing", ["00:00:02,000 -->", "00:00:02,000 -> 00:00:03,000", "1:2:3:4 --> 5"]
)
def test_broken_times_are_an_error_not_speech(timing):
    with pytest.raises(InputError, match=r"a\.srt:6: "):
        read(f"{srt('Ana: hi')}\n2\n{timing}\nBo: yes\n", "a.srt")


@pytest.mark.parametrize("name", ["+1 415-555-0100", "1415****100", 'Cy "Doc" Li', "Cy [Acme]"])
def test_zoom_names_may_be_phone_numbers_or_hold_quotes_and_brackets(name):
    assert said(vtt("Ana: hi", f"{name}: yes", "Ana: so"))[1] == (name, "yes")


@pytest.mark.parametrize("form", ["{}\n{}", "({})\n{}"])
def test_a_name_may_have_each_cues_first_line_to_itself(form):
    turns = [("Ana Li", "hi"), ("Bo", "yes"), ("Ana Li", "so")]
    assert said(srt(*(form.format(*turn) for turn in turns))) == turns


def test_captions_in_capitals_are_not_names():
    content = srt("HI ALL\nAND WELCOME", "WE SHIP\nTODAY", "THANK YOU\nALL")
    assert said(content)[0] == (None, "HI ALL AND WELCOME")


@pytest.mark.parametrize("form", ["[{}] {}", "({}) {}", "{} - {}"])
def test_a_cues_name_may_have_other_marks_than_a_colon(form):
    turns = [("Ana", "hi"), ("Bo", "yes"), ("Ana", "so")]
    assert said(srt(*(form.format(*turn) for turn in turns))) == turns
    assert {who for who, _ in said(srt("[Music] hi", "(Door) yes", "so", "well"))} == {None}
