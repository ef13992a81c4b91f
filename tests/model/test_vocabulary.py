import random

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from whosaid.model.vocabulary import content_order, encode

TEXTS = st.lists(st.text("aaaaaaaaab \0\t\x1f\x85\u3000é語\ud800\xff", max_size=40) | st.text())


def assert_numbers_the_words(texts):
    encoded = encode(texts)
    vocabulary = encoded.vocabulary
    assert [vocabulary[id] for id in encoded.ids] == " ".join(texts).split()
    assert len(vocabulary) == len(set(vocabulary))
    assert np.diff(encoded.bounds).tolist() == [len(text.split()) for text in texts]


@given(TEXTS)
def test_words_are_those_of_split_and_each_has_one_id(texts):
    assert_numbers_the_words(texts)


def test_a_long_text_splits_at_control_characters_too():
    assert_numbers_the_words(["word " * 1000 + "a\x1fb\nc"])


def test_words_that_share_a_slot_or_their_first_bytes_stay_apart():
    rng = random.Random(0)
    words = [
        str(rng.randrange(300_000)).rjust(rng.choice([6, 7, 8, 9, 15, 16, 17]), "0")
        for _ in range(200_000)
    ]
    assert_numbers_the_words([" ".join(words)])


def test_streams_that_begin_alike_are_still_ordered_by_content():
    assert content_order(["a " * 50 + "z", "a " * 50 + "b"]) == [1, 0]
