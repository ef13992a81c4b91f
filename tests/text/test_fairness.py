"""The default must not rank by house style, and must still count what is wrong."""

import gzip
import json
import random
import re
from collections import defaultdict

import pytest

import whosaid
from whosaid import text
from whosaid.text.spelling import american


def meetings(path):
    found = defaultdict(list)
    with gzip.open(path, "rt") as stream:
        if "seglst" in path.name:
            for row in json.load(stream):
                found[row["session_id"]].append((row["start_time"], row["speaker"], row["words"]))
        else:
            for row in map(json.loads, stream):
                found[row["recording_id"]].append((row["start"], row["speaker"], row["text"]))
    return {
        name: [{"speaker": row[1], "text": row[2]} for row in sorted(rows, key=lambda row: row[0])]
        for name, rows in found.items()
    }


def rate(reference, hypothesis, **settings):
    results = [whosaid.cpwer(reference[name], hypothesis[name], **settings) for name in reference]
    normalize = text.load(settings.get("normalizer", text.DEFAULT))
    words = sum(len(normalize(row["text"]).split()) for rows in reference.values() for row in rows)
    return sum(result.errors for result in results) / words


@pytest.fixture(scope="module")
def ami(data):
    return meetings(data / "ami" / "ami-sdm_supervisions_test.jsonl.gz")


def test_a_perfect_transcript_in_a_providers_style_scores_next_to_nothing(ami):
    alpha2digit = pytest.importorskip("text_to_num").alpha2digit
    respelled = american() | {"okay": "OK", "gonna": "going to", "wanna": "want to"}

    def restyled(said):
        said = re.sub(r"(?i)(?<![\w-])u[hm](?![\w-])", "", said)
        said = re.sub(r"(?<=[A-Z])_", "", alpha2digit(said, "en", 0))
        said = re.sub(r"(\d[\d.]*) Euros?\b", r"€\1", said.replace(" percent", "%"))
        return re.sub(r"\w+", lambda word: respelled.get(word[0].lower(), word[0]), said)

    styled = {
        name: [row | {"text": restyled(row["text"])} for row in rows] for name, rows in ami.items()
    }
    assert rate(ami, styled, normalizer="basic") > 0.06
    assert rate(ami, styled) <= 0.003


def test_kaldis_capitals_and_spaced_letters_score_next_to_nothing(ami, data):
    kaldi = meetings(data / "ami" / "kaldi-text" / "ami-sdm_supervisions_test.jsonl.gz")
    assert rate(ami, kaldi) <= 0.001


def test_wrong_words_cost_about_what_they_cost_under_basic(ami, data):
    system = meetings(data / "systems" / "words-only" / "ami-test.seglst.json.gz")
    assert rate(ami, system) == pytest.approx(rate(ami, system, normalizer="basic"), abs=0.015)


def test_said_sentences_equal_written_ones():
    said = """in nineteen ninety eight we sold two hundred and fifty thousand units
        by twenty twenty one revenue was three point five million dollars up twelve percent
        on the twenty third of march two thousand and nine it cost four pounds ninety nine
        the first fifteen hundred buyers paid a hundred and twenty euros that is point five per cent
        we meet at nine oh five on june thirtieth and it is ten dollars and five cents a head"""
    written = """In 1998, we sold 250,000 units.
        By 2021, revenue was $3.5 million, up 12%.
        On the 23rd of March 2009, it cost £4.99.
        The 1st 1,500 buyers paid €120; that's 0.5%.
        We meet at 9:05 on June 30, and it's $10.05 a head."""
    assert whosaid.cpwer({"A": said}, {"x": written}).errors == 0


def test_a_wrong_number_costs_an_error():
    assert whosaid.cpwer({"A": "it rose fifteen percent"}, {"x": "It rose 50%."}).errors == 1


def test_a_reaction_on_the_wrong_speaker_costs_two_errors():
    reference = {"A": "we ship on friday", "B": "mm-hmm that works"}
    hypothesis = {"x": "We ship on Friday. Mhm.", "y": "That works."}
    assert whosaid.cpwer(reference, hypothesis).errors == 2


def without_stammers(said):
    """As a provider's clean mode: no fragment, and no word or pair of words twice in a row."""
    said = re.sub(r"(?<![\w'-])[A-Za-z]+-(?=\s)", "", said)
    return re.sub(r"(?i)(?<![\w'-])([a-z']+(?: [a-z']+)?)(?:[,.?]*\s+\1(?![\w'-]))+", r"\1", said)


def consultations(folder, change=str):
    files = sorted(folder.iterdir())
    return {path.name[:19]: {"A": change(path.read_text(encoding="utf-8"))} for path in files}


def test_stammers_do_not_move_a_real_score(data):
    folder = data / "real" / "primock57"
    said = consultations(folder / "plain")
    assert 0 < whosaid.cpwer(said, consultations(folder / "plain", without_stammers)).rate <= 0.003
    for system in sorted((folder / "systems").iterdir()):
        rates = [
            whosaid.cpwer(said, consultations(system, f)).rate for f in (str, without_stammers)
        ]
        assert rates[0] == pytest.approx(rates[1], abs=0.002), system.name


def test_words_replaced_at_random_still_cost(data):
    folder, chance = data / "real" / "primock57" / "plain", random.Random(0)
    said = consultations(folder)
    words = [word for one in said.values() for word in one["A"].split()]

    def garbled(text):
        return " ".join(chance.choice(words) if chance.random() < 0.05 else w for w in text.split())

    assert whosaid.cpwer(said, consultations(folder, garbled)).rate >= 0.045
