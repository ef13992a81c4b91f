import io
import shutil
import tarfile
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest

from whosaid.corpora.archives import unpack
from whosaid.model import limits
from whosaid.model.problems import InputError


class Publisher(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests += 1
        self.send_response(self.server.status)
        self.send_header("Content-Length", len(self.server.body) + self.server.withheld)
        self.end_headers()
        self.wfile.write(self.server.body)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def archive(chime6, tmp_path):
    return Path(shutil.make_archive(tmp_path / "published", "gztar", chime6))


@pytest.fixture
def server(archive, monkeypatch):
    monkeypatch.setenv("no_proxy", "*")
    with HTTPServer(("127.0.0.1", 0), Publisher) as server:
        server.status, server.withheld, server.requests = 200, 0, 0
        server.body = archive.read_bytes()
        server.url = f"http://127.0.0.1:{server.server_port}/a.tar.gz?token=secret"
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


@pytest.mark.parametrize(
    ("source", "saved"),
    [("new", "new/CHiME6_transcriptions.tar.gz"), ("new/mine.tgz", "new/mine.tgz")],
)
def test_download_fetches_to_the_source_once(cli, server, tmp_path, source, saved):
    for _ in range(2):
        arguments = (tmp_path / source, tmp_path / "out", "--download", "--url", server.url)
        assert cli("prepare", "chime6", *arguments).status == 0
    assert server.requests == 1
    assert list((tmp_path / "new").iterdir()) == [tmp_path / saved]
    assert (tmp_path / saved).read_bytes() == server.body
    assert (tmp_path / "out" / "chime6-mdm_supervisions_dev.jsonl.gz").is_file()


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ({"status": 404}, "404"),
        ({"withheld": 100}, "is cut off"),
        ({"body": b"<html>Sign in</html>"}, "is not a whole zip or tar archive"),
    ],
)
def test_a_failed_download_leaves_nothing_behind(cli, server, tmp_path, fault, message):
    vars(server).update(fault)
    outcome = cli("prepare", "chime6", tmp_path / "new", tmp_path / "out", "--url", server.url)
    assert (outcome.status, outcome.err.count("\n")) == (1, 1)
    assert message in outcome.err
    assert "/a.tar.gz" in outcome.err
    assert "secret" not in outcome.err
    assert list((tmp_path / "new").iterdir()) == []


def test_a_zip_with_a_wrong_checksum_is_not_kept(cli, server, tmp_path):
    with zipfile.ZipFile(content := io.BytesIO(), "w") as zipped:
        zipped.writestr("S02.json", "[1234]")
    server.body = content.getvalue().replace(b"1234", b"4321")
    outcome = cli("prepare", "chime6", tmp_path / "new", tmp_path / "out", "--url", server.url)
    assert (outcome.status, outcome.err.count("\n")) == (1, 1)
    assert '/a.tar.gz: cannot be read: "Bad CRC-32' in outcome.err
    assert list((tmp_path / "new").iterdir()) == []


def test_backslashes_in_a_zip_separate_folders(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as zipped:
        zipped.writestr("dev\\S02.json", "[]")
    unpack(tmp_path / "a.zip", tmp_path / "unpacked")
    assert (tmp_path / "unpacked" / "dev" / "S02.json").read_text() == "[]"


@pytest.mark.parametrize("kept", [30, -40, -4])
def test_a_cut_off_archive_is_refused(archive, tmp_path, kept):
    archive.write_bytes(archive.read_bytes()[:kept])
    with pytest.raises(InputError, match=r"published\.tar\.gz: is (cut off|not a whole)"):
        unpack(archive, tmp_path / "unpacked")


def test_an_error_inside_an_archive_names_the_archive(cli, chime6, tmp_path):
    (chime6 / "transcriptions" / "dev" / "S09.json").write_text('[{"words": ')
    archive = shutil.make_archive(tmp_path / "published", "zip", chime6)
    outcome = cli("prepare", "chime6", archive, tmp_path / "out")
    assert f"{archive}/transcriptions/dev/S09.json:1: the JSON is cut off" in outcome.err


@pytest.mark.parametrize("name", ["../escaped.json", "{tmp}/escaped.json"])
def test_nothing_is_unpacked_outside_the_folder(tmp_path, name):
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as zipped:
        zipped.writestr(name.format(tmp=tmp_path), "[]")
    with pytest.raises(InputError, match="outside its own folder"):
        unpack(tmp_path / "a.zip", tmp_path / "unpacked")
    assert not (tmp_path / "escaped.json").exists()


@pytest.mark.parametrize("name", ["../escaped.json", "{tmp}/escaped.json"])
def test_nothing_of_a_tar_is_unpacked_outside_the_folder(tmp_path, name):
    with tarfile.open(tmp_path / "a.tar", "w") as tar:
        tar.addfile(tarfile.TarInfo(name.format(tmp=tmp_path)), io.BytesIO())
    with pytest.raises(InputError, match="outside its own folder"):
        unpack(tmp_path / "a.tar", tmp_path / "unpacked")
    assert not (tmp_path / "escaped.json").exists()


def test_links_and_audio_are_not_unpacked(tmp_path):
    link = tarfile.TarInfo("S01.json")
    link.type, link.linkname = tarfile.SYMTYPE, "S02.json"
    with tarfile.open(tmp_path / "a.tar", "w") as tar:
        for member in (tarfile.TarInfo("S02.json"), link, tarfile.TarInfo("S02.wav")):
            tar.addfile(member, io.BytesIO())
    unpack(tmp_path / "a.tar", tmp_path / "unpacked")
    assert [path.name for path in (tmp_path / "unpacked").iterdir()] == ["S02.json"]


def test_an_archive_that_unpacks_past_the_limit_is_refused(archive, tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "FILE_BYTES", 1000)
    with pytest.raises(InputError, match="over the limit"):
        unpack(archive, tmp_path / "unpacked")
