"""Rules for the source as a whole."""

import ast
import doctest
import importlib
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PACKAGES = {
    "src/whosaid": "whosaid",
    "transforms": "whosaid.transforms",
    "pipelines": "whosaid.pipelines",
}
MODULES = {
    ".".join([package, *path.relative_to(ROOT / folder).with_suffix("").parts]).removesuffix(
        ".__init__"
    ): path
    for folder, package in PACKAGES.items()
    for path in sorted((ROOT / folder).rglob("*.py"))
}


def imports(path):
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


LAYERS = [
    "__main__",
    "pipelines",
    "transforms",
    "",  # The package's own `__init__`.
    "api",
    "report scoring corpora",
    "results",
    "settings",
    "metrics text formats",
    "files",
    "model __version__",
]
"""Each line may import only from the lines under it."""
DEPTH = {name: at for at, line in enumerate(LAYERS) for name in line.split(" ")}


def layer(module):
    return (module + ".").split(".")[1]


def test_each_layer_imports_only_from_those_under_it():
    for name, path in MODULES.items():
        own = layer(name)
        for found in imports(path):
            if found.split(".")[0] == "whosaid" and layer(found) != own:
                assert DEPTH[layer(found)] > DEPTH[own], f"{name} imports {found}"
            if found.startswith("apache_beam"):
                assert own in ("pipelines", "transforms"), f"{name} imports Beam"


def test_the_stages_start_no_process_and_keep_no_global():
    for name, path in MODULES.items():
        if layer(name) == "scoring":
            assert not any(isinstance(n, ast.Global) for n in ast.walk(ast.parse(path.read_text())))
            banned = ("multiprocessing", "concurrent", "subprocess")
            assert not [found for found in imports(path) if found.startswith(banned)], name


@pytest.mark.parametrize(
    "name", [name for name, path in MODULES.items() if ">>> " in path.read_text()]
)
def test_docstring_examples(name):
    if name.startswith("whosaid.corpora"):
        pytest.importorskip("lhotse")
    failed, attempted = doctest.testmod(importlib.import_module(name))
    assert attempted
    assert not failed
