import gzip
import os
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from runners.harness import tables, upload, whosaid, write_job

from whosaid import files
from whosaid.model.problems import InputError, OutputError
from whosaid.results import store
from whosaid.results.run import Run
from whosaid.results.schema import Block
from whosaid.settings import Settings

JOB = """
replacements = "same.txt"
[corpora.calls]
reference = "reference"
uem = "calls.uem"
[systems]
file = "one.json.gz"
folder = "alpha"
glob = "alpha/s[01]*.json"
"""


@pytest.fixture(params=["s3", "gs"])
def bucket(request):
    return f"{request.getfixturevalue(request.param)}/{os.urandom(4).hex()} [a]::b"


def test_every_input_and_the_output_may_be_in_a_bucket(bucket, tmp_path, cli):
    job = write_job(tmp_path, sessions=3)
    job.write_text(JOB)
    (tmp_path / "same.txt").write_text("okay => today\n")
    (tmp_path / "calls.uem").write_text("s0 1 0 0.5\ns1 1 0 9\ns2 1 0 9\n")
    (tmp_path / "one.json.gz").write_bytes(gzip.compress((tmp_path / "alpha/s1.json").read_bytes()))
    upload(tmp_path, bucket)

    # A real process, whose workers start after it has used the store's client.
    status, err = whosaid("run", f"{bucket}/job.toml", "--run-id", "a::b", "--workers", 2)
    assert status == 0, err
    assert all(line.startswith(("whosaid: warning: ", "Stored run")) for line in err.splitlines())
    stored = tables(f"{bucket}/results", "a::b")
    assert [(row["system"], row["cp_errors"], row["ref_words"]) for row in stored["corpora"]] == [
        ("file", 8, 13),
        ("folder", 0, 13),
        ("glob", 5, 13),
    ]
    assert cli("run", job, "--run-id", "local").status == 0
    assert stored["sessions"] == tables(tmp_path / "results", "local")["sessions"]

    assert "already finished" in cli("run", f"{bucket}/job.toml", "--run-id", "a::b").err
    assert cli("run", f"{bucket}/job.toml", "--run-id", "next").status == 0
    assert len(store.read(f"{bucket}/results", "sessions")) == 2 * 9


def test_the_store_itself_refuses_a_second_commit(bucket, monkeypatch):
    # As when two runs both look before either has written.
    monkeypatch.setattr(files.locate(bucket)[0], "exists", lambda _: False)
    blocks = [Block("corpora", {"corpus": "calls", "system": "alpha", "status": "ok"})]
    first, second = Run.start("night"), Run.start("night")
    store.write(bucket, first, first.stamped(blocks, Settings()))
    with pytest.raises(OutputError, match="another attempt finished"):
        store.write(bucket, second, second.stamped(blocks, Settings()))
    assert store.read(bucket, "runs")["attempt"].to_pylist() == [first.attempt]


def test_what_is_missing_from_a_store_is_named(bucket, tmp_path, cli):
    with pytest.raises(InputError, match=r"nothing/\*\.json: no such file or folder"):
        files.find(f"{bucket}/nothing/*.json")
    assert len(store.read(bucket, "corpora")) == 0
    output = f"{bucket[:5]}no-such-bucket/results"
    outcome = cli("run", write_job(tmp_path), "--output", output)
    assert outcome.status == 1
    (line,) = outcome.err.splitlines()
    assert line.startswith(f"whosaid: error: {output}: ")


def test_a_key_written_into_a_buckets_url_is_not_repeated(s3):
    with pytest.raises(InputError, match="takes no credentials") as caught:
        files.read_bytes("s3://me:hunter2@demo-bucket/a.json")
    assert "hunter2" not in str(caught.value)


class SignedOnly(SimpleHTTPRequestHandler):
    def do_GET(self):
        return super().do_GET() if self.path.endswith("=s3cr3t") else self.send_error(403)

    def do_HEAD(self):
        self.send_error(403)

    def log_message(self, *_):
        pass


@pytest.fixture
def web(tmp_path):
    pytest.importorskip("aiohttp")
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SignedOnly, directory=tmp_path)) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,)).start()
        yield f"http://me:hunter2@127.0.0.1:{server.server_port}"
        server.shutdown()


def test_signed_urls_are_read_and_their_secrets_go_nowhere(web, tmp_path, cli):
    job = write_job(tmp_path)
    (tmp_path / "s0.json.gz").write_bytes(gzip.compress((tmp_path / "alpha/s0.json").read_bytes()))
    job.write_text(f"""
        [corpora.calls]
        reference = "{web}/reference/s0.json?signature=s3cr3t"
        [systems]
        packed = "{web}/s0.json.gz?key=a/b&signature=s3cr3t"
        expired = "{web}/alpha/s0.json?signature=s3cr3t-old"
        gone = "{web}/gone.json?signature=s3cr3t"
    """)
    outcome = cli(
        "run",
        f"{web}/job.toml?signature=s3cr3t",
        "--output",
        tmp_path / "results",
        "--run-id",
        "night",
    )
    stored = tables(tmp_path / "results", "night")
    assert [row["cpwer"] for row in stored["corpora"]] == [0.2, None, None]
    assert [row["cause"] for row in stored["problems"]] == [
        "the server answered 403 Forbidden",
        "no such file or folder",
    ]
    everything = f"{outcome}{stored}"
    assert "/gone.json" in everything
    assert not any(secret in everything for secret in ("s3cr3t", "hunter2"))
