"""Runs the `isolated_*.py` tests with no network but loopback, where the system allows it.

Google's clients would look for a metadata server, and Beam's job server listens everywhere.
"""

import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest


def namespace():
    prefix = [
        "unshare",
        "--map-root-user",
        "--net",
        "--mount",
        "sh",
        "-c",
        'ip link set lo up && exec "$@"',
        "-",
    ]
    works = shutil.which("unshare") and not subprocess.run([*prefix, "true"]).returncode
    return prefix if works else []


@pytest.mark.parametrize(
    ("name", "needs"),
    [
        ("portable", []),
        ("dataflow", ["apitools", "gcsfs", "gcp_storage_emulator"]),
        ("dask", ["distributed", "s3fs", "moto"]),
    ],
)
def test_a_runner_without_a_network(root, tmp_path, name, needs):
    if missing := [module for module in needs if not find_spec(module)]:
        pytest.skip(f"needs {', '.join(missing)}")
    if name == "dask" and not namespace():
        pytest.skip("needs network namespaces")
    file = Path(__file__).with_name(f"isolated_{name}.py")
    command = [sys.executable, "-m", "pytest", file, "--no-skips", "--basetemp", tmp_path / "inner"]
    command += ["-p", "no:cacheprovider", "--tb=short"]
    done = subprocess.run([*namespace(), *command], cwd=root, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
