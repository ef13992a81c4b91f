import pytest
from formats.samples import read, said

from whosaid import formats
from whosaid.formats import Document, uem
from whosaid.model.problems import InputError
from whosaid.model.segments import Segment


def test_stm_drops_comments_and_labels_but_not_tags():
    content = ";; note\nm 1 A 0 1 <o,f0,male> hi\nm 1 A 1 2 <unk> no\nm 1 <NA> 2 3\n"
    assert said(content) == [("A", "hi"), ("A", "<unk> no"), (None, "")]


def test_stm_regions_that_are_not_scored_are_not_words():
    content = "m 1 x 0 1 IGNORE_TIME_SEGMENT_IN_SCORING\nm 1 inter_segment_gap 1 2\nm 1 A 2 3 hi\n"
    document = Document("m.stm", content.encode())
    document.is_reference = True
    assert formats.read(document) == [Segment("A", "hi", 2, 3, "m", line=3)]
    assert document.ignored == {"m": [(0, 1)]}
    assert read(content) == ([Segment("A", "hi", 2, 3, "m", line=3)], [])


def test_numbers_as_speakers_or_words_do_not_confuse_stm_and_ctm():
    assert said("m 1 0 0.5 1.5 14\nm 1 1 2.5 3.5 hi\n", "m.txt") == [("0", "14"), ("1", "hi")]
    assert said("m 1 0.5 0.2 14 0.98\n", "m.ctm") == [(None, "14")]


def test_decimal_commas_are_read():
    (segment,), _ = read("SPEAKER m 1 41,098 1,5 <NA> <NA> A <NA> <NA>\n")
    assert (segment.start, segment.end) == (41.098, 42.598)


def test_rttm_reads_speaker_lines_only_and_keeps_spaces_in_names():
    content = (
        "SPKR-INFO m 1 <NA> <NA> <NA> unknown A <NA>\n"
        "SPEAKER m 1 0.1 0.2 <NA> <NA> A <NA>\n"
        "SPEAKER m 1 1 1 <NA> <NA> Speaker 2 <NA> <NA>\n"
    )
    assert read(content)[0] == [
        Segment("A", None, 0.1, 0.3, "m", line=2),
        Segment("Speaker 2", None, 1, 2, "m", line=3),
    ]


@pytest.mark.parametrize(
    ("name", "channels", "speakers"),
    [("m.ctm", "AB", ["A", "B"]), ("m.ctm", "11", [None, None]), ("ana.ctm", "11", ["ana", "ana"])],
)
def test_a_ctm_speaker_is_the_channel_or_else_the_file(name, channels, speakers):
    content = "".join(f"m {channel} 0.5 0.2 hi\n" for channel in channels)
    assert [speaker for speaker, _ in said(content, name)] == speakers


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.stm", "m 1 A 0 1 a\nm 1 A 0 1,5s b\n", ':2: the end time "1,5s" is not a number'),
        ("a.stm", "m 1 A 0 1 a\nm 1 A nan 1 b\n", ":2: the time nan is not a finite"),
        ("a.stm", "m 1 A 0\n", ":1: an STM line is .* this has 4 fields"),
        ("a.stm", "m 1 Mr 1 0.5 1.5 a\nm 1 Mr 2 2.5 3.5 b\n", ":1: .* cannot hold a space"),
        ("a.txt", "m 1 A 0 1 a\nm 1 A 1 2 b\nm 1 A\n", ":3: an STM line is"),
        ("a.ctm", "m 1 0 1 a\nm 1 1 1 new york\n", ":2: a CTM line is"),
        ("a.rttm", "SPEAKER m 1 0 1 <NA> <NA>\n", ":1: .* this has 7 fields"),
        ("a.rttm", "SPEAKER my call 1 0 1 <NA> <NA> A <NA> <NA>\n", ":1: .* cannot hold a space"),
        ("a.rttm", "SPEAKER m 1 0 inf <NA> <NA> A <NA> <NA>\n", ":1: the time inf"),
    ],
)
def test_a_bad_line_is_named(name, content, message):
    with pytest.raises(InputError, match=name + message):
        read(content, name)


def test_a_uem_has_any_number_of_regions_a_session():
    content = "\ufeff;; scored\r\na 1 0 10.5\r\n\r\nb\t1\t3,25\t4\r\na 1 20 30\r\n"
    regions = uem.read(Document("a.uem", content.encode()))
    assert regions == {"a": [(0, 10.5), (20, 30)], "b": [(3.25, 4)]}


@pytest.mark.parametrize("line", ["a 1 0", "a 1 5 2", "a 1 0 nan", "a 1 0 end"])
def test_a_bad_uem_line_is_named(line):
    with pytest.raises(InputError, match=r"^a\.uem:2: "):
        uem.read(Document("a.uem", f"a 1 0 1\n{line}\n".encode()))
