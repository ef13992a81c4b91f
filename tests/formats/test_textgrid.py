import pytest
from formats.samples import read, said, sample

from whosaid.model.problems import InputError


def short(*tiers):
    """A short TextGrid with one interval in each tier."""
    body = "".join(f'"IntervalTier"\n"{name}"\n0\n9\n1\n0\n1e0\n"{text}"\n' for name, text in tiers)
    header = 'File type = "ooTextFile"\nObject class = "TextGrid"'
    return f"{header}\n\n0\n9\n<exists>\n{len(tiers)}\n{body}"


def test_a_text_may_hold_quotes_lines_and_the_formats_own_words():
    assert said(short(("Ana", 'say ""hi""!\nitem [2]: 5'))) == [("Ana", 'say "hi"! item [2]: 5')]


def test_an_aligners_tiers_are_read_once():
    tiers = [("Ana - words", "hi"), ("Ana - phones", "HH"), ("Bo", "yes"), ("Bo - words", "yes")]
    assert said(short(*tiers)) == [("Ana", "hi"), ("Bo", "yes")]
    assert said(short(("words", "hi"), ("phones", "HH"))) == [(None, "hi")]


def test_point_tiers_are_not_speech():
    content = short(("Ana", "hi")).replace("<exists>\n1", "<exists>\n2")
    assert said(content + '"TextTier"\n"tones"\n0\n9\n1\n0.5\n"H*"\n') == [("Ana", "hi")]


@pytest.mark.parametrize(
    ("name", "session"), [("day-1_doctor.TextGrid", "day-1"), ("day_1.TextGrid", None)]
)
def test_a_file_named_after_its_only_tier_is_part_of_a_session(name, session):
    assert read(short(("Doctor", "hi")), name)[0][0].session == session


@pytest.mark.parametrize("cut", [3, 20, 70])
def test_a_file_that_is_cut_off_is_an_error(cut):
    with pytest.raises(InputError, match=r":\d+: the TextGrid is cut off"):
        read(sample("textgrid")[:-cut])
