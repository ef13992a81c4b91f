"""What the tests of runs share: a tiny job, real processes, and comparing stored tables."""

import json
import os
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

from whosaid import files
from whosaid.results import store
from whosaid.results.schema import TABLES

SITE = Path(__file__).parent / "site"
SAMPLE = Path(__file__).parents[2] / "manifests"
OF_THE_RUN = ("run_id", "attempt", "run_at", "runner", "duration")


def write_job(folder, settings='normalizer = "none"', sessions=2):
    """A job of one file a session and side. Each hypothesis has one error in five words."""
    for side, last in (("reference", "today"), ("alpha", "okay")):
        (folder / side).mkdir(parents=True)
        for number in range(sessions):
            turns = [("A", "did it ship"), ("B", f"yes {last}")]
            segments = [
                {"session_id": f"s{number}", "speaker": speaker, "words": words}
                | {"start_time": at, "end_time": at + 1}
                for at, (speaker, words) in enumerate(turns)
            ]
            (folder / side / f"s{number}.json").write_text(json.dumps(segments))
    job = folder / "job.toml"
    job.write_text(
        f'{settings}\n[corpora.calls]\nreference = "reference"\n[systems]\nalpha = "alpha"\n'
    )
    return job


def comparable(rows):
    return [{name: value for name, value in row.items() if name not in OF_THE_RUN} for row in rows]


def tables(output, run_id):
    """A stored run, without the columns that differ between runs of one job."""
    results = store.read_run(str(output), run_id)
    return {table: comparable(results.rows(table)) for table in TABLES}


def environment(**more):
    """For a child process, which `site/sitecustomize.py` then keeps off the network."""
    return os.environ | {"PYTHONPATH": str(SITE)} | {k: str(v) for k, v in more.items()}


@contextmanager
def running(*arguments, cwd=None, prefix=(), **variables):
    """Python with these arguments, in a process group of its own that ends with the block."""
    process = subprocess.Popen(
        [*prefix, sys.executable, *map(str, arguments)],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        cwd=cwd,
        env=environment(**variables),
        start_new_session=True,
    )
    with process:
        try:
            yield process
        finally:
            if group_is_alive(process):
                os.killpg(process.pid, 9)


def whosaid(*arguments, **options):
    """The command in a process of its own: its status and what it wrote to stderr."""
    with running("-m", "whosaid", *arguments, **options) as process:
        _, err = process.communicate(timeout=240)
        return process.returncode, err


def group_is_alive(process):
    listing = subprocess.check_output(["ps", "-A", "-o", "pgid=,stat="], text=True)
    rows = map(str.split, listing.splitlines())
    return any(int(group) == process.pid and state[0] != "Z" for group, state in rows)


def wait_for(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)
    return found


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


def is_listening(port):
    with socket.socket() as client:
        return client.connect_ex(("127.0.0.1", port)) == 0


def upload(folder, url):
    for path in filter(Path.is_file, folder.rglob("*")):
        files.write_bytes(f"{url}/{path.relative_to(folder)}", path.read_bytes())
