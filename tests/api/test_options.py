import inspect
import re
from importlib import import_module

import pytest

import whosaid
from whosaid.api.options import OPTIONS, Options


@pytest.mark.parametrize("name", ["evaluate", "cpwer", "show", "sweep", "der"])
def test_each_function_names_its_keywords(name):
    parameters = inspect.signature(getattr(whosaid, name)).parameters
    assert {"protocol", "der_collar", "max_gap"} <= parameters.keys()
    assert name == "der" or {"normalizer", "unit", "uem", "columns"} <= parameters.keys()
    assert not any(one.kind is one.VAR_KEYWORD for one in parameters.values())


def test_type_checkers_are_told_only_of_keywords_that_exist():
    assert Options.__annotations__.keys() <= set(OPTIONS)


def test_the_docs_import_only_from_the_package_and_its_transforms(root):
    pages = "".join(p.read_text() for p in root.glob("docs/*.md") if p.stem != "architecture")
    assert set(re.findall(r"from (whosaid\S*) import", pages)) == {"whosaid", "whosaid.transforms"}


@pytest.mark.parametrize(
    ("module", "names"),
    [
        ("results.comparison", "compare"),
        ("results.gate", "Limits check"),
        ("results.history", "History"),
        ("results.run", "Run"),
        ("scoring.plan", "Corpus Source"),
        ("settings", "Settings"),
    ],
)
def test_the_paths_that_the_first_release_showed_still_lead_there(module, names):
    for name in names.split():
        assert getattr(import_module(f"whosaid.{module}"), name) is getattr(whosaid, name)
