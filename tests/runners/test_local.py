"""The default runner, mostly as a real process: what it prints, opens and leaves behind."""

import os
import re
import signal
from contextlib import contextmanager
from pathlib import Path

import pytest
from runners.harness import group_is_alive, running, tables, wait_for, whosaid, write_job

from whosaid.results import store
from whosaid.scoring import listing


@contextmanager
def held_run(folder, workers):
    """A run that is waiting in the middle of its work, and the id of the process that waits."""
    job = write_job(folder, 'normalizer = "traps:hold"')
    arguments = "-m", "whosaid", "run", job, "--run-id", "night", "--workers", workers
    with running(*arguments, TRAP=folder, TMPDIR=folder) as process:
        yield process, int(wait_for(lambda: next(folder.glob("*.pid"), None)).stem)


def sockets_on_a_network(pid):
    lines = [
        line
        for kind in ("tcp", "tcp6", "udp", "udp6")
        if (listing := Path("/proc/net", kind)).exists()
        for line in listing.read_text().splitlines()[1:]
    ]
    held = {os.path.realpath(link).rpartition("/")[2] for link in Path(f"/proc/{pid}/fd").iterdir()}
    return held & {f"socket:[{line.split()[9]}]" for line in lines}


@pytest.mark.skipif(not os.path.isdir("/proc/net"), reason="needs Linux")
def test_a_run_opens_no_port_says_one_line_and_leaves_nothing(tmp_path):
    with held_run(tmp_path, workers=2) as (process, worker):
        assert worker != process.pid
        assert not sockets_on_a_network(process.pid) | sockets_on_a_network(worker)
        (tmp_path / "go").touch()
        _, err = process.communicate(timeout=60)
        assert (process.returncode, err) == (0, f"Stored run night in {tmp_path}/results\n")
        assert not group_is_alive(process)
    assert not [*tmp_path.glob("beam*"), *tmp_path.glob("whosaid-*")]


@pytest.mark.parametrize("workers", [1, 2])
def test_ctrl_c_gives_one_line(tmp_path, workers):
    with held_run(tmp_path, workers) as (process, _):
        os.killpg(process.pid, signal.SIGINT)
        assert process.communicate(timeout=60) == ("", "whosaid: interrupted\n")
        assert process.returncode == 130
        assert not group_is_alive(process)
    assert not (tmp_path / "results" / "corpora").exists()


def test_a_killed_worker_gives_one_line(tmp_path):
    with held_run(tmp_path, workers=2) as (process, worker):
        os.kill(worker, signal.SIGKILL)
        _, err = process.communicate(timeout=60)
        cause = "a worker was killed, perhaps for memory; try fewer --workers"
        assert (process.returncode, err) == (1, f"whosaid: error: {cause}\n")
        assert not group_is_alive(process)


def test_busy_workers_end_with_a_killed_run(tmp_path):
    with held_run(tmp_path, workers=2) as (process, _):
        assert list(tmp_path.glob("whosaid-*/parts*"))
        process.kill()
        assert wait_for(lambda: not group_is_alive(process), seconds=30)
    assert not list(tmp_path.glob("whosaid-*"))  # It held the transcripts.


def test_a_full_temporary_folder_gives_one_line_and_stores_nothing(tmp_path):
    job = write_job(tmp_path, sessions=50)
    script = (
        "import resource, sys; from whosaid.pipelines.cli import main;"
        "resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000)); sys.exit(main(sys.argv[1:]))"
    )
    with running("-B", "-c", script, "run", job, "--workers", 2, TMPDIR=tmp_path) as process:
        _, err = process.communicate(timeout=60)
    assert (process.returncode, err) == (1, f"whosaid: error: {tmp_path}: File too large\n")
    assert not [*tmp_path.glob("results/corpora"), *tmp_path.glob("whosaid-*")]


@pytest.mark.parametrize("flag", ["--runner=DirectRunner", "--job_name=nightly"])
def test_the_direct_runner_and_no_runner_download_nothing(tmp_path, flag):
    status, err = whosaid("run", write_job(tmp_path), "--run-id", "night", "--", flag)
    assert (status, err) == (0, f"Stored run night in {tmp_path}/results\n")
    assert store.read(f"{tmp_path}/results", "runs")["runner"].to_pylist() == ["FnApiRunner"]


@pytest.mark.parametrize(
    "options",
    [
        "-- --direct_runner_bundle_repeat=1",
        "--workers 2 -- --direct_runner_bundle_repeat=1",
        "-- --direct_num_workers=3",
        "-- --direct_num_workers=3 --direct_runner_bundle_repeat=1",
    ],
)
def test_steps_may_run_twice_or_side_by_side(tmp_path, cli, options):
    job = write_job(tmp_path, sessions=5)
    assert cli("run", job, "--run-id", "plain").status == 0
    assert cli("run", job, "--run-id", "other", *options.split()).status == 0
    assert tables(tmp_path / "results", "other") == tables(tmp_path / "results", "plain")
    assert not list(tmp_path.glob("results/.scratch/*"))


@pytest.mark.parametrize("blocked", ["results", "results/sessions"])
def test_an_unwritable_output_is_refused_before_the_work(tmp_path, cli, monkeypatch, blocked):
    job = write_job(tmp_path)
    (tmp_path / blocked).parent.mkdir(exist_ok=True)
    (tmp_path / blocked).touch()
    monkeypatch.delattr(listing, "read")
    outcome = cli("run", job)
    assert outcome.status == 1
    (line,) = outcome.err.splitlines()
    assert line.startswith(f"whosaid: error: {tmp_path / blocked}: ")


def test_the_command_runs_on_beam_and_imports_only_what_its_metrics_need(tmp_path):
    status, err = whosaid("run", write_job(tmp_path), PYTHONVERBOSE=1)
    imported = set(re.findall(r"^import '([\w.]+)'", err, re.MULTILINE))
    assert status == 0
    assert "apache_beam" in imported
    assert not imported & {"numba", "jiwer", "torch", "scipy.optimize"}
