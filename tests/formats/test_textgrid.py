import pytest
from formats.samples import read, said, sample
from transcripts import figures, write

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


def grid(**tiers):
    """Each tier is a list of (start, end, text)."""
    body = "".join(
        f'"IntervalTier"\n"{name}"\n0\n9\n{len(items)}\n'
        + "".join(f'{start}\n{end}\n"{text}"\n' for start, end, text in items)
        for name, items in tiers.items()
    )
    return (
        f'File type = "ooTextFile"\nObject class = "TextGrid"\n0\n9\n<exists>\n{len(tiers)}\n{body}'
    )


ANA, BO = [(0, 2, "hi all"), (4, 6, "so long")], [(1, 1.5, "yes")]


@pytest.mark.parametrize(
    "tier",
    [
        {"comments": [(0.5, 3, "door slams")]},
        {"other": [(0, 1, "[cough]"), (2, 3, "[door]"), (7, 8, "<noise>")]},
        {"aligned": [(0, 1, "hi"), (1, 2, "all"), (4, 5, "so"), (5, 6, "long")]},
    ],
)
def test_a_tier_about_the_speech_is_no_speaker(tier):
    assert said(grid(Ana=ANA, Bo=BO, **tier)) == [
        ("Ana", "hi all"),
        ("Ana", "so long"),
        ("Bo", "yes"),
    ]


def test_tiers_with_the_same_boundaries_are_asked_about(tmp_path):
    path = write(tmp_path / "a.TextGrid", grid(Ana=ANA, Bo=BO, de=[(0, 2, "hallo"), (4, 6, "ade")]))
    with pytest.raises(InputError, match='"Ana" and "de" share their boundaries'):
        figures(path, {"1": "yes"})
    assert figures(path, {"1": "yes"}, reference_columns="text=Ana+Bo")["ref_words"] == 5


def test_the_levels_beside_an_aligners_words_are_no_speakers():
    words = [(0, 1, "hi"), (1, 2, "all")]
    assert said(grid(**{"Ana - words": words, "Ana - turns": [(0, 2, "q1")]})) == [
        *(("Ana", "hi"), ("Ana", "all"))
    ]
    assert said(grid(Words=words, Ranges=[(0, 2, "110-250")])) == [(None, "hi"), (None, "all")]
