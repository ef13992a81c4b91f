"""All of Dataflow that can be tried without the service. Run by test_isolated.py."""

import json
import runpy
import subprocess
import sys
import threading
import time
import venv
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from importlib import metadata
from pathlib import Path
from types import SimpleNamespace

import google.auth
import pytest
from apache_beam.internal.gcp import auth
from apache_beam.io.gcp import gcsio
from apache_beam.runners.dataflow import dataflow_runner
from google.auth.credentials import AnonymousCredentials
from packaging.requirements import Requirement
from runners.harness import SAMPLE, SITE, environment, tables, upload, write_job

from whosaid import files
from whosaid.results import store

CLOUD = ["--runner=DataflowRunner", "--project=demo-project", "--region=us-central1", "--no_auth"]
TEMP = "--temp_location=gs://demo-bucket/temp"
JOBS = "/v1b3/projects/demo-project/locations/us-central1/jobs"
TRACEBACK = """Traceback (most recent call last):
  File "store.py", line 1, in write
OutputError: whosaid reports: "gs://b/out: Forbidden" [while running 'WriteResults/Commit']
"""


@pytest.fixture(autouse=True)
def no_look_ups(monkeypatch, gs):
    """Google's clients get no credentials, and do not go looking for them or for a bucket."""
    buckets = []
    monkeypatch.setattr(google.auth, "default", lambda *_, **__: (AnonymousCredentials(), None))
    monkeypatch.setattr(auth._Credentials, "get_service_credentials", lambda *_: None)
    monkeypatch.setattr(gcsio, "get_or_create_default_gcs_bucket", buckets.append)
    yield
    assert not buckets


class Service(BaseHTTPRequestHandler):
    """Takes a job, has the test's `work` do it, and reports the state that this returns."""

    def do_POST(self):
        job = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.jobs.append((self.path.partition("?")[0], job))
        self.answer({"id": "job-1", "currentState": "JOB_STATE_PENDING"})

    def do_GET(self):
        if "/messages" in self.path:
            error = {"messageText": TRACEBACK, "messageImportance": "JOB_MESSAGE_ERROR"}
            return self.answer({"jobMessages": [error | {"time": "2027-01-01T00:00:00Z"}]})
        return self.answer(
            {"id": "job-1", "currentState": self.server.work(self.server.jobs[-1][1])}
        )

    def answer(self, body):
        self.send_response(200)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def service(monkeypatch):
    impatient = SimpleNamespace(time=time.time, sleep=lambda _: time.sleep(0.02))
    monkeypatch.setattr(dataflow_runner, "time", impatient)
    with ThreadingHTTPServer(("127.0.0.1", 0), Service) as server:
        server.jobs = []
        server.flags = [*CLOUD, TEMP, f"--dataflow_endpoint=http://localhost:{server.server_port}"]
        threading.Thread(target=server.serve_forever, args=(0.02,)).start()
        yield server
        server.shutdown()


@pytest.fixture
def job(gs, tmp_path):
    write_job(tmp_path / "job")
    upload(tmp_path / "job", url := f"{gs}/{tmp_path.name}")
    return f"{url}/job.toml"


def clean_install(wheel, folder):
    """An environment with the wheel, what it requires, and nothing else. Gives its Python.

    A worker's pip would download the requirements. Here they are linked from our own.
    """
    venv.create(folder)
    python = folder / "bin" / "python"
    install = "install", "--no-index", "--no-deps", "--no-compile", "--quiet", wheel
    subprocess.run([sys.executable, "-m", "pip", "--python", python, *install], check=True)
    (site,) = folder.glob("lib/*/site-packages")
    (ours,) = metadata.distributions(path=[str(site)])
    wanted, seen = [(Requirement(text), "") for text in ours.requires], set()
    for requirement, extra in wanted:
        if requirement.marker and not requirement.marker.evaluate({"extra": extra}):
            continue
        found = metadata.distribution(requirement.name)
        assert requirement.specifier.contains(found.version, prereleases=True)
        for extra in {"", *requirement.extras}:
            if (found.name, extra) not in seen:
                seen.add((found.name, extra))
                wanted += [(Requirement(text), extra) for text in found.requires or ()]
    links = {}
    for found in map(metadata.distribution, {name for name, _ in seen}):
        for parts in (file.parts for file in found.files if file.parts[0] != ".."):
            # Many distributions share the folders google and google/cloud.
            depth = 1 + (parts[0] == "google") + (parts[:2] == ("google", "cloud"))
            links[parts[:depth]] = found
    for parts, found in links.items():
        site.joinpath(*parts[:-1]).mkdir(parents=True, exist_ok=True)
        site.joinpath(*parts).symlink_to(found.locate_file(Path(*parts)))
    return python


def test_the_staged_files_alone_give_the_local_runs_tables(service, gs, tmp_path, cli):
    upload(SAMPLE, f"{gs}/sample")
    workers = []

    def work(job):
        staged = {
            p["name"]: p["location"] for p in job["environment"]["workerPools"][0]["packages"]
        }
        (wheel,) = files.read_text(url_of(staged["extra_packages.txt"])).split()
        graph = job["environment"]["sdkPipelineOptions"]["options"]["pipelineUrl"]
        (tmp_path / wheel).write_bytes(files.read_bytes(url_of(staged[wheel])))
        (tmp_path / "graph").write_bytes(files.read_bytes(graph))
        command = clean_install(tmp_path / wheel, tmp_path / "clean"), SITE / "dataflow_worker.py"
        options = {"env": environment(), "cwd": tmp_path, "capture_output": True, "text": True}
        workers.append(subprocess.run([*command, "graph"], **options))
        return "JOB_STATE_DONE"

    def url_of(location):
        return "gs://" + location[location.index("demo-bucket") :]

    service.work = work
    run = "run", f"{gs}/sample/job.toml", "--output", f"{gs}/out", "--run-id"
    far, local = cli(*run, "Night_1", "--", *service.flags), cli(*run, "local")
    ((path, job),), (worker,) = service.jobs, workers
    assert (path, job["name"]) == (JOBS, "whosaid-night-1")
    assert worker.stdout.startswith(f"{tmp_path}/clean/"), worker.stderr
    page = "https://console.cloud.google.com/dataflow/jobs/us-central1/job-1?project=demo-project"
    err = f"Submitted {page}\n{local.err.replace('run local', 'run Night_1')}"
    assert far == (0, local.out, err)
    assert tables(f"{gs}/out", "Night_1") == tables(f"{gs}/out", "local")
    runners = store.read(f"{gs}/out", "runs")["runner"].to_pylist()
    assert runners == ["DataflowRunner", "FnApiRunner"]


@pytest.mark.parametrize(
    ("state", "message"), [("FAILED", "error: gs://b/out: Forbidden"), ("CANCELLED", "CANCELLED")]
)
def test_a_job_that_does_not_finish_is_one_line(service, job, cli, state, message):
    service.work = lambda _: f"JOB_STATE_{state}"
    outcome = cli("run", job, "--", *service.flags)
    _, *states, line = outcome.err.splitlines()
    assert f"whosaid: the job's state is {state}" in states
    assert outcome.status == 1
    assert line.startswith("whosaid: error: ")
    assert message in line


def test_states_and_workers_errors_show_while_the_job_runs(service, job, cli):
    states = iter(["RUNNING"] * 6)
    service.work = lambda _: f"JOB_STATE_{next(states, 'CANCELLED')}"
    lines = cli("run", job, "--", *service.flags).err.splitlines()
    assert lines.count("whosaid: the runner reports: gs://b/out: Forbidden") == 1
    assert lines.index("whosaid: the job's state is RUNNING") < lines.index(
        "whosaid: the job's state is CANCELLED"
    )


def test_verbose_shows_beams_log_without_its_options(service, job, cli):
    service.work = lambda _: "JOB_STATE_FAILED"
    err = cli("run", job, "--verbose", "--", *service.flags, "--s3_secret_access_key=zqx").err
    assert "sdk_pipeline_options: ..." in err
    assert 'File "store.py", line 1' in err
    assert "zqx" not in err


def test_lacking_credentials_for_the_service_is_said(service, job, cli, monkeypatch):
    def no_credentials(_):
        raise google.auth.exceptions.DefaultCredentialsError("none were found")

    monkeypatch.setattr(auth._Credentials, "_get_credentials_with_retrys", no_credentials)
    look_up = auth._Credentials._get_service_credentials
    monkeypatch.setattr(auth._Credentials, "get_service_credentials", look_up)
    service.work = lambda _: "JOB_STATE_CANCELLED"
    flags = [flag for flag in service.flags if flag != "--no_auth"]
    assert "warning: Unable to find default credentials" in cli("run", job, "--", *flags).err


def test_with_an_image_workers_get_nothing_to_install(service, job, cli):
    service.work = lambda _: "JOB_STATE_CANCELLED"
    cli("run", job, "--", *service.flags, "--sdk_container_image=example/whosaid")
    ((_, submitted),) = service.jobs
    (pool,) = submitted["environment"]["workerPools"]
    # That list is only logged.
    staged = {package["name"] for package in pool.get("packages", [])}
    assert staged <= {"submission_environment_dependencies.txt"}


def test_a_dry_run_builds_the_graph_and_touches_no_store(tmp_path, cli, capsys, monkeypatch):
    (job := tmp_path / "job.toml").write_text(
        'output = "gs://b/out"\ncorpora.c.reference = "gs://b/r"\nsystems.a = "gs://b/a"\n'
    )
    monkeypatch.delattr(files, "find")
    monkeypatch.delattr(files, "write_bytes")
    with pytest.raises(SystemExit, match="0"):
        cli("run", job, "--", *CLOUD, TEMP, "--dry_run=True")
    assert capsys.readouterr().err.startswith("Dry run: the options and the graph are valid")


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (CLOUD, "DataflowRunner needs --temp_location=gs://BUCKET/FOLDER"),
        ([*CLOUD, "--temp_location=gs://My_Bucket/t"], "--temp_location must be gs://BUCKET/"),
        ([*CLOUD, TEMP, "--staging_location=/tmp"], "--staging_location must be gs://BUCKET/"),
        ([*CLOUD, TEMP, "--project=Demo Project"], "Invalid Project ID"),
        ([CLOUD[0], *CLOUD[2:], TEMP], "Missing required option: project"),
        ([*CLOUD, TEMP, "--num_workers=0"], "num_workers"),
    ],
)
def test_a_wrong_cloud_option_is_one_line(job, cli, flags, message):
    outcome = cli("run", job, "--", *flags, "--dry_run=True")
    (line,) = outcome.err.splitlines()
    assert outcome.status == 2
    assert message in line


@pytest.mark.parametrize(
    ("key", "value", "message"),
    [
        *((key, "here", "here: is on this machine") for key in ("output", "reference", "uem", "a")),
        ("reference", "gs://demo-bucket/absent", "absent: no such file or folder"),
        ("output", "gs://no-such-bucket/out", "out: cannot be written"),
    ],
)
def test_what_the_workers_could_not_reach_is_refused_before_submission(
    service, job, tmp_path, cli, key, value, message
):
    there = job.removesuffix("/job.toml")
    paths = {"output": there, "reference": f"{there}/reference", "a": f"{there}/alpha", key: value}
    places = {"output": "", "reference": "corpora.c.", "uem": "corpora.c.", "a": "systems."}
    lines = [f'{places[name]}{name} = "{path}"\n' for name, path in paths.items()]
    (tmp_path / "job.toml").write_text("".join(lines))
    outcome = cli("run", tmp_path / "job.toml", "--", *service.flags)
    (line,) = outcome.err.splitlines()
    assert message in line
    assert outcome.status
    assert not service.jobs


def test_the_flex_launcher_writes_the_job_where_the_service_asks(service, job, root, monkeypatch):
    template = job.replace("job.toml", "launch/job_object")
    flags = [f"--job={job}", "--run_id=night", f"--template_location={template}", *service.flags]
    flags += ["--job_name=nightly", "--sdk_container_image=example/whosaid", "--new_in_launcher=1"]
    monkeypatch.setattr(sys, "argv", ["launcher.py", *flags])
    with pytest.raises(SystemExit, match="0"):
        runpy.run_path(str(root / "deploy" / "launcher.py"), run_name="__main__")
    written = json.loads(files.read_bytes(template))
    assert written["name"] == "nightly"
    assert "example/whosaid" in json.dumps(written["environment"])
    assert not service.jobs


def test_the_deploy_files_fit_the_services_own_message_types(root):
    from google.cloud import dataflow_v1beta3 as api

    described = api.TemplateMetadata.from_json((root / "deploy" / "metadata.json").read_text())
    request = api.LaunchFlexTemplateRequest.from_json((root / "deploy" / "launch.json").read_text())
    given = set(request.launch_parameter.parameters)
    assert {p.name for p in described.parameters if not p.is_optional} <= given
    assert given <= {p.name for p in described.parameters}
