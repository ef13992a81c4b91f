import errno
import os
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from whosaid.model.problems import InputError, OutputError
from whosaid.results import store
from whosaid.results.run import Run
from whosaid.results.schema import TABLES, Block, arrow_schema
from whosaid.settings import Settings


def add(output, run, errors=1):
    row = {"corpus": "calls", "system": "alpha", "cp_errors": errors, "signature": "rules:1"}
    blocks = Block("corpora", row | {"status": "ok"}), Block("sessions", row, {"session": ["s1"]})
    store.write(str(output), run, run.stamped(blocks, Settings()))


def column(output, table, name):
    return store.read(str(output), table)[name].to_pylist()


@pytest.fixture(params=["hard links", "no hard links"])
def disk(request, monkeypatch):
    def refuse(*_):
        raise OSError(errno.EPERM, os.strerror(errno.EPERM))

    if request.param == "no hard links":
        monkeypatch.setattr(os, "link", refuse)


def test_no_history_reads_as_empty_tables(tmp_path):
    for table in TABLES:
        assert store.read(str(tmp_path / "none"), table) == arrow_schema(table).empty_table()


def test_of_many_attempts_at_one_id_exactly_one_counts(tmp_path, disk):
    def attempt(errors):
        try:
            add(tmp_path, Run.start("night"), errors)
        except OutputError as error:
            return error.problem.cause
        return errors

    with ThreadPoolExecutor(8) as threads:
        outcomes = list(threads.map(attempt, range(8)))
    (winner,) = set(outcomes) - {'another attempt finished the run "night" first'}
    assert column(tmp_path, "corpora", "cp_errors") == [winner]
    assert column(tmp_path, "sessions", "cp_errors") == [winner]


def test_an_attempt_written_again_changes_no_file(tmp_path, disk):
    add(tmp_path, run := Run.start())
    before = {path: path.read_bytes() for path in tmp_path.glob("*/*")}
    add(tmp_path, run, errors=9)
    assert {path: path.read_bytes() for path in tmp_path.glob("*/*")} == before


@pytest.mark.parametrize("name", ["a b", "[x]", "a::b", "*", "é.parquet"])
@pytest.mark.parametrize("scheme", ["", "file://", "memory://"])
def test_odd_names_are_taken_literally(tmp_path, scheme, name):
    output = f"{scheme}{tmp_path}/{name}/"
    add(output, replace(Run.start(), id=name))
    assert column(output, "sessions", "run_id") == [name]
    with pytest.raises(OutputError, match="already finished"):
        store.refuse_finished(output, name)


def test_files_of_other_format_versions_read_together(tmp_path):
    changes = {
        "1-older": lambda table: table.drop_columns(["cp_errors", "cpwer"]),
        "2-same": lambda table: table,
        "3-newer": lambda table: table.add_column(0, "added", pa.array([[1.5]])),
        "4-newest": lambda table: table.append_column("added", pa.array(["text"])),
    }
    for run_id, change in changes.items():
        add(tmp_path, Run.start(run_id))
        for path in (*tmp_path.glob(f"corpora/{run_id}*"), *tmp_path.glob(f"sessions/{run_id}*")):
            pq.write_table(change(pq.read_table(path)), path)
    for table in ("corpora", "sessions"):
        assert store.read(str(tmp_path), table).schema == arrow_schema(table)
        assert column(tmp_path, table, "cp_errors") == [None, 1, 1, 1]


def flip_a_value(path):
    data = bytearray(path.read_bytes())
    data[data.index(b"rules")] ^= 1
    path.write_bytes(data)


DAMAGE = {
    "empty": lambda path: path.write_bytes(b""),
    "cut off": lambda path: path.write_bytes(path.read_bytes()[:-100]),
    "one bit": flip_a_value,
    "foreign": lambda path: pq.write_table(pa.table({"price": [1]}), path),
    "retyped": lambda path: pq.write_table(
        pq.read_table(path).drop_columns("cpwer").append_column("cpwer", [["low"]]), path
    ),
}


@pytest.mark.parametrize("table", ["corpora", "sessions"])
@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_file_names_itself(tmp_path, table, damage):
    add(tmp_path, Run.start("day"))
    add(tmp_path, Run.start("night"))
    (path,) = (tmp_path / table).glob("night*")
    DAMAGE[damage](path)
    with pytest.raises(InputError, match="is damaged") as caught:
        store.read(str(tmp_path), table)
    assert caught.value.problem.file == str(path)


def test_stray_files_in_the_history_are_passed_over(tmp_path):
    add(tmp_path, Run.start("night"))
    for name in (".DS_Store", "._night.parquet", "notes.txt"):
        (tmp_path / "corpora" / name).write_text("x")
    assert column(tmp_path, "sessions", "run_id") == ["night"]
