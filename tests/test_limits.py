"""Input past a limit is refused before the work starts. `benchmarks/limits.py` times the rest."""

import gzip
import json
import tracemalloc

import numpy as np
import pytest
from formats.samples import docx_bytes, read, said, xlsx_bytes

import whosaid
from whosaid.metrics import pairing
from whosaid.model import limits
from whosaid.model.problems import InputError
from whosaid.scoring import flow, listing
from whosaid.scoring.plan import Corpus, Source
from whosaid.settings import Settings

N = 200_000
STM = "m 1 A 0 1 hi\n"
SPARSE = [{"speaker": "A", "text": "hi", f"note{n % 900}": 1} for n in range(2000)]


@pytest.mark.parametrize(
    ("name", "content", "what"),
    [
        ("a.txt", lambda: "\n" * N + "Ana: hi", "characters of text"),
        ("a.txt", lambda: "a " * N, "characters of text"),
        ("a.stm", lambda: STM + "\r\n" * N, "lines"),
        ("a.stm", lambda: STM + "m 1 A 1 2" + " (a)" * 30_000, "optional words"),
        ("a.vtt", lambda: "WEBVTT\n" + "\n" * N, "lines of captions"),
        ("a.json", lambda: "[" + "{}," * N + "{}]", "JSON objects"),
        ("a.json", lambda: "[" + "[]," * N + "[]]", "JSON lists"),
        ("a.json", lambda: '{"A": [' + "1," * N + "1]}", "JSON values"),
        ("a.json", lambda: '{"A": [' + '"a",' * 30_000 + '"a"]}', "lines"),
        ("a.json", lambda: json.dumps({"A": "a " * 1_500_000}), "words in single texts"),
        ("a.json", lambda: json.dumps(SPARSE), "cells"),
        ("a.csv", lambda: "speaker,text\n" + ("A,hi" + "," * 200 + "\n") * 1000, "cells"),
        ("a.csv", lambda: "speaker,text" + ",x" * 500 + "\nA,hi" * 1000 + "\n", "cells"),
        ("a.docx", lambda: docx_bytes(["hi"] * 10), "XML elements|bytes"),
        ("a.xlsx", lambda: xlsx_bytes({"a": [["text"], *[["a" * 30_000]] * 200]}), "bytes"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_small_file_that_costs_much_is_refused_unread(monkeypatch, name, content, what):
    content = content()
    read("speaker,text\nA,hi\n"), read("Ana: hi")  # The readers are imported.
    monkeypatch.setattr(limits, "FILE_LOAD", 2**23)
    tracemalloc.start()
    try:
        with pytest.raises(InputError, match=rf"^{name}: has [\d,]+ .*({what}).* over the limit"):
            read(content, name)
        assert tracemalloc.get_traced_memory()[1] < 2 * limits.FILE_LOAD
    finally:
        tracemalloc.stop()


def test_an_archive_of_blank_lines_is_empty_or_refused(tmp_path, cli):
    blank, path = gzip.compress(b"\n" * 2**20) * 8, tmp_path / "a.stm.gz"
    path.write_bytes(blank)
    assert "is empty" in cli("convert", path).err
    path.write_bytes(blank + gzip.compress(STM.encode()))
    assert f"{path}: has 8,388,610 lines, which is over the limit" in cli("convert", path).err


def test_a_file_is_read_whole_across_the_pieces_that_it_is_split_in():
    segments, _ = read("\n" * 300_000 + f"m 1 A 0 1 {'a' * 2**20}\n\n{STM}" * 2, "a.stm")
    assert [(s.line - 300_000, len(s.text)) for s in segments] == [
        *((1, 2**20), (3, 2), (4, 2**20), (6, 2))
    ]


def test_a_huge_line_or_a_wide_table_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "SESSION_CHARACTERS", 2**20)
    with pytest.raises(InputError, match=":2: the line has over 2,097,152 characters"):
        read(f"{STM}m 1 A 1 2 {'a ' * 2**20}\n{STM}", "a.stm")
    with pytest.raises(InputError, match="has over 1,000 columns"):
        said([{"speaker": "A", "text": "hi"} | dict.fromkeys(map(str, range(1000)), 1)])


def segments(count, speakers=1, words="a", step=1.0):
    return [
        {"speaker": f"s{at % speakers}", "words": words, "start_time": at * step}
        | {"end_time": at * step + 1, "session_id": "m"}
        for at in range(count)
    ]


def refusal(reference, hypothesis, **options):
    results = whosaid.evaluate(reference, hypothesis, **options)
    assert results.failed
    return next(row["cause"] for row in results.rows("problems") if row["severity"] == "error")


def test_speakers_times_labels_is_limited_in_every_interface():
    cause = "has 2,001 labels for 1,000 speakers, which is over the limit of 2,000,000 pairs"
    sides = segments(1000, 1000), segments(2001, 2001)
    assert f"the session m {cause}" in refusal(*sides, metrics="der")
    dicts = [{row["speaker"]: "a" for row in side} for side in sides]
    turns = [[(row["speaker"], 0, 1) for row in side] for side in sides]
    for score, given in ((whosaid.cpwer, dicts), (whosaid.show, sides), (whosaid.der, turns)):
        with pytest.raises(InputError, match=cause):
            score(*given)


def test_a_session_is_limited_in_characters_and_segments(monkeypatch):
    with pytest.raises(InputError, match="over 5,000,000 characters"):
        whosaid.cpwer({"A": "a"}, {"1": "a" * 5_000_001})
    with pytest.raises(InputError, match="over 500,000 words"):
        whosaid.cpwer({"A": "a"}, {"1": "a" * 500_001}, "none", unit="char")
    monkeypatch.setattr(limits, "SESSION_SEGMENTS", 10)
    assert "over 10 segments" in refusal(segments(1), segments(11, words=""), metrics="der")


@pytest.mark.parametrize("metric", ["tcpwer", "tcorcwer", "ditcpwer"])
def test_only_words_that_overlap_count_towards_the_limit_on_timed_pairs(monkeypatch, metric):
    monkeypatch.setattr(limits, "WORD_PAIRS", 5_000)
    apart, at_once = segments(100), segments(100, step=0.001)
    options = {"metrics": metric, "normalizer": "none"}
    assert whosaid.evaluate(apart, apart, **options).rows("corpora")[0][metric] == 0
    assert "5,000 pairs of words that may overlap" in refusal(at_once, at_once, **options)


def test_a_long_reference_with_alternatives_is_refused(monkeypatch, tmp_path):
    (path := tmp_path / "m.stm").write_text("m 1 A 0 1 so { a / b }\n" * 100)
    monkeypatch.setattr(limits, "WORD_PAIRS", 100_000)
    assert "reference with alternatives" in refusal(path, segments(100))
    with pytest.raises(InputError, match="the session m is over the limit"):
        whosaid.cpwer(path, segments(100))


def test_many_unrelated_streams_are_paired_exactly_in_few_assignments(monkeypatch):
    random = np.random.default_rng(0)
    sides = [["".join(random.choice([*"abcd"], 12)) for _ in range(size)] for size in (40, 60)]
    _, errors = pairing.pair_session(*sides)
    solved, assign = [], pairing.assign
    monkeypatch.setattr(pairing, "assign", lambda costs: solved.append(1) or assign(costs))
    monkeypatch.setattr(pairing, "_WORTH_BOUNDS", 2 * 40 * 60)
    assert pairing.pair_session(*sides)[1] == errors
    assert len(solved) == 4


def test_long_hypotheses_of_short_sessions_do_not_share_a_batch():
    ids = ("a", "b", "c")
    reference, hypothesis = ({id: {"A": text} for id in ids} for text in ("hi", "x" * 2_000_000))
    corpus = Corpus("c", Source(reference), {"s": Source(hypothesis)})
    batches = flow.matched(listing.bundles(corpus), Settings())
    assert max(len(one.batch.sessions) for one in batches) == 1


def test_a_session_of_several_files_that_all_talk_at_once_is_refused(tmp_path):
    for part in "ab":
        lines = (f"m 1 {part}{n} 0 100 word{part}{n}\n" for n in range(2_000))
        (tmp_path / f"{part}.stm").write_text("".join(lines))
    with pytest.raises(whosaid.WhosaidError, match="over 3,000,000 overlaps"):
        whosaid.cpwer({"m": {"A": "word"}}, tmp_path)


def test_time_marked_on_too_many_channels_is_refused(tmp_path):
    marks = (f"m {n} A {n} {n + 1} ignore_time_segment_in_scoring\n" for n in range(21))
    (tmp_path / "ref.stm").write_text("m 1 A 30 31 word\n" + "".join(marks))
    with pytest.raises(whosaid.WhosaidError, match="over 20 channels"):
        whosaid.cpwer(tmp_path / "ref.stm", {"A": "word"})
