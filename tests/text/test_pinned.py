"""A normalizer's output may change only with its name in the signature."""

# ruff: noqa: SIM905

import hashlib
import random
import shutil
import subprocess
import sys
from functools import cache

import pytest

from whosaid import text
from whosaid.text import spelling, tables
from whosaid.text.sessions import Rules, Side

# If a digest fails, raise that normalizer's version in `whosaid.text`, and pin the new pair here.
PINNED = {
    "auto-1": "640f5d304be7",
    "english-2": "0a074afc2acd",
    "english-verbatim-2": "b70726f3248f",
    "none-1": "17e641d91e22",
    "basic-1": "cda3ffa02ed7",
    "chime6-1": "4070b0a7cee6",
    "chime7-1": "488f3da2b4b4",
    "chime8-1": "50f6ba4b8bd8",
    "mlc-slm-1": "c94bd40e280c",
    "alimeeting-1": "0efea09b62a3",
    "whisper-1": "902ef2a7b856",
    "general-2": "0b94062eb89b",
    "turkish-2": "e9b85386aff9",
    "korean-2": "51d44e179b35",
    "chinese-2": "465708cfb946",
}

OTHER = """我們 開會 臺灣 乾燥 两千五 一百零一 二〇二四年 35% 3.5万 10:30 幺
    ビール です 할 수 있다 วันนี้ ใช้ ذَهَبَ إِلَى
    ٣ שָׁלוֹם ज़रूर हाँ ещё hoà Işık İzmir Straße er um""".split()
COMMON = """a an the I it's he'd been not no uh um yeah yeah Mm-hmm one five twenty hundred
    million point and 5 25 125 2020 3.5 $4.50 10% 2nd 9:05 1/2 mg night time nighttime
    check up checkup sh- th-the L.C.D. T V [noise] (laughs) *coughs*
    {cough} <unk> Page of gonna Dr. colour's""".split()


@cache
def fixed_text():
    """Sentences drawn from the words above, then every listed spelling, and numbers."""
    chance = random.Random(1)
    pool = [*COMMON * 3, *OTHER]
    drawn = [
        " ".join(pool[int(chance.random() * len(pool))] for _ in range(1 + at % 12))
        for at in range(3000)
    ]
    return [*drawn, *sorted(spelling.american()), *map(str, range(0, 12000, 7))]


def tables_of(name):
    """The word lists in the normalizer's modules, so that no entry can go unnoticed."""
    module = text.load(name).__module__ if name in (*text.ENGLISH, "chime8") else "none"
    return sorted(
        (key, sorted(map(repr, value.items() if isinstance(value, dict) else value)))
        for path, loaded in list(sys.modules.items())
        if path.startswith(module)
        for key, value in vars(loaded).items()
        if key.isupper() and type(value) in (set, frozenset, dict)
    )


def output(name):
    texts = fixed_text()
    found = list(map(text.load(name), texts))
    if name in text.FITTED:
        rules, spans = Rules(name, ()), [(0, 3000)]
        cut = [
            part
            for one in texts[:3000]
            for part in one.replace("check up", "checkup").split(" ", 1)
        ]
        found += rules.reference(Side(["A", "B", "B"] * 1000, texts[:3000], spans))
        found += rules.hypothesis(Side(["x"] * len(cut), cut, [(0, len(cut))]))
    return hashlib.sha256(ascii((found, tables_of(name))).encode()).hexdigest()[:12]


@pytest.mark.parametrize("name", [*text.NAMES, "general", "turkish", "korean", "chinese"])
def test_each_version_has_one_output(name):
    assert PINNED.get(text.describe(name)) == output(name)


@pytest.mark.parametrize("name", ["english", "chime8", "whisper"])
def test_a_changed_table_changes_the_signature(name, tmp_path):
    (table,) = tables.files(*tables.SPELLINGS)
    package = shutil.copytree(table.parents[1], tmp_path / "whisper_normalizer")
    (package / tables.SPELLINGS[1]).write_text(table.read_text().replace('"color"', '"hue"'))
    code = f"from whosaid import text; print(text.describe('{name}'))"
    described = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, text=True)
    assert described.startswith(f"{text.describe(name)}+tables-")
