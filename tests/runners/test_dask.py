"""The same job on a real Dask cluster: a scheduler and two worker processes."""

from contextlib import ExitStack

import pytest
from runners.harness import SAMPLE, SITE, free_port, running, tables, wait_for, whosaid, write_job

from whosaid.results import store

distributed = pytest.importorskip("distributed")


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    """The Beam options for the cluster, its workers, and the folder in which they may be held."""
    port, folder = free_port(), tmp_path_factory.mktemp("cluster")
    address = f"tcp://127.0.0.1:{port}"
    local = "--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"
    worker = "distributed.cli.dask_worker", address, "--no-nanny", "--nthreads", 1
    options = {
        "cwd": folder,
        "TRAP": folder,
        "TMPDIR": folder,
        "DASK_LOGGING__DISTRIBUTED": "critical",
    }
    with ExitStack() as stack:
        _, *workers = (
            stack.enter_context(running("-m", *command, *local, **options))
            for command in (("distributed.cli.dask_scheduler", "--port", port), worker, worker)
        )
        with distributed.Client(address, timeout=120, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=120)
        yield ["--", "--runner=DaskRunner", f"--dask_client_address={address}"], workers, folder


def test_the_tables_equal_the_local_runs(cluster, tmp_path, cli, monkeypatch):
    # Relative paths, which mean nothing where the workers were started.
    monkeypatch.chdir(tmp_path)
    (tmp_path / "sample").symlink_to(SAMPLE)
    run = "run", "sample/job.toml", "--output", "results", "--run-id"
    local = cli(*run, "local")
    status, err = whosaid(*run, "dask", *cluster[0])
    assert (status, err) == (0, local.err.replace("run local", "run dask"))
    assert tables("results", "dask") == tables("results", "local")
    assert not list(tmp_path.glob("results/.scratch/*"))
    runners = store.read("results", "runs")["runner"].to_pylist()
    assert runners == ["FnApiRunner", "DaskRunner"]


def test_the_terms_reach_workers_that_cannot_see_their_file(cluster, tmp_path, cli, monkeypatch):
    write_job(tmp_path, 'terms = "terms.txt"')
    monkeypatch.chdir(tmp_path)
    (tmp_path / "terms.txt").write_text("ship\ntoday")
    assert cli("run", "job.toml", "--run-id", "local").status == 0
    assert cli("run", "job.toml", "--run-id", "dask", *cluster[0]).status == 0
    assert tables("results", "dask") == tables("results", "local")
    assert store.read("results", "corpora")["term_error_rate"].to_pylist() == [0.5, 0.5]


def test_slices_and_tags_equal_the_local_runs(cluster, tmp_path, cli):
    job = write_job(tmp_path, 'metadata = "about.csv"\nslice_by = "speaker"', sessions=3)
    job.write_text(job.read_text().replace('"alpha"', '{ path = "alpha", tags.price = 2 }'))
    (tmp_path / "about.csv").write_text("session,line\ns0,voip\ns1,desk\ns2,voip\n")
    assert cli("run", job, "--run-id", "local").status == 0
    assert cli("run", job, "--run-id", "dask", *cluster[0]).status == 0
    stored = tables(tmp_path / "results", "dask")
    assert stored == tables(tmp_path / "results", "local")
    own = {row["slice"]: row["cp_errors"] for row in stored["slices"] if row["source"]}
    assert own == {"desk": 1, "voip": 2, "A": 0, "B": 3}


def test_an_error_on_a_worker_is_one_line(cluster, tmp_path, cli, monkeypatch):
    job = write_job(tmp_path)
    (tmp_path / "results").touch()
    monkeypatch.setattr(store, "refuse_unwritable", lambda _: None)
    outcome = cli("run", job, *cluster[0])
    cause = f"{tmp_path}/results/.scratch/"
    assert outcome.status == 1
    (line,) = outcome.err.splitlines()
    assert line.startswith(f"whosaid: error: {cause}")
    assert line.endswith(": Not a directory")


def test_both_workers_work_and_losing_one_changes_nothing(cluster, tmp_path, cli, monkeypatch):
    options, workers, folder = cluster
    job = write_job(tmp_path, 'normalizer = "traps:hold"', sessions=24)
    monkeypatch.syspath_prepend(SITE)
    assert cli("run", job, "--run-id", "local").status == 0
    with running("-m", "whosaid", "run", job, "--run-id", "dask", *options) as process:
        wait_for(lambda: all((folder / f"{worker.pid}.pid").exists() for worker in workers))
        workers[0].kill()
        (folder / "go").touch()
        _, err = process.communicate(timeout=240)
        assert process.returncode == 0, err
    assert tables(tmp_path / "results", "dask") == tables(tmp_path / "results", "local")
