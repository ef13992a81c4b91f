import json

import pyarrow.parquet as pq
import pytest
from transcripts import row, write


@pytest.fixture
def job(tmp_path):
    reference = [row("Ann", "so shall we start now", 0, 3), row("Gus", "yes please", 3, 4)]
    write(tmp_path / "ref.json", reference)
    write(tmp_path / "merged.json", [one | {"speaker": "1"} for one in reference])

    def with_lines(top="", systems=""):
        body = '[corpora.dev]\nreference = "ref.json"\n[systems]\nmerged = "merged.json"\n'
        return write(tmp_path / "job.toml", f"{top}\n{body}{systems}")

    return with_lines


def test_a_run_names_who_was_merged_and_stores_its_tags(cli, job, tmp_path):
    done = cli("run", job(), "--run-id", "night", "--tag", "model=a=b")
    assert done.status == 0
    assert "Gus is merged into Ann" in done.out
    (stored,) = pq.read_table(next((tmp_path / "results/runs").iterdir())).to_pylist()
    assert (stored["run_id"], json.loads(stored["tags"])) == ("night", {"model": "a=b"})


def test_a_job_can_ask_for_the_dashboard(cli, job, tmp_path):
    assert cli("run", job('report = "site/index.html"')).status == 0
    assert "merged" in (tmp_path / "site/index.html").read_text()


def test_the_dashboard_cannot_replace_an_input(cli, job, tmp_path):
    assert cli("run", job('report = "ref.json"')).status == 2
    assert not (tmp_path / "results").exists()


def test_a_bad_system_leaves_the_others_stored(cli, job, tmp_path):
    write(tmp_path / "cut.json", '[{"session_id": "m1", "words": "a secret')
    done = cli("run", job(systems='cut = "cut.json"'))
    assert done.status == 1
    assert "cut.json:1: the JSON is cut off" in done.err
    stored = pq.read_table(tmp_path / "results/corpora").to_pylist()
    assert {r["system"]: r["cp_errors"] for r in stored} == {"merged": 4, "cut": None}
    problems = pq.read_table(tmp_path / "results/problems").to_pylist()
    assert [(p["system"], p["severity"], p["line"]) for p in problems] == [
        ("merged", "note", None),
        ("cut", "error", 1),
    ]
    assert "secret" not in str(problems)


def test_results_inside_an_input_folder_are_not_scored(cli, job, tmp_path):
    (tmp_path / "out").mkdir()
    path = job('output = "out/results"', 'folder = "out"')
    (tmp_path / "out/merged.json").write_bytes((tmp_path / "merged.json").read_bytes())
    assert [cli("run", path).status for _ in range(2)] == [0, 0]
    assert pq.read_table(tmp_path / "out/results/corpora")["cp_errors"].to_pylist() == [4] * 4


@pytest.mark.parametrize("options", [[], ["--workers", 2]])
def test_a_corpus_has_its_own_settings_and_the_mean_says_that_they_differ(cli, tmp_path, options):
    write(tmp_path / "ref.json", [row("A", "Hello there", 0, 1)])
    write(tmp_path / "hyp.json", [row("1", "hello there", 0, 1)])
    corpora = {"plain": "", "chars": 'unit = "char"', "challenge": 'protocol = "chime6"'}
    body = "".join(f'[corpora.{k}]\nreference = "ref.json"\n{v}\n' for k, v in corpora.items())
    path = write(tmp_path / "job.toml", f'normalizer = "none"\n{body}[systems]\na = "hyp.json"\n')
    done = cli("run", path, *options)
    stored = {r["corpus"]: r for r in pq.read_table(tmp_path / "results/corpora").to_pylist()}
    assert {name: r["cpwer"] for name, r in stored.items()} == {
        "plain": 0.5,
        "chars": 0.1,
        "challenge": 0,
    }
    assert (stored["challenge"]["protocol"], stored["challenge"]["der"]) == ("chime6", 0)
    assert json.loads(stored["chars"]["settings"])["unit"] == "char"
    assert all(f"signature: {r['signature']}" in done.out for r in stored.values())
    assert "(they differ in normalizer and unit)" in done.out
    assert "(they differ in normalizer and unit)" in cli("compare", tmp_path / "results").out


def test_the_mean_names_a_corpus_that_has_another_headline(cli, tmp_path):
    write(tmp_path / "ref.json", [row("A", "hello there", 0, 1)])
    corpora = {"one": "", "two": "", "timed": 'metrics = ["der"]'}
    body = "".join(f'[corpora.{k}]\nreference = "ref.json"\n{v}\n' for k, v in corpora.items())
    done = cli("run", write(tmp_path / "job.toml", f'{body}[systems]\na = "ref.json"\n'))
    assert "left out, as ranked by another metric: timed" in done.out
