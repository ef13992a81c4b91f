"""Values from MeetEval, pyannote.metrics and the literature, through the commands users run."""

import json
import re
from operator import gt, lt
from pathlib import Path

import duckdb
import pytest

CASES = sorted((Path(__file__).parent / "cases").iterdir())
METRIC_OF = {"cp": "cpwer", "cpwer": "cpwer", "tcp": "tcpwer", "der": "der", "jer": "jer"}
METRIC_OF["wer"] = "wer"

# The cases that allow a refusal and get one: the file, the cause and the remedy.
REFUSALS = {
    "chat-dependent-tiers": r"hyp\.cha:\d: .* codes .*`Name: words`",
    "ctm-alternatives": r"hyp\.ctm:11: has alternatives \(<ALT_BEGIN>\).*; keep one of each",
    "elan-eaf": r"hyp\.eaf: .*XML, to be exported as TextGrid",
    "ibm-watson-job": r"hyp\.json: is in no known format .*; whosaid reads",
}


def flags(options, expected):
    metrics = {METRIC_OF.get(name.split("_")[0]) for name in expected} - {None}
    given = options | ({"metrics": ",".join(sorted(metrics))} if metrics else {})
    return [
        f"--{name.replace('_', '-')}" + ("" if value is True else f"={value}")
        for name, value in given.items()
        if value is not False
    ]


def assert_figures(row, expected, tolerance):
    for name, value in expected.items():
        seconds = name.startswith("der_")  # These are recorded to a hundredth.
        if isinstance(value, str):  # A bound, such as ">0".
            assert {">": gt, "<": lt}[value[0]](row[name], float(value[1:])), name
            continue
        if value is not None:
            value = pytest.approx(value, rel=0, abs=0.006 if seconds else tolerance)
        assert row[name] == value, name


@pytest.mark.parametrize("folder", CASES, ids=lambda folder: folder.name)
def test_cases_that_other_scorers_get_wrong(cli, folder):
    case = json.loads((folder / "case.json").read_text())
    uem = [f"--uem={path}" for path in folder.glob("*.uem")]
    inputs = *folder.glob("ref*"), *folder.glob("hyp*")
    done = cli("score", *inputs, *uem, *flags(case["options"], case["expect"]), "--json")
    if refused := case["expect"].get("refused"):
        assert (done.status, done.out) == (1, "")
        assert refused in done.err
        assert "empty" in done.err
    elif folder.name in REFUSALS:
        assert case["or_refused"]
        assert done.status == 1
        assert re.search(rf"error: \S*{REFUSALS[folder.name]}", done.err)
    else:
        assert done.status == 0, done.err
        assert_figures(done.json[0], case["expect"], 1e-12)


@pytest.mark.parametrize("number", range(40))
def test_every_expected_value_on_real_data(cli, data, number):
    entries = json.loads((data / "expected.json").read_text())
    assert len(entries) == 40
    entry = entries[number]
    uem = [f"--uem={data / entry['uem']}"] if "uem" in entry else []
    inputs = data / entry["reference"], data / entry["hypothesis"]
    done = cli("score", *inputs, *uem, *flags(entry["options"], entry["expect"]), "--json")
    assert_figures(done.json[0], entry["expect"], 1e-6)


@pytest.mark.parametrize("normalizer", ["none", "basic"])
def test_duckdb_reads_the_expected_values_from_a_job(cli, data, tmp_path, normalizer):
    systems = sorted(path.name for path in (data / "systems").iterdir())
    (tmp_path / "job.toml").write_text(
        f"""
        normalizer = "{normalizer}"
        corpora.ami-test.reference = '{data}/ami/ami-sdm_supervisions_test.jsonl.gz'
        corpora.chime6-dev.reference = '{data}/chime6/chime6-mdm_supervisions_dev.jsonl.gz'
        corpora.earnings21.reference = '{data}/earnings21/reference.seglst.json.gz'
        [systems]
        amazon.earnings21 = '{data}/earnings21/amazon.seglst.json.gz'
        """
        + "".join(
            f"{name}.{corpus} = '{data}/systems/{name}/{{corpus}}.seglst.json.gz'\n"
            for name in systems
            for corpus in ("ami-test", "chime6-dev")
        )
    )
    assert cli("run", tmp_path / "job.toml").status == 0

    columns = ["sessions", "ref_words", "cp_errors", "speaker_count_error"]
    query = (
        f"SELECT hypothesis_path, {', '.join(columns)} FROM '{tmp_path}/results/corpora/*.parquet'"
    )
    stored = {path: values for path, *values in duckdb.sql(query).fetchall()}
    entries = json.loads((data / "expected.json").read_text())
    wanted = [entry for entry in entries if entry["options"] == {"normalizer": normalizer}]
    assert (len(stored), len(wanted)) == (13, {"none": 2, "basic": 13}[normalizer])
    for entry in wanted:
        assert stored[str(data / entry["hypothesis"])] == [entry["expect"][c] for c in columns]
