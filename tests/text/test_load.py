import functools
import os
import re
import subprocess
import sys
import types

import jiwer
import pytest

from whosaid import text
from whosaid.model.problems import InputError, UsageError
from whosaid.text import cache, spelling, tables


def python(code, seed="0"):
    environment = os.environ | {"PYTHONHASHSEED": seed}
    return subprocess.check_output([sys.executable, "-c", code], env=environment, text=True)


def test_none_is_the_function_that_callers_can_skip():
    assert text.load("none") is text.unchanged


def test_an_unknown_name_suggests_the_nearest():
    for function in (text.load, text.describe):
        with pytest.raises(UsageError, match='did you mean "english"'):
            function("englsh")


def test_the_usual_normalizers_import_nothing_heavy():
    code = """import sys; from whosaid import text
for name in ("none", "basic", "english", "chime8"): text.load(name)("It’s 5 o'clock.")
print({"regex", "numpy", "jiwer", "whisper_normalizer.english"} & set(sys.modules))"""
    assert python(code) == "set()\n"


@pytest.mark.parametrize(
    ("normalizer", "words"),
    [
        (str.upper, ["IT'S", "OK"]),
        (jiwer.wer_standardize, ["it", "is", "ok"]),
        (jiwer.wer_standardize_contiguous, ["it", "is", "ok"]),
        (jiwer.RemoveEmptyStrings(), ["It's", "OK"]),
        (jiwer.ReduceToListOfListOfChars(), list("It'sOK")),
        (jiwer.ToLowerCase, ["it's", "ok"]),
        ("jiwer:wer_standardize", ["it", "is", "ok"]),
        ("jiwer.transforms:RemovePunctuation", ["Its", "OK"]),
    ],
)
def test_any_function_of_text_is_a_normalizer(normalizer, words):
    assert text.load(normalizer)("It's OK").split() == words
    assert text.load(normalizer)("").split() == []


@pytest.mark.parametrize("path", ["no_such_package:f", "jiwer:nothing", "math:pi", "a b:", 5])
def test_what_is_no_function_is_a_usage_error(path):
    with pytest.raises(UsageError, match=str(path)):
        text.load(path)


@pytest.mark.parametrize("function", [lambda said: float(said), len, lambda said: None, str.encode])
def test_a_failing_function_is_an_input_error_that_quotes_nothing(function):
    with pytest.raises(InputError, match=r"raised|not text") as caught:
        text.load(function)("a secret")
    assert "secret" not in str(caught.value)


def test_a_description_names_the_rules_and_the_replacements_in_any_order():
    one, two = ("a", "b"), ("c", "d")
    assert text.describe("english") == "english-2"
    assert re.fullmatch(r"basic-1\+replacements-[0-9a-f]{8}", text.describe("basic", (one,)))
    assert text.describe("basic", (one, two)) == text.describe("basic", (two, one))
    assert text.describe("basic", (one, two)) != text.describe("basic", (one,))


def test_functions_that_behave_differently_are_described_differently():
    def without(word):
        return lambda said: said.replace(word, "")

    def reading(word):
        return eval("lambda said: said.replace(WORD, '')", {"WORD": word})

    def instance(word):
        class Cleaner:
            def __call__(self, said):
                return said.replace(word, "")

        return Cleaner()

    functions = [
        str.lower,
        str.upper,
        lambda said: said.lower(),
        lambda said: said.upper(),
        jiwer.wer_default,
        jiwer.wer_standardize,
        text.load("basic"),
        text.load("english"),
        text.load("whisper"),
    ]
    for word in ("uh", "um"):
        functions += [
            without(word),
            reading(word),
            instance(word),
            functools.cache(without(word * 2)),
            functools.partial(re.sub, word, ""),
            functools.partial(re.compile(word).sub, ""),
            jiwer.Compose([jiwer.RemoveSpecificWords([word])]),
            jiwer.Compose([jiwer.SubstituteRegexes({word: ""})]),
            text.load("basic", ((word, "x"),)),
        ]
    descriptions = [text.describe(function) for function in functions]
    assert len(set(descriptions)) == len(functions)
    assert all(re.fullmatch(r"[\w-]+", description) for description in descriptions)
    for function in functions:
        function("using one changes nothing")
    assert [text.describe(function) for function in functions] == descriptions


@pytest.mark.parametrize(
    "source",
    [
        "class Clean:\n drop = re.compile('WORD')\n"
        " def __call__(self, said): return self.drop.sub('', said)\nclean = Clean()",
        "class Clean:\n drop = property(lambda self: 'WORD')\n"
        " def __call__(self, said): return said.replace(self.drop, '')\nclean = Clean()",
        "cached_drop = functools.cache(lambda said: said.replace('WORD', ''))\n"
        "def clean(said): return cached_drop(said)",
        "mine = Module('mine'); mine.rules = Module('mine.rules'); mine.rules.mine = mine\n"
        "mine.rules.drop = 'WORD'\ndef clean(said): return said.replace(mine.rules.drop, '')",
        "class Clean:\n cache = {}\n def __call__(self, said):\n"
        "  return self.cache.setdefault(said, said.replace('WORD', ''))\nclean = Clean()",
    ],
    ids=["class attribute", "property", "cached function", "inner module", "class's cache"],
)
def test_a_description_follows_all_that_a_function_reads_but_its_cache(source):
    def described(word, said):
        scope = {"__name__": "mine", "re": re, "functools": functools, "Module": types.ModuleType}
        exec(source.replace("WORD", word), scope)
        assert scope["clean"](said + word) == said
        return text.describe(scope["clean"])

    assert described("uh", "a") == described("uh", "b") != described("um", "a")


def test_jiwers_transforms_keep_the_names_in_stored_results():
    assert text.describe("jiwer:wer_standardize") == "Compose-78854b23"


def test_a_description_is_the_same_in_every_process():
    code = """import jiwer, re, threading; from whosaid import text
DROP, lock, pattern = {"uh", "um", "er", "hm"}, threading.Lock(), re.compile("x")
def clean(said):
    with lock: return [w for w in pattern.split(said) if w not in DROP and w not in {"a", "b", "c"}]
print(text.describe(clean), text.describe(jiwer.RemovePunctuation()), text.describe(str.lower))"""
    assert python(code, "1") == python(code, "2")


def test_a_transform_is_described_alike_by_name_and_by_value():
    assert text.describe("jiwer:wer_standardize") == text.describe(jiwer.wer_standardize)


def test_the_spellings_load_even_if_their_package_moves_its_file(monkeypatch):
    usual = spelling.american()
    monkeypatch.setattr(tables, "SPELLINGS", ("whisper_normalizer", "moved.json"))
    assert spelling.american() == usual
    assert usual["colour"] == "color"


def test_the_word_cache_is_bounded(monkeypatch):
    monkeypatch.setattr(cache, "ENTRIES", 10)
    words = cache.Cache(str.upper)
    assert [words[f"w{index}"] for index in range(25)][-1] == "W24"
    assert words["long" * 100] == "LONG" * 100
    assert list(words) == ["w20", "w21", "w22", "w23", "w24"]
