"""Object stores on loopback. Their addresses go in the environment, for child processes too."""

import io
import json
import os
from urllib.parse import parse_qs, urlsplit

import fsspec
import pytest
from runners.harness import free_port


@pytest.fixture(scope="module")
def variables():
    with pytest.MonkeyPatch.context() as patch:
        yield patch


@pytest.fixture(scope="module")
def s3_host():
    return "127.0.0.1"


@pytest.fixture(scope="module")
def s3(variables, s3_host):
    """The URL of a bucket on moto."""
    s3fs = pytest.importorskip("s3fs")
    server = pytest.importorskip("moto.server").ThreadedMotoServer(s3_host, 0, verbose=False)
    server.start()
    for name in [name for name in os.environ if name.startswith("AWS_")]:
        variables.delenv(name)
    for name, value in {
        "AWS_ENDPOINT_URL": f"http://{s3_host}:{server.get_host_and_port()[1]}",
        "AWS_ACCESS_KEY_ID": "testing",
        "AWS_SECRET_ACCESS_KEY": "testing",
        "AWS_DEFAULT_REGION": "us-east-1",
        "AWS_EC2_METADATA_DISABLED": "true",
        "AWS_CONFIG_FILE": os.devnull,
        "AWS_SHARED_CREDENTIALS_FILE": os.devnull,
    }.items():
        variables.setenv(name, value)
    s3fs.S3FileSystem.clear_instance_cache()
    fsspec.filesystem("s3").makedirs("demo-bucket", exist_ok=True)  # moto outlives its server.
    yield "s3://demo-bucket"
    s3fs.S3FileSystem.clear_instance_cache()
    server.stop()


@pytest.fixture(scope="module")
def gs(variables):
    """The URL of a bucket on gcp-storage-emulator."""
    port = free_port()
    variables.setenv("STORAGE_EMULATOR_HOST", f"http://127.0.0.1:{port}")
    # Or gcsfs would ask for the bucket's kind over gRPC, which the emulator does not speak.
    variables.setenv("GCSFS_EXPERIMENTAL_ZB_HNS_SUPPORT", "false")
    gcsfs = pytest.importorskip("gcsfs")
    emulator = pytest.importorskip("gcp_storage_emulator.server")
    post, created = emulator.RequestHandler.do_POST, set()

    def conditional_post(handler):
        """The real service honours ifGenerationMatch=0, and the emulator overlooks it."""
        if parse_qs(urlsplit(handler.path).query).get("ifGenerationMatch") == ["0"]:
            body = handler.rfile.read(int(handler.headers["Content-Length"]))
            name = json.loads(body.splitlines()[3])["name"]
            if name in created:
                return handler.send_error(412)
            created.add(name)
            handler.rfile = io.BytesIO(body)
        return post(handler)

    variables.setattr(emulator.RequestHandler, "do_POST", conditional_post)
    # It would print a traceback whenever a client hangs up on a read-ahead.
    variables.setattr(emulator.server.HTTPServer, "handle_error", lambda *_: None)
    with emulator.create_server("127.0.0.1", port, in_memory=True, default_bucket="demo-bucket"):
        yield "gs://demo-bucket"
    gcsfs.GCSFileSystem.clear_instance_cache()
