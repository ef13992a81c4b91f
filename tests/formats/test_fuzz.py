"""Damaged and oversized input: a reader gives segments or one clear error, and nothing else."""

import contextlib
import gzip
import json
import math
import os
import random

import msgspec
import numpy as np
import pyarrow
import pytest
from formats.samples import WRITERS, format_of, parquet_bytes, read, sample

from whosaid import files, formats
from whosaid.formats import Document, uem
from whosaid.model import limits
from whosaid.model.problems import InputError, WhosaidError
from whosaid.model.segments import Segment

ROUNDS = int(os.environ.get("WHOSAID_FUZZ_ROUNDS", 150))
PIECES = [
    *(bytes([byte]) for byte in b"\n\r\t \0\xff\"',;:<>[]{}()\\*#-|"),
    *(b"-->", b"nan", b"1e999", b"9" * 5000, b"\\ud800", b"&#x110000;", b"<v ", b"```\n", b"null"),
    "٣²\u2028".encode(),
]
VALUES = [
    None,
    True,
    0,
    -1,
    1.5,
    10**400,
    math.nan,
    "",
    " ",
    "x",
    "1e999",
    [],
    {},
    [[]],
    [{}],
    ["x"],
]


def damage_bytes(data, random):
    for _ in range(random.randint(1, 4)):
        at, length = random.randrange(len(data) + 1), random.choice([0, 0, 1, 5, 40, 10**6])
        other = random.randrange(len(data) + 1)
        data = (
            data[:at]
            + random.choice([b"", data[other : other + 30], *PIECES])
            + data[at + length :]
        )
    return data


def damage_json(value, random):
    places, pending = [], [value]
    while pending:
        node = pending.pop()
        keys = list(node) if isinstance(node, dict) else range(len(node))[:2]
        places += [(node, key) for key in keys]
        pending += [node[key] for key in keys if isinstance(node[key], dict | list)]
    for node, key in random.sample(places, random.randint(1, 3)):
        if isinstance(node, dict) and random.random() < 0.2:
            del node[key]
        else:
            node[key] = random.choice(VALUES)
    return json.dumps(value).encode()


def check(data, format=None):
    try:
        segments, _ = read(data, format=format)
    except WhosaidError as error:
        assert str(error).startswith("call.txt")  # noqa: PT017
        return
    # The rest of whosaid relies on these types, and on text that can be stored.
    msgspec.msgpack.decode(msgspec.msgpack.encode(segments), type=list[Segment])
    assert all(math.isfinite(time or 0) for s in segments for time in (s.start, s.end))


@pytest.mark.parametrize("kind", WRITERS)
def test_damaged_files_give_segments_or_a_clear_error(kind):
    seeded, data = random.Random(kind), sample(kind)
    is_json = Document("a", data).json is not None
    for _ in range(ROUNDS):
        damaged = [damage_bytes(data, seeded)]
        if is_json:
            damaged.append(damage_json(Document("a", data).json, seeded))
        for content in damaged:
            check(content)
            check(content, format_of(kind))
            check(content, seeded.choice(list(formats.READERS)))


def test_a_damaged_uem_gives_regions_or_a_clear_error():
    seeded = random.Random(0)
    for _ in range(ROUNDS):
        with contextlib.suppress(WhosaidError):
            regions = uem.read(Document("a", damage_bytes(b"a 1 0.5 10\nb 1 3 4\n", seeded)))
            assert all(start <= end for spans in regions.values() for start, end in spans)


@pytest.mark.parametrize("kind", ["vtt", "srt", "text", "otter", "csv", "stm", "textgrid", "jsonl"])
def test_long_runs_of_one_mark_finish(kind):
    """Anything quadratic in these would take minutes."""
    data = sample(kind)
    for run in [*' \n<[("1:*#{\\&', "<v ", '" ', "1:", "a: ", "{\\", "<rt>", "[a]("]:
        filler = (run * (200_000 // len(run))).encode()
        check(filler + data)
        check(data.replace(b"ship", filler + b"x", 1))


@pytest.mark.parametrize("depth", [400, 900, 100_000])
@pytest.mark.parametrize(
    ("opening", "unit", "closing"),
    [
        ("%s", ("[", "]"), "[]"),
        ('{"results": [{"alternatives": []}], "a": %s}', ('{"a":', "}"), "1"),
        ('[{"type": "MixedCut", "tracks": [%s]}]', ('{"cut": {"tracks": [', "]}}"), ""),
        ('[{"speaker": "A", "text": "hi", "start": %s}]', ("[", "]"), ""),
    ],
)
def test_deep_nesting_is_no_crash(depth, opening, unit, closing):
    content = opening % (unit[0] * depth + closing + unit[1] * depth)
    check(content)
    if depth > 1000:
        with pytest.raises(InputError, match="nested over the limit"):
            read(content)


def test_a_gzip_bomb_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "FILE_BYTES", 2**24)
    (tmp_path / "a.json.gz").write_bytes(gzip.compress(b" " * 2**24) * 1000)
    with pytest.raises(InputError, match="over the limit of 16 MiB"):
        files.read_bytes(str(tmp_path / "a.json.gz"))


@pytest.mark.parametrize(("rows", "length"), [(5_000_000, 1), (100_000, 500_000)])
def test_a_parquet_bomb_is_refused_before_it_is_unpacked(rows, length):
    text = pyarrow.DictionaryArray.from_arrays(np.zeros(rows, np.int8), ["a" * length])
    table = pyarrow.table({"speaker": text, "text": text})
    data = parquet_bytes(table, compression="zstd", store_schema=False, write_statistics=False)
    assert len(data) < 100_000
    with pytest.raises(InputError, match="over the limit of 512 MiB unpacked"):
        read(data)
