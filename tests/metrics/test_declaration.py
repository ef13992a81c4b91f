"""A new metric is one module and one name in the registry. The module is the docs' example."""

import json
import re
import shutil
import subprocess
import sys
from dataclasses import replace

import pyarrow.parquet as pq
import pytest
from runners.harness import environment
from transcripts import evaluate, row, write

from whosaid.metrics import METRICS
from whosaid.metrics.metric import Tally
from whosaid.settings import Settings

REFERENCE = [row("Ann", "so shall we start", 0, 4), row("Bo", "yes", 2, 3), row("Bo", "go", 4, 5)]
HYPOTHESIS = [row("1", "so shall we start yes", 0, 3), row("2", "go", 4, 5)]


@pytest.fixture(scope="module")
def extended(root, tmp_path_factory):
    """Runs a copy of whosaid that has the metric."""
    folder = tmp_path_factory.mktemp("extended")
    package = shutil.copytree(root / "src/whosaid", folder / "whosaid")
    for name in ("pipelines", "transforms"):
        shutil.copytree(root / name, package / name)
    example = re.search(r"```python\n(.*?)```", (root / "docs/architecture.md").read_text(), re.S)
    (package / "metrics/quiet.py").write_text(example[1])
    registry = package / "metrics/__init__.py"
    registry.write_text(registry.read_text().replace('"breakdown")', '"breakdown", "quiet")'))
    write(folder / "ref.json", REFERENCE)
    write(folder / "hyp.json", HYPOTHESIS)

    def run(*arguments):
        command = [sys.executable, "-m", "whosaid", *arguments]
        options = {"cwd": folder, "env": environment(), "capture_output": True, "text": True}
        return subprocess.run(command, check=True, **options).stdout

    return folder, run


def test_it_has_a_flag_a_figure_and_a_part_of_the_signature(extended):
    _, run = extended
    score = "score", "ref.json", "hyp.json", "--metrics", "quiet"
    (usual,), (changed,) = (json.loads(run(*score, "--json", *f)) for f in ([], ["--quiet-for=3"]))
    assert (usual["quiet"], changed["quiet"]) == (0, 0.5)
    assert usual["signature"] == Settings.of().signature_with({"english": 1})
    assert "|quiet_for:3|" in changed["signature"]
    assert "Quiet speakers" in run(*score)


def test_it_has_a_job_key_and_a_column_for_each_speaker_and_ends_no_other_history(extended):
    folder, run = extended
    body = '[corpora.calls]\nreference = "ref.json"\n[systems]\nalpha = "hyp.json"\n'
    write(folder / "old.toml", body)
    write(folder / "new.toml", f'metrics = ["cpwer", "quiet"]\nquiet_for = 3\n{body}')
    run("run", "old.toml", "--run-id", "old")
    run("run", "new.toml", "--run-id", "new")
    rows = pq.read_table(next(folder.glob("results/speakers/new*"))).to_pylist()
    assert {r["ref_speaker"]: r["quiet_speakers"] for r in rows} == {"Ann": 0, "Bo": 1}
    assert json.loads(run("check", "results", "--json"))["measures"][0]["baseline_run"] == "old"


def test_a_column_that_is_not_declared_is_an_error(monkeypatch):
    careless = replace(METRICS["wer"], count=lambda _: Tally({"wer_errors": [0], "mood": [1]}))
    monkeypatch.setitem(METRICS, "wer", careless)
    with pytest.raises(TypeError, match="wer does not fill as it declares: mood"):
        evaluate(REFERENCE, HYPOTHESIS)


def test_every_metrics_speaker_counts_are_stored_and_add_up():
    extra = row("Ann", "thanks for watching", 9, 10)
    results = evaluate(REFERENCE, [*HYPOTHESIS, extra], metrics=list(METRICS))
    (total,) = results.rows("corpora")
    for metric in METRICS.values():
        for name in metric.speaker_counts:
            assert sum(one[name] for one in results.rows("speakers")) == total[name]
