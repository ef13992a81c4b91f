"""Stores that fail for a moment or for good, and objects with a content encoding."""

import errno
import gzip
import os
import threading
import tomllib
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import fsspec
import pytest
from packaging.requirements import Requirement
from runners import proxy
from runners.harness import tables, upload, whosaid, write_job

from whosaid import files
from whosaid.files import downloading, failures
from whosaid.model import limits
from whosaid.model.problems import InputError, StorageError
from whosaid.results import store

ENDPOINTS = {"s3": "AWS_ENDPOINT_URL", "gs": "STORAGE_EMULATOR_HOST"}
STM = "".join(f"m 1 A {at} {at + 1} all the same words\n" for at in range(2000)).encode()
LISTING = r"GET .*prefix=[^&]*alpha"
READING = r"GET [^?]*alpha/s1\.json(\?alt=media.*)?$"


class Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@pytest.fixture
def http(tmp_path):
    pytest.importorskip("aiohttp")
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Quiet, directory=tmp_path)) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,)).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.fixture(scope="module")
def proxies(s3, gs):
    """One before each bucket, and clients that leave all retrying to whosaid."""
    with (
        pytest.MonkeyPatch.context() as patch,
        proxy.before(os.environ[ENDPOINTS["s3"]]) as before_s3,
        proxy.before(os.environ[ENDPOINTS["gs"]]) as before_gs,
    ):
        patch.setenv(ENDPOINTS["s3"], before_s3.url)
        patch.setenv(ENDPOINTS["gs"], before_gs.url)
        patch.setenv("AWS_MAX_ATTEMPTS", "1")
        patch.setattr("s3fs.S3FileSystem.retries", 1)
        patch.setattr("gcsfs.retry.is_retriable", lambda _: False)
        patch.setattr(failures, "PATIENCE", 0.01)
        forget_clients()
        yield {"s3": before_s3, "gs": before_gs}


def forget_clients():
    for kind in ENDPOINTS:
        fsspec.get_filesystem_class(kind).clear_instance_cache()


@pytest.fixture
def place(request, tmp_path, proxies):
    """A job's files in a store, and the proxy before it."""
    kind = request.param
    job = write_job(tmp_path)
    (tmp_path / "calls.uem").write_text("s0 1 0 9\ns1 1 0 9\n")
    job.write_text(job.read_text().replace("[systems]", 'uem = "calls.uem"\n[systems]'))
    if kind == "http":
        with proxy.before(request.getfixturevalue("http")) as before:
            yield SimpleNamespace(url=before.url, proxy=before, put=partial(put, tmp_path))
        return
    upload(tmp_path, url := f"{kind}://demo-bucket/{os.urandom(4).hex()}")
    yield SimpleNamespace(url=url, proxy=proxies[kind], put=partial(put, url))
    proxies[kind].heal()


def put(folder, name, data):
    files.write_bytes(f"{folder}/{name}", data)


def put_encoded(place, name, data, served):
    """S3 serves such an object as it is. The emulator and the web server need the proxy's help."""
    if place.url.startswith("s3"):
        fsspec.filesystem("s3").pipe_file(f"{place.url}/{name}", data, ContentEncoding="gzip")
    else:
        place.put(name, data)
        place.proxy.fail("GET ", served)


everywhere = pytest.mark.parametrize("place", ["s3", "gs", "http"], indirect=True)
in_buckets = pytest.mark.parametrize("place", ["s3", "gs"], indirect=True)


@everywhere
@pytest.mark.parametrize("fault", [502, 503, 429, "reset", "cut off"])
def test_a_read_is_retried_and_is_never_the_files_fault(place, tmp_path, fault):
    url = f"{place.url}/alpha/s1.json"
    place.proxy.fail(READING, fault, times=1)
    assert files.read_bytes(url) == (tmp_path / "alpha/s1.json").read_bytes()
    assert place.proxy.failed == 1
    place.proxy.fail(READING, fault)
    with pytest.raises(StorageError, match=r"s1\.json: the .*, and retrying did not help"):
        files.read_bytes(url)


@pytest.mark.parametrize("place", ["http"], indirect=True)
def test_a_silent_server_is_given_up_on(place, monkeypatch):
    monkeypatch.setattr(downloading, "SILENCE", 0.05)
    place.proxy.fail(READING, "silence")
    with pytest.raises(StorageError, match="did not answer in time"):
        files.read_bytes(f"{place.url}/alpha/s1.json")


@in_buckets
@pytest.mark.parametrize("glob", ["alpha", "alpha/*.json", "*/s?.json", "**/s1.json", "a*"])
def test_a_failed_listing_is_never_a_shorter_one(place, tmp_path, glob):
    wanted = [
        file.url.replace(str(tmp_path), place.url) for file in files.find(f"{tmp_path}/{glob}")
    ]
    place.proxy.fail(LISTING, 503, times=1)
    assert [file.url for file in files.find(f"{place.url}/{glob}")] == wanted
    place.proxy.fail(LISTING, 503)
    with pytest.raises(StorageError):
        files.find(f"{place.url}/{glob}")


@pytest.mark.parametrize(
    ("place", "requests", "options"),
    [
        ("gs", LISTING, ""),
        ("s3", r"PUT .*results/corpora/", ""),
        ("gs", READING.replace("alpha", "reference"), "-- --direct_num_workers=2"),
        ("s3", r"PUT .*\.scratch/\w+/", "-- --direct_num_workers=2"),
        ("s3", r"GET .*\.scratch/\w+/\w", "-- --direct_num_workers=2"),
    ],
    indirect=["place"],
)
def test_an_outage_commits_nothing_and_a_hiccup_changes_nothing(place, cli, requests, options):
    run = "run", f"{place.url}/job.toml", "--run-id", "night", *options.split()
    place.proxy.fail(requests, 503)
    done = cli(*run)
    assert done.status == 1
    assert "503 Service Unavailable; trying again" in done.err
    assert done.err.endswith("503 Service Unavailable, and retrying did not help\n")
    assert not store.read(f"{place.url}/results", "corpora")

    place.proxy.fail(requests, 503, times=1)
    assert cli(*run).status == 0
    stored = tables(f"{place.url}/results", "night")
    assert ([row["cpwer"] for row in stored["corpora"]], stored["problems"]) == ([0.2], [])


@pytest.mark.parametrize("place", ["s3"], indirect=True)
@pytest.mark.parametrize("name", ["job.toml", "calls.uem", "same.txt", "terms.txt", "about.csv"])
def test_an_outage_under_a_side_file_is_not_a_mistake_in_it(place, cli, tmp_path, name):
    settings = 'replacements = "same.txt"\nterms = "terms.txt"\n'
    job = (tmp_path / "job.toml").read_text().replace("uem =", 'metadata = "about.csv"\nuem =')
    sides = {"same.txt": "a => b", "terms.txt": "ship", "about.csv": "session,room\ns0,a\ns1,b"}
    for side, text in (sides | {"job.toml": settings + job}).items():
        place.put(side, text.encode())
    place.proxy.fail(f"GET .*{name}", 503)
    done = cli("run", f"{place.url}/job.toml")
    assert done.status == 1
    assert f"error: {place.url}/{name}: the server answered 503" in done.err
    assert not store.read(f"{place.url}/results", "corpora")


@pytest.mark.parametrize("place", ["s3"], indirect=True)
def test_an_outage_on_the_pool_commits_nothing(place):
    place.proxy.fail(READING, 500)
    status, err = whosaid("run", f"{place.url}/job.toml", "--workers", 1, IMPATIENT=1)
    assert status == 1
    assert all(line.startswith("whosaid: ") for line in err.splitlines())
    assert err.endswith("500 Internal Server Error, and retrying did not help\n")
    assert not store.read(f"{place.url}/results", "corpora")


@pytest.mark.parametrize("place", ["s3"], indirect=True)
def test_a_commit_whose_answer_is_lost_counts(place, cli):
    place.proxy.fail(r"PUT .*results/corpora/", "lost answer", times=1)
    assert cli("run", f"{place.url}/job.toml").status == 0
    assert (place.proxy.failed, len(store.read(f"{place.url}/results", "corpora"))) == (1, 1)


def test_a_network_disks_error_is_retried(tmp_path, monkeypatch):
    def stale(*_):
        raise OSError(errno.ESTALE, "Stale file handle")

    monkeypatch.setattr(failures, "PATIENCE", 0.1)
    monkeypatch.setattr("whosaid.files.reading.open", stale, raising=False)
    with pytest.raises(StorageError, match="Stale file handle, and retrying"):
        files.read_bytes(str(tmp_path / "a"))


@in_buckets
def test_a_missing_bucket_is_named(place, cli, tmp_path):
    url = f"{place.url[:5]}no-such-bucket"
    for arguments in (
        ("score", f"{url}/a.json", tmp_path / "alpha"),
        ("score", tmp_path / "reference", f"{url}/*.json"),
        ("run", f"{url}/job.toml"),
        ("run", tmp_path / "job.toml", "--output", f"{url}/results"),
        ("check", f"{url}/results"),
    ):
        done = cli(*arguments)
        assert done.status
        assert done.err.endswith(": the bucket no-such-bucket does not exist\n"), arguments


@pytest.mark.parametrize(
    ("place", "fault"),
    [("s3", (403, "InvalidAccessKeyId")), ("s3", (400, "ExpiredToken")), ("gs", 401)],
    indirect=["place"],
)
def test_bad_credentials_stop_the_run(place, cli, tmp_path, fault):
    job = tmp_path / "job.toml"
    job.write_text(job.read_text().replace('"alpha"', f'"{place.url}/alpha"'))
    place.proxy.fail("", fault)
    (line,) = cli("run", job).err.splitlines()
    assert "alpha: the credentials are missing, wrong or expired; " in line
    assert not (tmp_path / "results/corpora").exists()


def test_having_no_credentials_is_said(proxies, monkeypatch):
    monkeypatch.delenv("AWS_ACCESS_KEY_ID")
    monkeypatch.delenv("AWS_SECRET_ACCESS_KEY")
    forget_clients()
    with pytest.raises(StorageError, match="are missing, wrong or expired; set AWS_PROFILE"):
        files.find("s3://demo-bucket/a")
    forget_clients()


@in_buckets
def test_a_closed_system_fails_alone_and_a_closed_reference_stops_the_run(place, cli):
    run = "run", f"{place.url}/job.toml", "--run-id", "night"
    place.proxy.fail(READING.replace("alpha", "reference"), (403, "AccessDenied"))
    assert "s1.json: permission denied; the account must" in cli(*run).err
    assert not store.read(f"{place.url}/results", "corpora")
    place.proxy.fail("(PUT|POST) ", (403, "AccessDenied"))
    assert "must be allowed to create objects" in cli(*run).err
    place.proxy.fail(READING, (403, "AccessDenied"))
    assert "s1.json: permission denied" in cli(*run).err
    assert store.read(f"{place.url}/results", "corpora")["status"].to_pylist() == ["failed"]


@everywhere
@pytest.mark.parametrize("served", ["gzip", "transcoded"])
@pytest.mark.parametrize(("name", "layers"), [("a.stm", 1), ("a.stm.gz", 1), ("a.stm.gz", 2)])
def test_gzip_content_encoding_is_read_whole_and_within_the_limit(
    place, monkeypatch, served, name, layers
):
    put_encoded(place, name, gzip.compress(gzip.compress(STM) if layers == 2 else STM), served)
    assert files.read_bytes(f"{place.url}/{name}") == STM
    monkeypatch.setattr(limits, "FILE_BYTES", len(STM) - 1)
    with pytest.raises(InputError, match="over the limit"):
        files.read_bytes(f"{place.url}/{name}")


@everywhere
def test_an_encoded_object_without_its_end_is_refused(place):
    put_encoded(place, "a.stm", gzip.compress(STM)[:-500], "gzip")
    with pytest.raises(InputError, match="is cut off"):
        files.read_bytes(f"{place.url}/a.stm")


@pytest.mark.parametrize(
    ("place", "package", "old"),
    [("s3", "s3fs", "0.4.2"), ("s3", "botocore", "1.35.1"), ("gs", "gcsfs", "2024.10.0")],
    indirect=["place"],
)
def test_a_client_without_conditional_writes_is_refused(place, cli, monkeypatch, package, old):
    monkeypatch.setattr(f"{package}.__version__", old)
    (line,) = cli("run", f"{place.url}/job.toml").err.splitlines()
    assert f"{package} {old} cannot write a file only if it is absent; upgrade it" in line


def test_no_extra_lets_a_resolver_pick_an_old_release(root):
    extras = tomllib.loads((root / "pyproject.toml").read_text())["project"][
        "optional-dependencies"
    ]
    needed = [
        Requirement(text) for name in extras.keys() - {"test", "dev"} for text in extras[name]
    ]
    assert all(any(bound.operator == ">=" for bound in one.specifier) for one in needed)
    assert not any("2024.10.0" in one.specifier for one in needed if one.name.endswith("fs"))
