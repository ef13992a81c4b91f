"""Every release must open the history in format-1/. Never write that folder again.

It is `whosaid run manifests/job.toml --run-id sample`, as format version 1 stored it.
"""

import shutil
from pathlib import Path

import pyarrow.parquet as pq
import pytest

from whosaid.results import store

STORED = Path(__file__).with_name("format-1")


@pytest.mark.parametrize(
    "table", ["corpora", "sessions", "speakers", "slices", "roster", "problems", "runs"]
)
def test_every_stored_column_keeps_its_name_type_and_values(table):
    (path,) = (STORED / table).iterdir()
    stored = pq.read_table(path)
    assert store.read(str(STORED), table).select(stored.column_names) == stored


@pytest.mark.parametrize("command", [["compare"], ["check"], ["report", "--output", "page.html"]])
def test_the_commands_open_it(cli, tmp_path, monkeypatch, command):
    monkeypatch.chdir(tmp_path)
    assert cli(*command, STORED).status == 0


def test_todays_run_continues_it_with_the_same_digests(cli, root, tmp_path):
    output = shutil.copytree(STORED, tmp_path / "results")
    assert cli("run", root / "manifests" / "job.toml", "--output", output).status == 0
    corpora = store.read(str(output), "corpora")
    assert len(store.finished(corpora)) == 2
    keys = ["corpus", "system", "reference_digest", "hypothesis_digest"]
    assert corpora.group_by(keys).aggregate([([], "count_all")])["count_all"].to_pylist() == [2] * 9


@pytest.mark.parametrize(
    ("setting", "goes_on"), [("der_collar = 0.25", True), ('unit = "char"', False)]
)
def test_only_a_setting_that_can_change_cpwer_ends_its_trend(cli, root, tmp_path, setting, goes_on):
    output = tmp_path / "results"  # The stored runs are under `english-1`, which is gone.
    assert cli("run", root / "manifests/job.toml", "--output", output).status == 0
    for name in ("references", "systems"):
        (tmp_path / name).symlink_to(root / "manifests" / name)
    (tmp_path / "job.toml").write_text(f"{setting}\n{(root / 'manifests/job.toml').read_text()}")
    assert cli("run", tmp_path / "job.toml", "--output", output).status == 0
    verdict = cli("check", output, "--json").json
    assert verdict["passed"] == goes_on
    assert sum(one["metric"] == "cpwer" for one in verdict["measures"]) == 9 * goes_on
    assert cli("report", output, "--output", tmp_path / "page.html").status == 0
    assert ("not comparable" in (tmp_path / "page.html").read_text()) != goes_on
