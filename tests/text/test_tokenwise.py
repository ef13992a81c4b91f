import gzip
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from whosaid import text
from whosaid.text import tokenwise

SAMPLE = "it's he'd been got 'cause wi fi [a b] <c> (d e) um Mr. $5 5 % é ’ 語 \0 \n . OK"
TOKENS = SAMPLE.split(" ")
TEXTS = st.lists(st.lists(st.sampled_from(TOKENS) | st.text(max_size=3)).map(" ".join), min_size=1)


@pytest.mark.parametrize("name", ["basic", "chime8"])
@given(TEXTS)
def test_many_texts_at_once_come_out_as_each_does_alone(name, texts):
    normalize, many = text.load(name), texts * (tokenwise.FEW_TEXTS // len(texts) + 1)
    assert tokenwise.each(normalize, many) == list(map(normalize, many))


@pytest.mark.parametrize("name", ["basic", "chime8"])
def test_so_do_real_texts(name, data):
    with gzip.open(data / "normalizers.jsonl.gz") as lines:
        texts = [json.loads(line)["text"] for line in lines]
    assert tokenwise.each(text.load(name), texts) == list(map(text.load(name), texts))
