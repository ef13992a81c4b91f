"""The term error rate, against counts made by hand and by plain code."""

import csv
import random
import re
from collections import Counter

import jiwer
import pytest
from transcripts import evaluate, random_rows, row, write

import whosaid
from whosaid import text

COUNTS = ("ref_terms", "term_errors", "terms_invented", "terms_wrong_speaker")
DRUGS = ["aspirin", "ibuprofen"]


def scored(reference, hypothesis, terms=DRUGS, **options):
    sides = [[row(None, s)] if isinstance(s, str) else s for s in (reference, hypothesis)]
    return evaluate(*sides, terms=terms, **{"normalizer": "auto"} | options)


def counts(*arguments, **options):
    (total,) = scored(*arguments, **options).rows("corpora")
    return tuple(total[name] for name in COUNTS)


def by_term(results):
    return {
        (r["category"], r["term"]): tuple(r[n] for n in COUNTS[:3]) for r in results.rows("terms")
    }


@pytest.mark.parametrize(
    ("said", "written", "terms", "expected"),
    [
        ("Take Aspirin now.", "take aspirin now", DRUGS, (1, 0, 0)),
        ("take aspirin now", "take a spring now", DRUGS, (1, 1, 0)),
        ("take aspirin now", "take ibuprofen now", DRUGS, (1, 1, 1)),
        ("take it now", "take aspirin now", DRUGS, (0, 0, 1)),
        ("take aspirin and not ibuprofen", "take ibuprofen and not aspirin", DRUGS, (2, 2, 2)),
        ("the blood pressure is up", "the blood and pressure is up", ["blood pressure"], (1, 1, 0)),
        ("the blood and pressure is up", "the blood pressure is up", ["blood pressure"], (0, 0, 1)),
        ("the blood pressure is up", "the blood um pressure is up", ["blood pressure"], (1, 0, 0)),
        ("my blood pressure", "my blood pleasure", ["blood", "blood pressure"], (1, 1, 0)),
        ("the chest pain relief", "the best pain relief", ["chest pain", "pain relief"], (2, 1, 0)),
        ("it is painful in Spain", "it is painful in Spain", ["pain"], (0, 0, 0)),
        ("I have diarrhoea", "I have diarrhea", ["Diarrhea", "diarrhoea"], (1, 0, 0)),
        ("it is type 2 diabetes", "it is type two diabetes", ["Type 2 diabetes"], (1, 0, 0)),
        ("I have hay fever", "I have hayfever", ["hayfever"], (1, 0, 0)),
        ("I have hayfever", "I have hay fever", ["hay fever"], (1, 0, 0)),
        ("I have a cold", "I have hay fever", ["hayfever"], (0, 0, 1)),
        ("there is no table", "there is no table", ["notable"], (0, 0, 0)),
        ("请吃阿司匹林吧", "请吃阿司匹灵吧", ["阿司匹林", "请吃"], (2, 1, 0)),
    ],
)
@pytest.mark.parametrize("unit", ["word", "char"])
@pytest.mark.parametrize("other", [[], [row("Bo", "yes")]], ids=["alone", "in a dialogue"])
def test_said_missed_and_invented(said, written, terms, expected, unit, other):
    sides = [row("Ann", said), *other], [row("Ann", written), *other]
    assert counts(*sides, terms, unit=unit) == (*expected, 0)


@pytest.mark.parametrize(
    ("said", "written", "expected"),
    [
        ("take 20 mg for 3.5 days", "take twenty milligrams for three point five days", (2, 0, 0)),
        ("take 20 mg", "take 25 mg", (1, 1, 1)),
        ("take 25 mg", "take 20 mg", (1, 1, 1)),
        ("take one tablet", "take two tablets", (1, 1, 1)),
        ("no one has the first one", "nobody has the first", (0, 0, 0)),
        ("it is on the 21st", "it is on the 22nd", (1, 1, 1)),
        ("it was $1,250 in 2019", "it was in 2019", (2, 1, 0)),
        ("Er nimmt 20 Tabletten und nicht 30", "Er nimmt 20 Tabletten und nicht 13", (2, 1, 1)),
        ("他吃了25片药", "他吃了二十六片药", (1, 1, 1)),
    ],
)
def test_numbers_need_no_list(said, written, expected):
    assert counts(said, written, "numbers")[:3] == expected
    assert counts(said, written, None, metrics="term_error_rate")[:3] == expected


def test_beside_a_list_numbers_are_one_total_outside_the_rate():
    results = scored("take 75 mg of aspirin", "take 95 mg of aspirin", {"drugs": DRUGS})
    assert results.rows("corpora")[0]["term_error_rate"] == 0
    assert by_term(results) == {
        ("drugs", None): (1, 0, 0),
        ("drugs", "aspirin"): (1, 0, 0),
        ("numbers", None): (1, 1, 1),
    }


def test_a_list_may_have_its_own_numbers():
    results = scored("call 911 at 5", "call 911 at 6", {"numbers": ["911"]})
    assert by_term(results) == {("numbers", None): (1, 0, 0), ("numbers", "911"): (1, 0, 0)}


def test_a_term_of_two_categories_counts_in_each_and_once_in_the_rate():
    terms = {"drugs": ["aspirin"], "blood": ["Aspirin", "clot"]}
    assert counts("take aspirin", "take it", terms)[:2] == (1, 1)
    found = by_term(scored("take aspirin", "take it", terms))
    assert found["drugs", None] == found["blood", None] == (1, 1, 0)


@pytest.mark.parametrize("timed", [False, True])
def test_a_term_under_the_wrong_speaker_is_neither_missed_nor_invented(timed):
    def side(*turns):
        return [row(*turn, *(2 * at, 2 * at + 2) * timed) for at, turn in enumerate(turns)]

    opening, ending = "what do you take for it these days", "and it helps a great deal at night"
    reference = side(("Dr", opening), ("Pat", "cod liver"), ("Pat", "oil"), ("Pat", ending))
    for labels, wrong in (("122", 1), ("212", 1), ("222", 0)):
        written = side(("1", opening), *zip(labels, ("cod liver", "oil", ending), strict=True))
        assert counts(reference, written, ["cod liver oil"]) == (1, 0, 0, wrong)


def test_so_it_is_with_one_long_text_for_each_speaker():
    ours, theirs = (
        " ".join(f"{letter}{a}{b}" for a in "abcdefgh" for b in "abcdefgh") for letter in "xy"
    )
    reference = [row("A", f"aspirin {ours}"), row("B", theirs)]
    assert counts(reference, [row("1", ours), row("2", f"{theirs} aspirin")]) == (1, 0, 0, 1)


def test_a_phrase_is_one_speakers_and_outlasts_an_interruption():
    reference = [
        row("A", "my blood"),
        row("B", "yes"),
        row("A", "pressure is in my chest"),
        row("B", "pain"),
    ]
    terms = ["blood pressure", "chest pain"]
    assert counts(reference, reference, terms) == (1, 0, 0, 0)
    assert counts(reference, "my blood yes pressure is in my chest", terms) == (1, 0, 0, None)


def test_without_labels_the_wrong_speaker_is_null_with_the_reason():
    results = scored([row("A", "take aspirin")], "take aspirin")
    assert [r["terms_wrong_speaker"] for t in ("corpora", "terms") for r in results.rows(t)] == [
        None
    ] * 3
    assert "no_term_speakers" in {problem["kind"] for problem in results.rows("problems")}


def test_a_missing_session_misses_its_terms():
    reference = [row("A", "take aspirin", session=id) for id in "ab"]
    assert counts(reference, reference[:1]) == (2, 1, 0, 0)


def test_without_an_occurrence_there_is_no_rate():
    results = scored("take it", "take it")
    assert (results.rows("corpora")[0]["term_error_rate"], results.rows("terms")) == (None, [])
    assert "none of the terms" in repr(results)


def test_a_term_of_which_nothing_is_left_is_reported():
    results = scored("um take aspirin", "take aspirin", ["um", "aspirin", "..."])
    (cause,) = (p["cause"] for p in results.rows("problems") if p["kind"] == "empty_terms")
    assert (cause.endswith("..., um"), results.rows("corpora")[0]["ref_terms"]) == (True, 1)


def test_terms_get_the_rules_of_each_session():
    said = {
        "en": "she has had the flu and it is a bad colour",
        "de": "Er kommt um zehn und nicht um elf",
    }
    reference = [row("A", words, session=id) for id, words in said.items()]
    results = scored(reference, reference, ["um", "color"])
    assert {r["session"]: r["ref_terms"] for r in results.rows("sessions")} == {"en": 1, "de": 2}


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"normalizer": "none"}, (0, 0)),
        ({"normalizer": str.upper}, (1, 1)),
        ({"protocol": "chime6", "normalizer": None, "metrics": "cpwer"}, (1, 1)),
        ({"replacements": {"tylenol": "paracetamol"}}, (1, 0)),
    ],
)
def test_terms_follow_the_settings(options, expected):
    assert (
        counts("take tylenol now", "take paracetamol now", ["Tylenol"], **options)[:2] == expected
    )


def plain_count(said, written, terms):
    """By jiwer's alignment of two texts, and a search of every place."""
    pairs = {}
    for chunk in jiwer.process_words(said, written).alignments[0]:
        if chunk.type == "equal":
            shift = chunk.hyp_start_idx - chunk.ref_start_idx
            pairs |= {at: at + shift for at in range(chunk.ref_start_idx, chunk.ref_end_idx)}

    def lost(words, pairs):
        places = [
            range(at, at + len(term))
            for term in {tuple(term.split()) for term in terms}
            for at in range(len(words))
            if " ".join(words[at : at + len(term)]).removesuffix("'s") == " ".join(term)
        ]
        for one in places:
            if not any(set(one) < set(other) for other in places):
                shifts = {pairs[at] - at if at in pairs else None for at in one}
                yield " ".join(words[at] for at in one), None in shifts or len(shifts) > 1

    ours = list(lost(said.split(), pairs))
    theirs = lost(written.split(), {b: a for a, b in pairs.items()})
    found = [t for t, _ in ours], [t for t, gone in ours if gone], [t for t, gone in theirs if gone]
    return tuple(map(Counter, found))


def test_random_sessions_agree_with_a_plain_count():
    rng, words = random.Random(0), ["a", "b", "c", "ab", "d"]
    terms = ["a", "a b", "b c", "ab c d", "d d"]
    texts = [[" ".join(rng.choices(words, k=rng.randint(1, 25))) for _ in "rh"] for _ in range(200)]
    sides = (
        [row("A", pair[side], session=f"s{at:03}") for at, pair in enumerate(texts)]
        for side in (0, 1)
    )
    results = scored(*sides, terms, normalizer="none")
    expected = [plain_count(*pair, terms) for pair in texts]
    found = [[one[name] for name in COUNTS[:3]] for one in results.rows("sessions")]
    assert found == [[kind.total() for kind in own] for own in expected]
    for term in terms:
        sums = tuple(sum(own[kind][term] for own in expected) for kind in range(3))
        assert by_term(results)["terms", term] == sums


@pytest.mark.parametrize("unit", ["word", "char"])
def test_no_count_depends_on_the_other_sessions_of_a_batch(unit):
    rng, terms = random.Random(2), ["0", "w1 ww2", "3", "w4"]
    sessions = [
        [[one | {"session_id": f"s{at:02}"} for one in random_rows(rng, side)] for side in "rh"]
        for at in range(40)
    ]
    options = {"normalizer": "none", "unit": unit}
    sides = [[one for pair in sessions for one in pair[side]] for side in (0, 1)]
    together = scored(*sides, terms, **options).rows("sessions")
    alone = [counts(*pair, terms, **options) for pair in sessions]
    assert [tuple(one[name] for name in COUNTS) for one in together] == alone
    assert all(map(any, zip(*alone, strict=True)))
    assert "written instead" in str(whosaid.show(*sides, terms=terms, **options))


def test_each_system_gets_its_own_reading_of_alternatives(tmp_path):
    reference = write(tmp_path / "ref.stm", "m1 1 A 0 2 take { aspirin / asprin } (now)\n")
    assert counts(reference, [row("A", "take aspirin")]) == (1, 0, 0, 0)


def test_a_system_without_words_is_scored_without_the_terms(tmp_path):
    turns = write(tmp_path / "hyp.rttm", "SPEAKER m1 1 0 2 <NA> <NA> x <NA> <NA>\n")
    (total,) = scored([row("A", "take aspirin", 0, 2)], turns).rows("corpora")
    assert (total["der"], total["ref_terms"]) == (0, None)


def test_show_says_what_was_written_instead_and_no_table_does(cli, tmp_path):
    reference = write(tmp_path / "ref.txt", "take 75 mg of aspirin daily and no ibuprofen at all")
    written = write(tmp_path / "hyp.txt", "take 95 mg of a spring daily and no at all")
    terms = write(tmp_path / "terms.txt", "aspirin\nibuprofen\n")
    shown = cli("show", reference, written, "--terms", terms).out
    assert re.search(r"aspirin +terms +1 +1 +0 +a spring\n", shown)
    assert re.search(r"ibuprofen +terms +1 +1 +0 +\(nothing\)\n", shown)
    assert "seventy five > ninety five" in shown
    assert "a spring" in whosaid.show(reference, written, terms=terms).as_html()
    results = evaluate(reference, written, terms=terms, normalizer="auto")
    tables = ("corpora", "sessions", "terms", "session_terms", "problems", "runs")
    assert not re.search("spring|seventy|ninety", str([results.rows(name) for name in tables]))


def test_a_wrong_neighbour_is_not_shown_as_written_instead():
    shown = whosaid.show(
        {"A": "take some aspirin daily"}, {"A": "take sum asprin daily"}, terms=DRUGS
    )
    assert re.search(r"aspirin +terms +1 +1 +0 +0 +asprin\n", str(shown))


def test_cpwer_refuses_terms():
    with pytest.raises(whosaid.WhosaidError, match="give terms to evaluate"):
        whosaid.cpwer({"A": "x"}, {"A": "x"}, terms=DRUGS)


def test_drug_names_put_parakeet_far_behind_scribe(data):
    folder = data / "real/primock57"
    systems = {"scribe": "elevenlabs-scribe_v2", "parakeet": "parakeet-parakeet-tdt-0.6b-v3"}
    paths = {name: folder / "systems" / path for name, path in systems.items()}
    results = whosaid.evaluate(folder / "plain", paths, terms=folder / "terms.csv")
    drugs = {
        r["system"]: r
        for r in results.rows("terms")
        if (r["category"], r["term"]) == ("drugs", None)
    }
    assert drugs["scribe"]["term_error_rate"] < 0.06 < 0.15 < drugs["parakeet"]["term_error_rate"]

    with (folder / "terms.csv").open() as file:
        names = [term for term, category in csv.reader(file) if category == "drugs"]
    results = whosaid.evaluate(folder / "plain", paths["parakeet"], terms=names, normalizer="basic")
    files = (sorted(side.iterdir()) for side in (folder / "plain", paths["parakeet"]))
    texts = ([text.load("basic")(file.read_text()) for file in side] for side in files)
    expected = [
        [kind.total() for kind in plain_count(*pair, names)] for pair in zip(*texts, strict=True)
    ]
    assert [[one[name] for name in COUNTS[:3]] for one in results.rows("sessions")] == expected


@pytest.mark.parametrize(
    ("said", "written", "term", "expected"),
    [
        ("take 500 mg daily", "take 500 ml daily", "mg", (1, 1, 0)),
        ("take 500 mg daily", "take five hundred milligrams daily", "milligram", (1, 0, 0)),
        ("take 5 ml daily", "take 5 mg daily", "mg", (0, 0, 1)),
        ("it is Pfizer's vaccine", "it is the visor's vaccine", "Pfizer", (1, 1, 0)),
        ("it is Pfizer's vaccine", "it is Pfizer vaccine", "Pfizer", (1, 0, 0)),
        ("my Parkinson's been bad", "my parking sons been bad", "Parkinson's", (1, 1, 0)),
        ("his GP is out", "his GPS is out", "GP", (1, 1, 0)),
    ],
)
def test_a_term_is_found_in_the_form_that_its_neighbours_give_it(said, written, term, expected):
    assert counts(said, written, [term])[:3] == expected


def test_a_number_without_its_sign_is_missed():
    assert counts("it is -5 outside", "it is 5 outside", "numbers")[:2] == (1, 1)


def test_numbers_in_a_language_whose_number_words_are_unknown_get_a_warning():
    for language, warned in (("de", True), ("en", False), ("zh", False)):
        problems = scored("um 10", "um 10", "numbers", language=language).rows("problems")
        assert ("only_digits" in {one["kind"] for one in problems}) == warned
