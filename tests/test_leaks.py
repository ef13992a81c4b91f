"""What is stored quotes nothing from a file but ids and names. Marker words show if it does."""

import json
import random
import re
import shutil
from pathlib import Path

import pytest
from formats.samples import WRITERS, format_of, sample, xlsx_bytes
from formats.test_fuzz import damage_bytes, damage_json
from runners.harness import SITE, tables, write_job
from transcripts import write

import whosaid
from whosaid import files
from whosaid.formats import Document
from whosaid.model.problems import Problem
from whosaid.results import store
from whosaid.results.schema import TABLES
from whosaid.scoring import listing
from whosaid.scoring.plan import Corpus, Source

MARK = "zqx"
CASES = sorted((Path(__file__).parent / "cases").iterdir())
WORD = re.compile(rb"[A-Za-z]{2,}")
ODD = {
    "s0.json": '{"status": "error", "error": "Invalid API key \\"zqx-1\\" for zqx"}',
    "s1.json": '{"error": {"message": "Incorrect API key provided: zqx", "code": 401}}',
    "settings.json": '{"zqx_key": {"a": 1}, "a\\"zqx; zqx": [1]}',
    "list.json": '[{"zqx": 1, "\\" zqx": 2}]',
    "lists.json": '{"zqx": [{"speaker": "A", "text": "a b"}], '
    '"zqx2": [{"speaker": "A", "text": "c"}]}',
    "columns.csv": 'speaker,"a ""zqx"" b",zqx\nA,so it goes on,and on it goes\n',
    "times.csv": "speaker,start,end,text\nA,1zqx,2,hello\n",
    "packed.json.gz": "zqx zqx",
    "table.parquet": "PAR1zqx zqx PAR1",
    "sheets.xlsx": xlsx_bytes(
        {"one": [["speaker", "text"], ["A", "hi"]], 'a"zqx': [["speaker", "start"], ["A", 1]]}
    ),
}


def planted(data, seeded):
    """With a marker in some words, be they keys, values, headers or speech."""
    share = seeded.choice([0.02, 0.1, 0.5, 1])
    ending = seeded.choice([b"zqx", b"zqx", b" zqx", b'\\" zqx', b"; zqx"])
    return WORD.sub(lambda word: word[0] + ending * (seeded.random() < share), data)


def causes_of(location, **options):
    """The problems of reading a file as each side, whole and as they are stored."""
    source = Source(str(location), **options)
    for bundle in listing.bundles(Corpus("c", source, {"s": source})):
        contents = listing.read(bundle).contents
        for problem in [*contents.problems, *(f.unknown for f in contents.files if f.unknown)]:
            yield problem.cause, problem.as_stored().cause


@pytest.mark.parametrize("kind", WRITERS)
def test_no_damaged_file_is_quoted(kind, tmp_path):
    seeded, data, path = random.Random(kind), sample(kind), tmp_path / "call.txt"
    is_json, found = Document("a", data).json is not None, []
    for round in range(40):
        damaged = damage_bytes(data, seeded) if round % 2 else data
        if is_json and round % 4 == 2:
            damaged = damage_json(Document("a", data).json, seeded)
        path.write_bytes(planted(damaged, seeded))
        found += causes_of(path, format=seeded.choice([None, format_of(kind)]))
        found += causes_of(path, columns="text=absent") if round < 4 else []
    assert found
    assert not [stored for _, stored in found if MARK in stored]


def test_no_case_is_quoted(tmp_path):
    seeded, found = random.Random(0), []
    for number, file in enumerate(path for case in CASES for path in case.rglob("*.*")):
        for _ in range(3 * file.is_file()):
            (path := tmp_path / f"{number}{file.suffix}").write_bytes(
                planted(file.read_bytes(), seeded)
            )
            found += causes_of(path)
    assert sum(MARK in whole for whole, _ in found) > 20
    assert not [stored for _, stored in found if MARK in stored]


@pytest.fixture
def odd_job(tmp_path):
    """Each odd file as a system of its own, and all of them in one system's folder."""
    job = write_job(tmp_path, 'report = "page.html"')
    shutil.copytree(tmp_path / "alpha", tmp_path / "odd")
    for name, content in ODD.items():
        data = content.encode() if isinstance(content, str) else content
        (tmp_path / "odd" / name).write_bytes(data)
        for stray in tmp_path / "reference", tmp_path / "alpha":
            if name in ("settings.json", "list.json"):
                (stray / name).write_bytes(data)
    systems = "".join(f'odd{at} = "odd/{name}"\n' for at, name in enumerate(ODD))
    job.write_text(f'{job.read_text()}all = "odd"\n{systems}')
    return job


@pytest.mark.parametrize("options", ["", "--workers 2", "-- --direct_num_workers=2"])
def test_tables_staged_rows_and_the_dashboard_quote_nothing(odd_job, cli, monkeypatch, options):
    monkeypatch.setattr(store, "clear_staging", lambda *_: None)
    assert cli("run", odd_job, "--run-id", "night", *options.split()).status == 1
    stored = tables(odd_job.parent / "results", "night")
    assert {row["file"].rpartition("/")[2] for row in stored["problems"]} >= ODD.keys()
    staged = [path.read_bytes() for path in odd_job.parent.glob("results/.scratch/*/*")]
    assert bool(staged) == ("direct" in options)
    assert MARK not in f"{stored}{staged}{(odd_job.parent / 'page.html').read_text()}"


@pytest.mark.parametrize("small", [0, 10**9])
def test_the_terminal_shows_what_the_tables_leave_out(odd_job, cli, monkeypatch, small):
    monkeypatch.setattr("whosaid.pipelines.commands.score.SMALL_BYTES", small)
    paths = [str(odd_job.parent / name) for name in ("reference", "odd/s1.json")]
    assert 'failed: "Incorrect API key provided: zqx"' in cli("score", *paths).err
    with pytest.warns(UserWarning) as caught:  # noqa: PT030
        results = whosaid.evaluate(*paths)
    assert MARK in str([str(warning.message) for warning in caught])
    assert (
        MARK
        not in f"{results.problems.to_pylist()}{json.dumps(results.rows('problems'), default=str)}"
    )


def test_a_run_names_the_columns_in_doubt_but_no_providers_reason(odd_job, cli):
    err = cli("run", odd_job).err
    assert '''"a 'zqx' b", "zqx"''' in err
    assert "API key" not in err


def test_a_runs_warning_names_its_columns_too(tmp_path, cli):
    write(
        tmp_path / "m.csv",
        "speaker,text,remarks\nA,did it ship,the line is bad\nB,yes it did,she was on a train\n",
    )
    job = write(tmp_path / "job.toml", 'corpora.c.reference = "m.csv"\nsystems.s.c = "m.csv"')
    assert 'read from "text", and not "remarks"' in cli("run", job, "--run-id", "night").err
    assert "remarks" not in str(tables(tmp_path / "results", "night")["problems"])


@pytest.mark.parametrize("normalizer", ["fail", "echo"])
def test_a_normalizers_exception_is_not_quoted(tmp_path, cli, monkeypatch, normalizer):
    monkeypatch.syspath_prepend(SITE)
    job = write_job(tmp_path, f'normalizer = "traps:{normalizer}"')
    done = cli("run", job, "--run-id", "night")
    stored = tables(tmp_path / "results", "night")
    assert "the normalizer" in stored["problems"][0]["cause"]
    assert not re.search(f"{MARK}|okay", f"{done.err}{stored}")


def test_a_signed_url_as_a_sessions_id_loses_its_secret(tmp_path, cli):
    job = write_job(tmp_path, 'report = "page.html"')
    for path in tmp_path.glob("*/s*.json"):
        url = rf'"https://me:{MARK}@host/\1.wav?Signature={MARK}"'
        path.write_text(re.sub(r'"(s\d)"', url, path.read_text()))
    assert cli("run", job, "--run-id", "night").status == 0
    stored = tables(tmp_path / "results", "night")
    assert len({row["session"] for row in stored["sessions"]}) == 2
    assert MARK not in f"{stored}{files.read_text(str(tmp_path / 'page.html'))}"


@pytest.mark.parametrize(
    ("cause", "stored"),
    [
        ('has "one" and "two', 'has "..." and "..."'),
        ('set columns to "speaker=1,text=2" or "text=NAME"', None),
        ('set columns to "text=said"', 'set columns to "..."'),
        ("the session a is missing", None),
    ],
)
def test_any_quotation_is_left_out_unless_it_is_our_own_example(cause, stored):
    assert Problem("error", "unscorable", cause).as_stored().cause == (stored or cause)


KEY = "sk-MADEUP9876543210abcdef"


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    "reply",
    [
        f"Invalid key {KEY}: access denied",
        f"401 Unauthorized: {KEY} is bad",
        json.dumps({"code": "Unauthorized", "reason": f"We do not know {KEY}"}),
        json.dumps({"errorCode": "401", "errorMessage": f"We do not know {KEY}"}),
        json.dumps({KEY: "Invalid key"}),
    ],
)
def test_an_error_in_a_loose_format_is_a_failed_job_and_is_not_stored(tmp_path, reply):
    said = "The key is invalid, error 401."
    (tmp_path / "c1.txt").write_text(said)
    (tmp_path / "c2.json").write_text(reply)
    results = whosaid.evaluate({id: {"A": said} for id in ("c1", "c2")}, {"x": tmp_path})
    assert [one["missing"] for one in results.rows("sessions")] == [False, True]
    assert not any(KEY in str(results.table(name).to_pylist()) for name in TABLES)
