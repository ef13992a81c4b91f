"""What a file gives twice is read once, and what a person says twice is read twice."""

import pytest
from formats.samples import read, said
from formats.test_cues import srt

from whosaid.model.problems import InputError


def words(content):
    return " ".join(text for _, text in said(content))


def test_captions_that_roll_up_give_each_line_once():
    assert words(srt("one", "one\nno no", "one\nno no\nno no", "no no\nno no\nend")) == (
        "one no no no no end"
    )


@pytest.mark.parametrize("tag", ["u", "b", 'font color="#0f0"'])
def test_a_highlight_that_starts_over_is_a_sentence_said_again(tag):
    def lit(word):
        return f"<{tag}>{word}</{tag.split()[0]}>"

    sentence = f"{lit('no')} way", "no way", f"no {lit('way')}"
    assert said(srt(*sentence, *sentence, lit("no"), lit("no"))) == [
        (None, text) for text in ("no way", "no way", "no", "no")
    ]


def test_captions_that_grow_word_by_word_give_their_last_form():
    assert words(srt("did", "did it", "did it ship", "it", "it did")) == "did it ship it did"


@pytest.mark.parametrize(
    "texts",
    [
        ("no", "no", "no"),
        ("<i>thank you</i>", "<i>thank you</i>"),
        ("I", "I think so", "good"),
        ("thank you", "thank you\nvery much", "see you\nsoon", "bye\nnow"),
    ],
)
def test_someone_who_repeats_themselves_is_read(texts):
    expected = " ".join(texts).replace("<i>", "").replace("</i>", "").split()
    assert words(srt(*texts)).split() == expected


GUESSES = [("did", 0, 1), ("did eat ship", 0, 2), ("did it ship now", 0, 3), ("yes", 4, 5)]


@pytest.mark.parametrize(
    "flag",
    [
        lambda final: {"is_final": final},
        lambda final: {"isPartial": not final},
        lambda final: {"type": "final" if final else "partial"},
        lambda final: {"message_type": "FinalTranscript" if final else "PartialTranscript"},
        lambda final: {},
    ],
)
def test_a_streaming_log_gives_its_final_results(flag):
    log = [{"text": t, "start": s, "end": e} | flag(e > 2) for t, s, e in GUESSES]
    assert words(log) == "did it ship now yes"


def test_a_log_without_a_final_result_is_an_error():
    with pytest.raises(InputError, match="no final one"):
        read([{"text": "did", "is_final": False}, {"text": "did it", "is_final": False}])


def test_assemblyais_stream_keeps_each_turns_last_form_and_label():
    def turn(order, text):
        return {"turn_order": order, "end_of_turn": True, "transcript": text, "speaker_label": "A"}

    log = [{"type": "Begin"}, turn(0, "hi"), turn(0, "Hi."), turn(1, "Hi.")]
    log.append({"revisions": [{"turn_order": 1, "speaker_label": "B"}]})
    assert said(log) == [("A", "Hi."), ("B", "Hi.")]


@pytest.mark.parametrize("name", ["word", "w"])
def test_a_sentence_in_a_column_beside_its_words_is_read_once(name):
    rows = "".join(
        f"A,{word},{text}\n" for text in ("no no", "no no", "yes") for word in text.split()
    )
    assert words(f"speaker,{name},sentence\n{rows}") == "no no no no yes"


def test_a_sentence_in_a_row_above_its_words_is_read_once():
    content = "speaker,start,end,text\nA,0,2,hi all\nA,0,1,hi\nA,1,2,all\nA,2,4,hi all\nB,4,5,yes\n"
    assert words(content) == "hi all hi all yes"
