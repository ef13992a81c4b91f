"""The portable runner, on Beam's own job server. Run by test_isolated.py."""

import pytest
from runners.harness import SAMPLE, free_port, is_listening, running, tables, wait_for, write_job

from whosaid.results import store


@pytest.fixture(scope="module")
def portable(tmp_path_factory):
    port, server = free_port(), "apache_beam.runners.portability.local_job_service_main"
    with running("-m", server, "--port", port, TMPDIR=tmp_path_factory.mktemp("server")):
        wait_for(lambda: is_listening(port))
        flags = f"--runner=PortableRunner --job_endpoint=localhost:{port}"
        yield ["--", *flags.split(), "--environment_type=LOOPBACK"]


def test_the_tables_equal_the_local_runs(portable, tmp_path, cli):
    run = "run", SAMPLE / "job.toml", "--output", tmp_path, "--run-id"
    far, local = cli(*run, "far", *portable), cli(*run, "local")
    states = "".join(f"whosaid: the job's state is {s}\n" for s in ("STARTING", "RUNNING", "DONE"))
    assert far == (0, local.out, states + local.err.replace("run local", "run far"))
    assert tables(tmp_path, "far") == tables(tmp_path, "local")
    runners = store.read(str(tmp_path), "runs")["runner"].to_pylist()
    assert runners == ["PortableRunner", "FnApiRunner"]


def test_an_error_on_a_worker_is_one_line(portable, tmp_path, cli, monkeypatch):
    job = write_job(tmp_path)
    (tmp_path / "results").touch()
    monkeypatch.setattr(store, "refuse_unwritable", lambda _: None)
    outcome = cli("run", job, *portable)
    assert outcome.status == 1
    *news, line = outcome.err.splitlines()
    assert all(one.startswith(("whosaid: the job's", "whosaid: the runner")) for one in news)
    assert line.startswith(f"whosaid: error: {tmp_path}/results/.scratch/")
    assert line.endswith(": Not a directory")


def test_an_absent_job_server_is_one_line(portable, tmp_path, cli):
    absent = f"--job_endpoint=localhost:{free_port()}", "--job_server_timeout=1"
    outcome = cli("run", write_job(tmp_path), *portable, *absent)
    assert outcome.err == "whosaid: error: the job server does not answer; check --job_endpoint\n"
