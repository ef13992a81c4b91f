"""The recipes in deploy/, run as far as they can be without their services."""

import json
import os
import re
import shutil
import subprocess
import sys
import tomllib

import pytest
import yaml
from packaging.requirements import Requirement
from runners.harness import environment, write_job


def shell(command, cwd, **variables):
    path = os.pathsep.join([str(cwd), os.path.dirname(sys.executable), os.environ["PATH"]])
    env = environment(PATH=path, **variables)
    return subprocess.run(["sh", "-c", command], cwd=cwd, env=env, capture_output=True, text=True)


def test_cron_is_silent_until_something_is_wrong(root, tmp_path):
    write_job(tmp_path)
    lines = (root / "deploy" / "crontab").read_text().splitlines()
    entries = [line.split(maxsplit=5)[5] for line in lines if line[0].isdigit()]
    assert not any(re.search(r"(?<!\\)%", entry) for entry in entries), "cron cuts a line at %"
    run, check = (e.replace(r"\%", "%").replace("/srv/scores", str(tmp_path)) for e in entries)
    assert shell(check, tmp_path).stdout
    done = shell(f"{run} && {check}", tmp_path)
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")
    assert len(list(tmp_path.glob("results/corpora/nightly-2*.parquet"))) == 1


def test_the_workflows_steps_score_check_and_report(root, tmp_path):
    write_job(tmp_path)
    workflow = yaml.safe_load((root / "deploy" / "github-actions.yml").read_text())
    commands = [step.get("run", "") for step in workflow["jobs"]["score"]["steps"]]
    script = " && ".join(command for command in commands if command.startswith("whosaid"))
    github = {"GITHUB_RUN_ID": 7, "GITHUB_RUN_ATTEMPT": 1, "GITHUB_STEP_SUMMARY": "summary.md"}
    done = shell(script, tmp_path, RESULTS=tmp_path / "history", **github)
    assert done.returncode == 0, done.stderr
    assert "github-7-1" in (tmp_path / "summary.md").read_text()
    assert "alpha" in (tmp_path / "report.html").read_text()


@pytest.mark.parametrize(
    ("linter", "file"), [("actionlint", "github-actions.yml"), ("shellcheck", "cloud-scheduler.sh")]
)
def test_a_recipe_passes_its_linter(root, linter, file):
    if not shutil.which(linter):
        pytest.skip(f"needs {linter}")
    done = subprocess.run([linter, root / "deploy" / file], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout


def test_the_scheduler_launches_the_template_that_was_built(root, tmp_path):
    (tmp_path / "gcloud").write_text('#!/bin/sh\nprintf "%s\\0" "$@"\n')
    (tmp_path / "gcloud").chmod(0o755)
    given = {
        "PROJECT": "p",
        "REGION": "r",
        "BUCKET": "b",
        "IMAGE": "r.example/i:1",
        "ACCOUNT": "a@p",
    }
    done = shell(str(root / "deploy" / "cloud-scheduler.sh"), tmp_path, **given)
    arguments = done.stdout.split("\0")
    launch = json.loads(arguments[arguments.index("--message-body") + 1])["launchParameter"]
    assert launch["containerSpecGcsPath"] == arguments[arguments.index("build") + 1]
    assert launch["parameters"] == {
        "job": "gs://b/job.toml",
        "sdk_container_image": "r.example/i:1",
    }
    assert launch["environment"]["serviceAccountEmail"] == "a@p"


def test_the_image_holds_what_the_package_is_built_from(root):
    dockerfile = (root / "deploy" / "Dockerfile").read_text()
    project = tomllib.loads((root / "pyproject.toml").read_text())
    copies = re.findall(r"^COPY (?!--)(.*) \S+$", dockerfile, re.MULTILINE)
    copied = [root / name for names in copies for name in names.split()]
    assert all(path.exists() for path in copied)
    needed = [*project["tool"]["setuptools"]["package-dir"].values(), project["project"]["readme"]]
    assert all(any((root / name).is_relative_to(path) for path in copied) for name in needed)
    requirements = map(Requirement, project["project"]["dependencies"])
    (beam,) = (one for one in requirements if one.name == "apache-beam")
    assert re.search(r"ARG BEAM=(\S+)", dockerfile)[1] in beam.specifier
    assert set(re.findall(r"(?:beam_python|FROM python:)([^-_]+)", dockerfile)) == {"${PYTHON}"}
    for text in dockerfile, (root / "docs" / "deploying.md").read_text():
        assert "docker build --platform linux/amd64 " in text
