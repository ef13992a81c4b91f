import pyarrow
import pytest
from formats.samples import parquet_bytes, read, said

from whosaid.model.problems import InputError

HEADER = "session,speaker,start,end,text\n"
ROWS = 'm,Ana,0.5,2.125,"hi, all"\nm,0,1204.125,1300,yes\n'
EXPECTED = [("m", "Ana", 0.5, 2.125, "hi, all"), ("m", "0", 1204.125, 1300, "yes")]


def rows(content):
    return [(s.session, s.speaker, s.start, s.end, s.text) for s in read(content)[0]]


@pytest.mark.parametrize(
    "content",
    [
        HEADER + ROWS,
        "Meeting ID, Speaker Name ,Start (s),END TIME,Transcript\n" + ROWS,
        "Weekly calls, March\n\n" + HEADER + ",,,,\n" + ROWS + " \n",
        "sep=,\n" + HEADER + ",,s,s,\n" + ROWS + "Total,,1204.625,1302.125,\n",
        HEADER + ROWS.replace("\n", "\n" + HEADER, 1),
        "session;speaker;start;end;text\nm;Ana;0,5;2,125;hi, all\nm;0;1.204,125;1.300;yes\n",
        HEADER + 'm,Ana,"0,5","2,125","hi, all"\nm,0,"1204,125",1300,yes\n',
        HEADER + 'm, Ana, 0.5, 2.125, "hi, all" \nm,0,"1,204.125","1,300",yes,\n',
        HEADER + 'm,Ana,0:00.5,"00:00:02,125","hi, all"\nm,0,20:04.125,21:40,yes\n',
        "file\tspk\tonset\tdur\twords\ttext\nm.wav\tAna\t.5\t1.625\t2\thi, all\n"
        "./m.wav\t0\t1204.125\t95.875\t1\tyes\n",
        'session,speaker,start_ms,end_ms,text\nm,Ana,500,2125,"hi, all"\nm,0,1204125,1300000,yes\n',
        "| session | speaker | start | end | text |\n|---|---|---|---|---|\n"
        "|m|Ana|0.5|2.125|hi, all|\n|m|0|1204.125|1300|yes|\n",
        [
            dict(zip(("Call", "Who", "Begin", "End", "Content"), row, strict=True))
            for row in EXPECTED
        ],
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(content):
    assert rows(content) == EXPECTED


def test_semicolons_mean_decimal_commas():
    assert rows("speaker;start;end;text\nA;1,250;2,500;hi\n") == [(None, "A", 1.25, 2.5, "hi")]


def test_speakers_and_text_are_enough():
    assert said("Speaker,Text\nAna,hi\nNA,None\nBo,\n") == [
        ("Ana", "hi"),
        ("NA", "None"),
        ("Bo", ""),
    ]


def test_speakers_and_times_are_turns_without_words():
    assert said("speaker,start,end\nAna,0,1\n") == [("Ana", None)]


def test_a_column_named_word_is_word_level_output():
    assert read("speaker,word\nAna,hi\n")[0][0].is_word


def test_quotes_in_a_scripts_tsv_are_text():
    content = 'speaker\ttext\nAna\t"so it begins\nBo\tand ends"\n'
    assert said(content) == [("Ana", '"so it begins'), ("Bo", 'and ends"')]


def test_whispers_tsv_is_in_milliseconds():
    (segment,), warnings = read("start\tend\ttext\n500\t2000\thi all\n")
    assert (segment.start, segment.end, warnings) == (0.5, 2, ["time_unit"])


def test_a_cell_may_be_long_and_span_lines():
    text = "word\n" * 40_000
    assert said(f'speaker,text\nAna,"{text}"\n') == [("Ana", text)]


def test_rows_may_stand_under_a_key():
    assert said({"turns": [{"speaker": "Ana", "text": "hi"}], "n": 1}) == [("Ana", "hi")]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (
            HEADER + "m,Ana,0,1,hi, all\n",
            ':2: this row has 6 cells .* quotes around text with a ","',
        ),
        (HEADER + 'm,Ana,0,1,"hi\nm,Bo,1,2,yes\n', ":2: a quote that opens a cell does not close"),
        (HEADER + ROWS + "m,Ana,0,1", ":4: this row has 4 cells"),
        (HEADER + ROWS + "m,Ana,#N/A,1,hi\n", ':4: the start time "#N/A" is not a number'),
        (HEADER + 'm,Ana,"1,250","2,500",hi\n', ":2: .* may mark decimals or thousands"),
        (HEADER + ROWS + ",Ana,0,1,hi\n", ":4: this row has no session id"),
        (
            "speaker,text,Text\nAna,hi,all\n",
            ': any of "text", "Text" may hold the words; .*=NUMBER',
        ),
    ],
)
def test_an_ambiguous_table_is_an_error_that_names_the_cause(content, message):
    with pytest.raises(InputError, match=rf"^a\.csv{message}"):
        read(content, "a.csv")


def test_parquet_may_have_categories_durations_and_other_columns():
    table = pyarrow.table(
        {
            "tokens": [["a"], ["b"]],
            "Speaker": pyarrow.array(["Ana", None]).dictionary_encode(),
            "start": pyarrow.array([500, 2000], pyarrow.duration("ms")),
            "end": [1, 3],
            "text": ["hi", None],
        }
    )
    assert rows(parquet_bytes(table)) == [(None, "Ana", 0.5, 1, "hi"), (None, None, 2, 3, "")]


def test_a_bad_parquet_value_is_named_by_its_row():
    table = pyarrow.table({"speaker": ["A", "B"], "start": ["0", "soon"], "text": ["a", "b"]})
    with pytest.raises(InputError, match="the start time in row 2 is not a number"):
        read(parquet_bytes(table))


def test_merged_cells_are_filled_down_within_a_session():
    content = "call,speaker,text\nm,Ana,hi\n,,all\n,Bo,yes\nn,Bo,so\no,,well\n"
    assert [row[:2] for row in rows(content)] == [
        *(("m", "Ana"), ("m", "Ana"), ("m", "Bo")),
        *(("n", "Bo"), ("o", None)),
    ]
    assert set(read(content)[1]) == {"cells_filled"}


def test_a_blank_is_no_speaker_where_every_row_is_named():
    assert said("speaker,text\nAna,hi\nAna,all\n,yes\n")[2] == (None, "yes")


def test_a_cell_may_hold_a_whole_typed_call():
    content = 'file,transcript\nm.wav,"Ana: hi\nall\nBo: yes"\nn.wav,Bo: so\n'
    assert rows(content) == [
        ("m", "Ana", None, None, "hi all"),
        ("m", "Bo", None, None, "yes"),
        ("n", "Bo", None, None, "so"),
    ]
    assert said("file,text\nm.wav,Remember: hi\nn.wav,yes\n")[0] == (None, "Remember: hi")


def test_a_count_of_words_is_not_the_text():
    assert said("Person,Words,Utterance\nAna,2,hi all\n") == [("Ana", "hi all")]


def test_a_colon_after_a_name_makes_no_new_speaker():
    assert said("speaker,text\nAna,hi\nAna:,all\n") == [("Ana", "hi"), ("Ana", "all")]


def test_a_table_without_a_header_is_told_to_get_one():
    with pytest.raises(InputError, match="a table without a header"):
        read("Ana,hi\nBo,yes\n", "a.csv")


def test_a_time_of_day_is_an_error_that_says_what_to_write():
    with pytest.raises(InputError, match=r'"12:00:04 AM" is not a number; write seconds'):
        read("start,speaker,text\n12:00:04 AM,Ana,hi\n")
