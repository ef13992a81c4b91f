import gzip
import os
import sys
import zipfile

import fsspec
import pytest

from whosaid import files
from whosaid.model import limits
from whosaid.model.problems import InputError, OutputError


@pytest.fixture(params=["plain", "a [b] *", "a::b"])
def folder(request, tmp_path):
    folder = tmp_path / request.param
    for name in ("b.json", "a.json", "deep/c.stm", "README.md", ".hidden.json", "a.wav"):
        files.write_bytes(str(folder / name), name.encode())
    return folder


@pytest.mark.parametrize("scheme", ["", "file://"])
def test_a_folder_gives_its_transcripts_in_order(folder, scheme):
    found = files.find(f"{scheme}{folder}")
    assert [files.read_text(file.url) for file in found] == [
        "README.md",
        "a.json",
        "b.json",
        "deep/c.stm",
    ]
    assert not any(file.named for file in found)


def test_a_named_file_is_taken_whatever_its_name(folder):
    assert files.find(f"{folder}/README.md") == [files.File(f"{folder}/README.md", 9)]


def test_a_glob_may_start_in_a_folder_with_any_name(folder):
    assert [file.url for file in files.find(f"{folder}/*.json")] == [
        f"{folder}/a.json",
        f"{folder}/b.json",
    ]


def test_a_relative_location_gives_relative_names_that_can_be_read_elsewhere(folder, monkeypatch):
    monkeypatch.chdir(folder)
    (file,) = files.find("deep")
    assert file.url == os.path.join("deep", "c.stm")
    monkeypatch.chdir(folder.parent)
    with files.starting_at(str(folder)):
        assert files.read_text(file.url) == "deep/c.stm"
    with pytest.raises(InputError, match="no such file"):
        files.read_text(file.url)


def test_a_chained_url_reaches_into_an_archive(tmp_path):
    with zipfile.ZipFile(tmp_path / "all.zip", "w") as archive:
        archive.writestr("calls/a.json", "inside")
    (file,) = files.find(f"zip://calls/*.json::{tmp_path}/all.zip")
    assert files.read_text(file.url) == "inside"


def test_compressed_files_are_unpacked_up_to_the_limit(tmp_path, monkeypatch):
    path, packed = tmp_path / "a.json.gz", gzip.compress(b"x" * 1000)
    path.write_bytes(packed)
    assert files.read_bytes(str(path)) == b"x" * 1000
    monkeypatch.setattr(limits, "FILE_BYTES", 999)
    with pytest.raises(InputError, match="over the limit"):
        files.read_bytes(str(path))
    path.write_bytes(packed[:15])
    with pytest.raises(InputError, match="is cut off"):
        files.read_bytes(str(path))


def test_a_file_is_replaced_only_if_that_is_allowed(tmp_path):
    path = str(tmp_path / "a")
    assert files.write_bytes(path, b"1", replace=False)
    assert not files.write_bytes(path, b"2", replace=False)
    assert files.read_bytes(path) == b"1"
    assert files.write_bytes(path, b"3")
    assert (files.read_bytes(path), os.listdir(tmp_path)) == (b"3", ["a"])


def test_links_and_pipes_are_written_through(tmp_path):
    (tmp_path / "link").symlink_to(tmp_path / "page")
    files.write_bytes(str(tmp_path / "link"), b"1")
    assert (tmp_path / "page").read_bytes() == b"1"
    os.mkfifo(tmp_path / "pipe")
    reader = os.open(tmp_path / "pipe", os.O_RDONLY | os.O_NONBLOCK)
    files.write_bytes(str(tmp_path / "pipe"), b"2")
    assert os.read(reader, 9) == b"2"
    os.close(reader)


def test_a_file_in_a_folders_place_is_named(tmp_path):
    (tmp_path / "a").touch()
    with pytest.raises(OutputError, match="a: is a file, where a folder is needed"):
        files.write_bytes(str(tmp_path / "a" / "b"), b"")


@pytest.mark.parametrize(
    ("url", "module", "package"),
    [
        ("s3://bucket/a.json", "s3fs", "s3fs"),
        ("gs://bucket/a.json", "gcsfs", "gcsfs"),
        ("https://localhost/a.json", "fsspec.implementations.http", "aiohttp"),
    ],
)
def test_a_missing_client_gives_the_install_command(monkeypatch, url, module, package):
    monkeypatch.setitem(sys.modules, module, None)
    registered = sys.modules["fsspec.registry"]._registry
    monkeypatch.delitem(registered, fsspec.utils.get_protocol(url), raising=False)
    with pytest.raises(InputError) as caught:
        files.read_bytes(url)
    assert str(caught.value) == f"{url}: needs the package {package}: pip install {package}"


def test_a_zip_is_a_folder_and_never_just_its_first_member(tmp_path):
    archive = tmp_path / "responses.zip"
    with zipfile.ZipFile(archive, "w") as packed:
        for name in ("__MACOSX/._a.json", "calls/a.json", "calls/b.json"):
            packed.writestr(name, name)
    found = files.find(str(archive))
    assert [files.read_bytes(file.url) for file in found] == [b"calls/a.json", b"calls/b.json"]
    assert [files.stem(file.url) for file in found] == ["a", "b"]
    assert files.read_bytes(str(archive)) == archive.read_bytes()


def test_a_pipe_is_read():
    reading, writing = os.pipe()
    os.write(writing, b"words")
    os.close(writing)
    (file,) = files.find(f"/dev/fd/{reading}")
    assert files.read_bytes(file.url) == b"words"
    os.close(reading)


def test_a_glob_leads_through_a_link_to_a_folder(tmp_path):
    for folder in ("elsewhere", "days/tue"):
        (tmp_path / folder).mkdir(parents=True)
        (tmp_path / folder / "call.txt").write_text("words")
    (tmp_path / "days/mon").symlink_to(tmp_path / "elsewhere")
    for pattern in ("days/*/call.txt", "days/*"):
        found = [file.url for file in files.find(f"{tmp_path}/{pattern}")]
        assert found == [f"{tmp_path}/days/{day}/call.txt" for day in ("mon", "tue")]
