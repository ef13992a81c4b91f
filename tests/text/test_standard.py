"""The normalizers whose output is laid down elsewhere."""

import gzip
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from whisper_normalizer.english import EnglishTextNormalizer

from whosaid import text
from whosaid.model.problems import InputError


@pytest.fixture(scope="module")
def rows(data):
    with gzip.open(data / "normalizers.jsonl.gz", "rt") as stream:
        return [json.loads(line) for line in stream]


@pytest.mark.parametrize("name", ["basic", "chime6", "chime7", "chime8"])
def test_real_texts_come_out_right(rows, name):
    assert len(rows) == 4014
    assert [text.load(name)(row["text"]) for row in rows] == [row[name] for row in rows]


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("Straße ＡＢＣ ﬁne", "strasse abc fine"),
        ("it’s itʼs 'quoted' dogs'", "it's it's quoted dogs"),
        ("a[two words]b <unk> ［noise］", "a b"),
        ("a < b and c > d [open", "a < b and c > d open"),
        ("1,000.5 at 9:30, a.b 3-4 $5 5%", "1,000.5 at 9:30 a b 3 4 $5 5"),
        ("今日はOKです。", "今 日 は ok で す"),
        ("नमस्ते, दुनिया। 안녕 하세요", "नमस्ते दुनिया 안녕 하세요"),
        ("Um,\u00a0colour\u2003mm-hmm", "um colour mm hmm"),
    ],
)
def test_basic_drops_only_case_tags_and_punctuation(written, expected):
    assert text.load("basic")(written) == expected


@pytest.mark.parametrize(
    ("name", "written", "expected"),
    [
        ("chime6", "all of this [redacted] goes", ""),
        ("chime6", "this [REDACTED] stays", "this stays"),
        ("chime6", "a - - b", "a - b"),
        ("chime6", "- a[x]b <c] 9:30 comm-it", "- ab 930 commit"),
        ("chime7", 'Hm "uhm" uhh mm uh-huh', "hmmm ummm uhhh mm uh-huh"),
        ("chime8", "sci-fi, wi. fi", "swifi wifi"),
        (
            "chime8",
            "9th 21st 100 1000 1001 70 000",
            "nineth 21st hundred thousand 1001 seventy thousand",
        ),
        ("chime8", "ain't ain't, shan't", "ain not aint shall not"),
        ("chime8", "It's. Been John's", "it has been john is"),
        ("chime8", "it's gotta be, he'd done", "it has got to be he had done"),
        ("chime8", "it 's so 'cause", "it is so cause"),
        ("chime8", "Dr's (an aside) 35 mm", "doctor is thirty five"),
        ("chime8", "ha ho huh eh", "oh"),
        ("chime8", "% a % $ b $", "% a b $"),
        ("chime8", "1,2,3 5$ Œuvre archaeology", "twelve three five dollars oeuvre archeology"),
    ],
)
def test_the_challenges_oddities_are_kept(name, written, expected):
    assert text.load(name)(written) == expected


def test_whisper_equals_the_package_on_real_texts(rows):
    theirs, ours = EnglishTextNormalizer(), text.load("whisper")
    assert [ours(row["text"]) for row in rows] == [theirs(row["text"]) for row in rows]


@settings(max_examples=500)
@given(
    st.lists(st.sampled_from([*"[]<>()  \n.$'", "uh", "It", "'d", "been", "one", "5"])).map("".join)
)
def test_whisper_equals_the_package_around_brackets_and_spaces(written):
    assert text.load("whisper")(written) == EnglishTextNormalizer()(written)


def test_a_text_that_the_whisper_package_fails_on_is_an_input_error():
    with pytest.raises(InputError, match="whisper raised"):
        text.load("whisper")("1" * 5000)


@pytest.mark.parametrize("name", ["basic", "english", "chime6", "chime7", "chime8"])
@pytest.mark.parametrize("piece", ["[", "(", ".", "1", "1,", "a'", "one ", "b ", "non", "$1-"])
def test_a_long_run_of_one_piece_is_normalized(name, piece):
    assert text.load(name)(f"start {piece * 20_000} end").split()[-1] == "end"
