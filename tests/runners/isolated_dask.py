"""A Dask cluster whose machines share only a network and a bucket. Run by test_isolated.py.

This process is alone in its network namespace, and makes one more for each machine.
"""

import socket
import subprocess
from contextlib import ExitStack
from pathlib import Path

import distributed
import pytest
from runners.harness import SITE, running, tables, upload, wait_for, write_job

NETWORK = "192.0.2."
SCHEDULER = f"tcp://{NETWORK}2:8786"
IMPATIENT = {
    "DASK_DISTRIBUTED__SCHEDULER__WORKER_TTL": "4s",
    "DASK_DISTRIBUTED__COMM__TIMEOUTS__CONNECT": "3s",
    "DASK_DISTRIBUTED__COMM__TIMEOUTS__TCP": "11s",
    "DASK_LOGGING__DISTRIBUTED": "critical",
}


def sh(script):
    subprocess.run(["sh", "-ec", script], check=True)


@pytest.fixture(scope="module")
def s3_host(variables):
    assert "lo" in (names := [name for _, name in socket.if_nameindex()])
    assert not subprocess.check_output(["ip", "route"]), f"not isolated: {names}"
    variables.setenv("OWN_NETWORK", NETWORK)
    sh(f"""
        mount -t tmpfs none /run
        ip link add switch type bridge
        ip address add {NETWORK}1/24 dev switch
        ip link set switch up
        for n in 2 3 4; do
            ip netns add machine$n
            ip link add cable$n type veth peer name eth0 netns machine$n
            ip link set cable$n master switch up
            ip -n machine$n address add {NETWORK}$n/24 dev eth0
            ip -n machine$n link set eth0 up
            ip -n machine$n link set lo up
        done
    """)
    return f"{NETWORK}1"


def machine(number, folder, *command):
    """A process with its own network, and an empty disk of its own in the test's folder."""
    own_disk = f'mount -t tmpfs none {folder} && cd {folder} && exec "$@"'
    prefix = "ip", "netns", "exec", f"machine{number}", "sh", "-c", own_disk, "-"
    host = f"{NETWORK}{number}"
    where = "--host", host, "--no-dashboard", "--dashboard-address", f"{host}:0"
    return running("-m", *command, *where, prefix=prefix, TRAP=folder, TMPDIR=folder, **IMPATIENT)


def test_cutting_a_worker_off_midway_changes_nothing(s3, tmp_path, cli, monkeypatch):
    write_job(tmp_path, 'normalizer = "traps:hold"', sessions=24)
    upload(tmp_path, s3)
    monkeypatch.syspath_prepend(SITE)
    run = "run", f"{s3}/job.toml", "--run-id"
    assert cli(*run, "local").status == 0

    worker = "distributed.cli.dask_worker", SCHEDULER, "--no-nanny", "--nthreads", 1
    on_dask = "--", "--runner=DaskRunner", f"--dask_client_address={SCHEDULER}"
    with ExitStack() as stack:
        stack.enter_context(machine(2, tmp_path, "distributed.cli.dask_scheduler"))
        with distributed.Client(SCHEDULER, timeout=60, set_as_default=False) as client:
            workers = [stack.enter_context(machine(n, tmp_path, *worker)) for n in (3, 4)]
            client.wait_for_workers(2, timeout=60)
        disks = [Path(f"/proc/{one.pid}/root{tmp_path}") for one in workers]
        assert not any((disk / "job.toml").exists() for disk in disks)
        process = stack.enter_context(running("-m", "whosaid", *run, "dask", *on_dask))
        wait_for(lambda: all(list(disk.glob("*.pid")) for disk in disks), 60)
        sh("ip link set cable3 down")
        for disk in disks:
            (disk / "go").touch()
        _, err = process.communicate(timeout=120)
    assert process.returncode == 0, err
    assert f"Dask lost the worker tcp://{NETWORK}3:" in err
    assert tables(f"{s3}/results", "dask") == tables(f"{s3}/results", "local")
