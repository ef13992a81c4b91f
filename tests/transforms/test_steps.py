"""The Beam path and the library give the same tables."""

import json
import re
from dataclasses import replace

import apache_beam as beam
import pytest
from runners.harness import SAMPLE, comparable, tables, write_job

import whosaid
from whosaid import transforms
from whosaid.metrics import METRICS
from whosaid.pipelines import job as jobs
from whosaid.results import store
from whosaid.results.run import Run
from whosaid.scoring import listing


def evaluated(job):
    """The tables from `whosaid.evaluate`, a corpus at a time."""
    found = {}
    for corpus in sorted(job.corpora, key=lambda corpus: corpus.name):
        results = whosaid.evaluate(
            corpus.reference.location,
            {name: source.location for name, source in corpus.systems.items()},
            corpus=corpus.name,
            uem=corpus.uem,
            group_pattern=corpus.group_pattern,
            metrics=job.settings.metrics,
        )
        for table in ("corpora", "sessions", "speakers", "slices", "roster", "problems"):
            found.setdefault(table, []).extend(comparable(results.rows(table)))
    return found


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("options", ["", "--workers 1", "--workers 2", "--workers 5"])
def test_a_run_stores_what_evaluate_gives(tmp_path, cli, monkeypatch, options):
    for name in ("references", "systems"):
        (tmp_path / name).symlink_to(SAMPLE / name)
    path = tmp_path / "job.toml"
    path.write_text(f"metrics = {json.dumps(list(METRICS))}\n{(SAMPLE / 'job.toml').read_text()}")
    monkeypatch.setattr(listing, "BUNDLE_BYTES", 1)  # So that each file is a bundle.
    assert cli("run", path, "--run-id", "night", *options.split()).status == 0
    stored, expected = (
        tables(tmp_path / "results", "night"),
        evaluated(jobs.load(str(path), Run.start())),
    )
    assert len(stored["corpora"]) == 9
    assert stored["slices"]
    assert {table: stored[table] for table in expected} == expected


@pytest.mark.filterwarnings("ignore")
def test_renamed_split_missing_and_extra_sessions_are_routed_as_in_the_library(tmp_path, cli):
    path = write_job(tmp_path, 'metrics = ["cpwer"]', sessions=4)
    alpha = tmp_path / "alpha"
    for name, session in (("s0", "S00"), ("s1", "other")):
        file = alpha / f"{name}.json"
        file.write_text(file.read_text().replace(name, session))
    for at, segment in enumerate(json.loads((alpha / "s2.json").read_text())):
        (alpha / ("s2.json", "rest.json")[at]).write_text(json.dumps([segment]))
    path.write_text(path.read_text() + 'absent = "nowhere"\n')

    assert cli("run", path, "--run-id", "night").status == 1
    stored, expected = (
        tables(tmp_path / "results", "night"),
        evaluated(jobs.load(str(path), Run.start())),
    )
    assert [row["cp_errors"] for row in stored["sessions"]] == [1, 5, 1, 1]
    assert {table: stored[table] for table in expected} == expected


def test_the_documented_pipeline_of_ones_own_stores_a_run(root, tmp_path, monkeypatch):
    page = (root / "docs" / "deploying.md").read_text()
    (tmp_path / "manifests").symlink_to(SAMPLE)
    monkeypatch.chdir(tmp_path)
    exec(re.search(r"```python\n(.*?)```", page, re.DOTALL)[1], example := {})
    expected = whosaid.evaluate(
        example["corpus"].reference.location,
        example["systems"]["merges"].location,
        normalizer="basic",
        metrics=["cpwer", "tcpwer"],
    )
    for table in ("corpora", "sessions"):
        columns = ["cp_errors", "tcp_errors", "ref_words"]
        assert store.read("results", table).select(columns) == expected.table(table).select(columns)


def test_the_transforms_take_a_step_of_ones_own_between_them(tmp_path):
    settings = whosaid.Settings.of(normalizer="none")
    systems = {"alpha": whosaid.Source({"1": "Did IT slip"})}
    corpus = whosaid.Corpus("calls", whosaid.Source({"A": "did it ship"}), systems)
    lower = beam.Map(lambda one: replace(one, texts=[text.lower() for text in one.texts]))
    with beam.Pipeline(runner="FnApiRunner") as pipeline:
        elements = pipeline | transforms.ListInputs([corpus])
        for name in ("ReadTranscripts", "MatchSessions", "GatherSessions", "NormalizeText"):
            elements |= getattr(transforms, name)(settings)
        elements |= lower
        for name in ("ConcatenateSpeakers", "JoinWithReference", "ScoreSessions"):
            elements |= getattr(transforms, name)(settings)
        totals = elements | transforms.AggregatePerCorpus(settings)
        totals | transforms.WriteResults(str(tmp_path), Run.start(), settings)
    assert store.read(str(tmp_path), "sessions")["cp_errors"].to_pylist() == [1]
