"""Standard output and error in a legacy code page, full, closed, and as a file to write."""

import csv
import io
import json
import os
import stat
import subprocess
import sys
from contextlib import redirect_stderr, redirect_stdout

import pytest
from runners.harness import environment, tables, write_job

from whosaid.pipelines.cli import COMMANDS, main
from whosaid.results import store

USES = [
    "score reference 张=alpha 李=alpha",
    "score reference 张=alpha 李=alpha --json",
    "show reference 张=alpha 李=alpha",
    "sweep reference 张=alpha 李=alpha",
    "run job.toml",
    "compare results",
    "check results",
    "convert 张李.json",
]
needs_full = pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")


@pytest.fixture(scope="module")
def job(tmp_path_factory):
    job = write_job(tmp_path_factory.mktemp("streams"), 'report = "page.html"')
    systems = '"张" = "alpha"\n"李" = "alpha"'
    job.write_text(job.read_text().replace('alpha = "alpha"', systems), "utf-8")
    job.with_name("张李.json").write_text('{"A": "hi"}')
    assert main(["run", str(job)]) == 0
    return job


@pytest.fixture(autouse=True)
def in_its_folder(job, monkeypatch):
    monkeypatch.chdir(job.parent)


def into(stream, command):
    """A command's status, and what it wrote to stderr."""
    with redirect_stdout(stream), redirect_stderr(io.StringIO()) as err:
        return main(command.split()), err.getvalue()


def in_cp1252(command):
    out = io.TextIOWrapper(io.BytesIO(), "cp1252")
    assert into(out, command)[0] == 0
    return out.buffer.getvalue()


def shell(script):
    command = ["sh", "-c", f'whosaid() {{ "$0" -m whosaid "$@"; }}; {script}', sys.executable]
    return subprocess.run(command, env=environment(), capture_output=True, text=True)


@pytest.mark.parametrize("command", USES)
def test_names_outside_the_code_page_stay_apart(command):
    out = in_cp1252(command).decode("cp1252")
    assert r"\u5f20" in out
    assert r"\u674e" in out
    assert r"\u2588" not in out  # The bars of `sweep`.


def test_output_for_programs_loses_nothing():
    assert [row["system"] for row in json.loads(in_cp1252(USES[1]))] == ["张", "李"]
    rows = csv.DictReader(io.StringIO(in_cp1252(f"{USES[0]} --csv").decode()))
    assert {row["system"] for row in rows} == {"张", "李"}
    assert "张" in in_cp1252("check results --markdown").decode()


@needs_full
@pytest.mark.parametrize("command", [*USES, "--help", "--version", *map("{} -h".format, COMMANDS)])
def test_a_full_closed_or_abandoned_output_is_one_line_or_none(command):
    error = "whosaid: error: the standard output cannot be written: "
    with open("/dev/full", "w") as full:
        status, err = into(full, command)
    assert (status, err.splitlines()[-1]) == (1, f"{error}No space left on device")
    status, err = into(None, command)
    assert (status, err.splitlines()[-1]) == (1, f"{error}it is closed")
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer, "w") as pipe:
        status, err = into(pipe, command)
    assert (status, "error" in err) == (141, False)


def test_a_run_without_an_output_still_writes_its_files(job):
    job.with_name("page.html").unlink()
    assert "Stored run" in into(None, "run job.toml")[1]
    assert job.with_name("page.html").exists()


@needs_full
@pytest.mark.parametrize(
    ("script", "status", "lines"),
    [
        ("whosaid --help >/dev/full", 1, 1),
        ("whosaid --help >&-", 1, 1),
        ("whosaid convert alpha /dev/stdout --to stm >&-", 1, 1),
        ("whosaid convert alpha a.stm >&- 2>&- <&-", 0, 0),
        ("whosaid convert alpha a.stm 2>/dev/full", 0, 0),
        ("whosaid nothing 2>&-", 2, 0),
    ],
)
def test_a_real_process_ends_without_a_traceback(script, status, lines):
    done = shell(script)
    assert (done.returncode, done.stdout, len(done.stderr.splitlines())) == (status, "", lines)


def test_the_standard_output_as_a_file_keeps_what_it_held(job):
    convert = "whosaid convert alpha/s0.json /dev/stdout --to stm"
    shell(f"echo first >all; {convert} >>all; {{ echo first; {convert}; echo last; }} >group")
    held = job.with_name("all").read_text()
    assert held.startswith("first\ns0 ")
    assert job.with_name("group").read_text() == f"{held}last\n"


@pytest.mark.parametrize("command", ["convert alpha --to stm", "report results --output"])
def test_a_link_to_an_open_file_adds_to_it(tmp_path, cli, command):
    with open(tmp_path / "log", "a") as log:
        print("first", file=log, flush=True)
        (tmp_path / "link.html").symlink_to(f"/dev/fd/{log.fileno()}")
        assert cli(*command.split(), tmp_path / "link.html").status == 0
    assert (tmp_path / "log").read_text().startswith(("first\ns0 ", "first\n<!"))


def test_a_private_file_stays_private(tmp_path, cli):
    (tmp_path / "a.stm").touch(0o600)
    assert cli("convert", "alpha", tmp_path / "a.stm").status == 0
    assert stat.S_IMODE((tmp_path / "a.stm").stat().st_mode) == 0o600


@pytest.mark.parametrize(("id", "name"), [("03:00", "03~00"), ("aux.1", "@aux.1")])
def test_a_runs_files_have_names_that_windows_allows(tmp_path, cli, id, name):
    run = "run", "job.toml", "--output", tmp_path, "--run-id", id
    assert cli(*run).status == 0
    stored, paths = tables(tmp_path, id), list(tmp_path.glob("*/*.parquet"))
    assert paths
    assert all(path.name.startswith(f"{name}.") for path in paths)
    for _ in ("as it is stored now", "as earlier releases stored it"):
        assert "already finished" in cli(*run).err
        assert tables(tmp_path, id) == stored
        assert set(store.read(str(tmp_path), "sessions")["run_id"].to_pylist()) == {id}
        assert id in cli("check", tmp_path).out
        paths = [path.rename(path.with_name(path.name.replace(name, id, 1))) for path in paths]
