"""Whatever happens to a run, every finished run reads back whole and no other shows."""

import errno
import os
import signal
import stat

import pyarrow.parquet as pq
import pytest
from runners import faults
from runners.harness import tables, write_job

from whosaid.results import store
from whosaid.results.schema import TABLES


class History:
    """An output folder with one finished run, and a job to add more."""

    def __init__(self, folder, cli):
        self.job, self.output = write_job(folder), folder / "results"
        assert cli(*self.arguments("first")).status == 0
        self.expected = tables(self.output, "first")
        self.earlier = {path: path.read_bytes() for path in self.output.glob("*/*.parquet")}
        assert self.expected["corpora"][0]["cpwer"] == 0.2

    def arguments(self, run_id):
        return ["run", str(self.job), "--run-id", run_id]

    def finished(self):
        """The ids of the finished runs, once all that a dashboard can see has been checked."""
        for table in TABLES:
            for path in (self.output / table).iterdir():
                assert pq.read_table(path).schema.names == list(TABLES[table])
        assert all(path.read_bytes() == data for path, data in self.earlier.items())
        ids = [id for id, _ in store.finished(store.read(str(self.output), "corpora"))]
        for table, rows in self.expected.items():
            assert len(store.read(str(self.output), table)) == len(rows) * len(ids)
        assert all(tables(self.output, id) == self.expected for id in ids)
        return ids


@pytest.fixture
def history(tmp_path, cli):
    return History(tmp_path / "nightly", cli)


def test_a_run_killed_at_any_moment_leaves_the_history_whole(history, tmp_path, cli):
    def run(run_id, moment):
        arguments = history.arguments(run_id), str(history.job.parent), moment, tmp_path / run_id
        return faults.status(faults.start(faults.run_killed, *arguments))

    assert run("whole", None) == 0
    moments = (tmp_path / "whole").read_text().splitlines()
    commit = max(at for at, name in enumerate(moments) if name == "os.link")
    # Every moment around the commit, and a spread of those before it.
    chosen = sorted({*range(1, commit, commit // 15), *range(commit - 3, commit + 3)})
    assert len(chosen) >= 20
    assert {moments[at] for at in chosen} >= {"open", "half written", "os.link", "os.remove"}
    for moment in chosen:
        assert run(f"killed-{moment}", moment) == -signal.SIGKILL
        assert (f"killed-{moment}" in history.finished()) == (moment > commit)

    assert cli(*history.arguments(f"killed-{commit}")).status == 0
    assert history.finished()[-1] == f"killed-{commit}"


def test_each_write_may_fail_and_the_id_be_used_again(history, cli, monkeypatch):
    fsync, written = os.fsync, []

    def full_disk(descriptor):
        if stat.S_ISREG(os.fstat(descriptor).st_mode):
            written.append(descriptor)
            if len(written) == failing:
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        fsync(descriptor)

    monkeypatch.setattr(os, "fsync", full_disk)
    writes = 1 + len(TABLES)  # The first only tests the folder.
    for failing in range(1, writes + 1):
        written.clear()
        outcome = cli(*history.arguments("second"))
        assert (outcome.status, outcome.out, len(written)) == (1, "", failing)
        (line,) = outcome.err.splitlines()
        assert line.startswith(f"whosaid: error: {history.output}")
        assert line.endswith(": No space left on device")
        assert history.finished() == ["first"]
        assert not list((history.output / ".scratch").iterdir())

    written.clear()
    failing = None
    assert cli(*history.arguments("second")).status == 0
    assert len(written) == writes
    assert history.finished() == ["first", "second"]


@pytest.mark.parametrize(("ids", "statuses"), [("abcd", [0, 0, 0, 0]), ("aaaa", [0, 1, 1, 1])])
def test_of_four_runs_at_once_one_for_each_id_finishes(history, ids, statuses):
    barrier = faults.processes.Barrier(4)
    runs = [faults.start(faults.run_abreast, history.arguments(id), barrier) for id in ids]
    assert sorted(map(faults.status, runs)) == statuses
    assert sorted(history.finished()) == [*sorted(set(ids)), "first"]


def test_a_finished_id_is_refused(history, cli):
    outcome = cli(*history.arguments("first"))
    assert outcome.status == 1
    assert 'the run "first" has already finished; give another --run-id' in outcome.err
    assert set(history.output.glob("*/*")) == set(history.earlier)


def test_one_systems_bad_file_leaves_the_others_stored(history, cli):
    (history.job.parent / "bad.json").write_text('[{"speaker": "A", "words": "cut o')
    history.job.write_text(history.job.read_text() + 'bravo = "bad.json"\n')
    assert cli(*history.arguments("second")).status == 1
    stored = tables(history.output, "second")
    assert [(row["system"], row["status"], row["cpwer"]) for row in stored["corpora"]] == [
        ("alpha", "ok", 0.2),
        ("bravo", "failed", None),
    ]
    (problem,) = stored["problems"]
    assert (problem["severity"], problem["file"][-8:]) == ("error", "bad.json")


@pytest.mark.parametrize("name", ["my results [2027] *", "a::b", "50% #1?"])
def test_odd_characters_in_the_folder_and_the_id_are_taken_literally(tmp_path, cli, name):
    job, run_id = write_job(tmp_path / name), "scheduled::2027-01-02T03:00:00+00:00"
    assert cli("run", job, "--output", tmp_path / name / name, "--run-id", run_id).status == 0
    commit = "scheduled~~2027-01-02T03~00~00+00~00.parquet"
    assert (tmp_path / name / name / "corpora" / commit).is_file()
    assert len(store.read(str(tmp_path / name / name), "sessions")) == 2
