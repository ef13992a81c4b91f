"""The worst cases within the limits: each must end in 3 GB and two minutes of CPU time.

    python benchmarks/limits.py [--scale 0.1] [PATTERN ...]

A file case is the largest file of its kind that is still read. A session case is at the limits of
a session. Each runs alone, with 4 GB of address space. Cases whose names hold a PATTERN are run;
all of them take about an hour. It exits 1 if one takes too much, or ends without a clear message.
"""

import argparse
import io
import json
import os
import resource
import subprocess
import sys
import tempfile
import zipfile
from contextlib import suppress
from itertools import product
from pathlib import Path

import numpy as np

from whosaid import formats
from whosaid.formats import load
from whosaid.model import limits
from whosaid.model.problems import InputError

MEMORY, SECONDS = 3e9, 120
SAID = "so we could ship the order on the first day of next week"


def repeated(head, unit, tail=""):
    """A file of n units, in which # stands for a unit's number and @ for a thousandth of it."""

    def content(n):
        if "#" not in unit and "@" not in unit:
            return (head + unit * n + tail).encode()
        form = unit.replace("%", "%%").replace("#", "%(n)d").replace("@", "%(k)d")
        units = (form % {"n": 10**6 + at, "k": 10**3 + at // 1000} for at in range(n))
        return (head + "".join(units) + tail).encode()

    return content


def office(kind, head, unit, tail):
    def content(n):
        empty, packed = io.BytesIO(), io.BytesIO()
        if kind == "docx":
            __import__("docx").Document().save(empty)
        else:
            __import__("openpyxl").Workbook().save(empty)
        main = "word/document.xml" if kind == "docx" else "xl/worksheets/sheet1.xml"
        with zipfile.ZipFile(empty) as old, zipfile.ZipFile(packed, "w", 8, compresslevel=1) as new:
            for name in old.namelist():
                new.writestr(
                    name, repeated(head, unit, tail)(n) if name == main else old.read(name)
                )
        return packed.getvalue()

    return content


def docx(unit):
    space = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
    return office("docx", f'<document xmlns="{space}"><body>', unit, "</body></document>")


def xlsx(unit):
    space = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
    header = "".join(f'<c t="str"><v>{name}</v></c>' for name in ("session", "speaker", "text"))
    head = f'<worksheet xmlns="{space}"><sheetData><row>{header}</row>'
    return office("xlsx", head, unit, "</sheetData></worksheet>")


def parquet(n):
    import pyarrow.parquet

    rows = np.arange(n)
    table = {
        "session": rows // 1000,
        "speaker": rows % 2,
        "text": ["hello"] * n,
        "start": rows * 1.0,
    }
    pyarrow.parquet.write_table(pyarrow.table(table), out := io.BytesIO())
    return out.getvalue()


SUPERVISION = (
    '{"id": "u#", "recording_id": "r@", "start": #.5, "duration": 0.75, "channel": 0, '
    f'"text": "{SAID}", "language": "English", "speaker": "A@", "gender": "f"}}\n'
)
SEGLST = '{"session_id":"@","speaker":"A","words":"hi","start_time":#,"end_time":#}'
WORD = '{"text":"hi","start":#,"end":#,"speaker":"A"}'
FILES = {
    "blank.txt": repeated("", "\n", "Ana: hi"),
    "blank.stm": repeated("a 1 A 0 1 hi\n", "\r\n"),
    "one-word.txt": repeated("", "hi\n"),
    "turns.txt": repeated("", "Ana: hi\n\nBo: yes\n\n"),
    "one-line.txt": repeated("Ana: ", "a "),
    "run-together.txt": repeated("", "Ana: a Bo: b "),
    "long-lines.stm": repeated("", f"r# 1 A 0 1 {'a ' * 2000}\n"),
    "one-string.json": repeated('{"A": "', "abcdefgh", '"}'),
    "one-word.ctm": repeated("", "r@ 1 # 1 hi\n"),
    "one-word.stm": repeated("", "r@ 1 A # # hi\n"),
    "sentences.stm": repeated("r 1 A 0 1 \U0001f600\n", f"r@ 1 A # # {SAID}\n"),
    "optional.stm": repeated("", "r@ 1 A # # (a) (b) (c) (d) (e) (f)\n"),
    "turns.rttm": repeated("", "SPEAKER r@ 1 # 1 <NA> <NA> A <NA> <NA>\n"),
    "kaldi.txt": repeated("", "utt_# hi there\n"),
    "cues.vtt": repeated("WEBVTT\n\n", "00:01.000 --> 00:02.000\nAna: hi #\n\n"),
    "long-cue.srt": repeated("1\n00:00:01,000 --> 00:00:02,000\n", "a b\n"),
    "objects.json": repeated("[", "{},", "{}]"),
    "lists.json": repeated("[", "[],", "[]]"),
    "strings.json": repeated('{"A": [', '"ab",', '"a"]}'),
    "numbers.json": repeated('{"a": [', "1.5,", "1]}"),
    "rows.jsonl": repeated("", '{"session":"r@","speaker":"A","text":"hi"}\n'),
    "supervisions.jsonl": repeated("", SUPERVISION),
    "clips.jsonl": repeated("", SUPERVISION.replace("r@", "r#")),
    "seglst.json": repeated("[", f"{SEGLST},", SEGLST.replace("#", "0") + "]"),
    "assemblyai.json": repeated(
        '{"id":"a","status":"completed","text":"hi","words":[',
        f"{WORD},",
        WORD.replace("#", "0") + "]}",
    ),
    "empty-cells.csv": repeated("session,speaker,text" + ",x" * 200, "\nr@,A,hi" + "," * 200),
    "one-word.csv": repeated("session,speaker,text\n", "r@,A,hi\n"),
    "sentences.csv": repeated("session,speaker,start,end,text\n", f"r@,A,#.0,#.5,{SAID} #\n"),
    "rows.parquet": parquet,
    "paragraphs.docx": docx("<p><r><t>Ana: hi</t></r></p>"),
    "empty.docx": docx("<p/>"),
    "rows.xlsx": xlsx('<row><c><v>@</v></c><c><v>1</v></c><c t="str"><v>hi</v></c></row>'),
    "empty-cells.xlsx": xlsx('<row><c r="ZZ1"/></row>'),
}


def largest(name, scale):
    """The file that just fits. What it costs grows in a straight line with its units."""
    step = 2**12 if name.startswith("long-lines") else 2**14 if name[-1] == "x" else 2**15
    measured = []
    for n in (step, 2 * step):
        document, sessions = formats.Document(name, FILES[name](n)), set()
        for item, count in load.of_json(document.data) if ".json" in name else ():
            document.expect(item, count)  # Reading skips this for a small file.
        with suppress(InputError):
            sessions = {segment.session for segment in formats.read(document)}
        measured.append((document.cost, len(sessions) * load.SESSION.cost, len(document.data)))
    most = limits.FILE_LOAD, limits.FILE_LOAD, limits.FILE_BYTES
    room = min((top - a) / (b - a) for top, a, b in zip(most, *measured, strict=True) if b > a)
    return FILES[name](int(step * room * 0.97 * scale))


def session(scale, speakers=4, labels=4, words=1.0, turn=12, related=True, at_once=False, kind=""):
    """Both sides as SegLST. Unrelated words of a large, flat vocabulary are the slowest."""
    random = np.random.default_rng(0)
    size = int(limits.SESSION_WORDS * words * scale)
    letters = "bdfgklmnprstvz", "aeiou"
    vocabulary = np.array([*map("".join, product(*letters * 3))][::7])
    if kind == "char":
        vocabulary = np.array([chr(0x4E00 + at) for at in range(5000)])
    said = random.choice(vocabulary, size)
    misheard = random.random(size) < (0.1 if related else 1)
    written = np.where(misheard, random.choice(vocabulary, size), said)
    who = random.permutation(-(-size // turn))
    for side, count in ((said, speakers), (written, labels)):
        side = side.tolist()
        yield [
            {
                "session_id": "day",
                "speaker": f"s{who[at // turn] % count}",
                "start_time": at * 1e-6 if at_once else at * 0.3,
                "end_time": 1 + at * 1e-6 if at_once else (at + turn) * 0.3 - 0.01 * count % 0.2,
                "words": ("" if kind == "char" else " ").join(side[at : at + turn]),
            }
            for at in range(0, size, turn)
        ]


SESSIONS = {
    "meeting": {},
    "one-stream": {"speakers": 1, "labels": 1},
    "one-stream-unrelated": {"speakers": 1, "labels": 1, "related": False},
    "two-unrelated": {"speakers": 2, "labels": 2, "related": False},
    "characters": {"speakers": 1, "labels": 1, "related": False, "kind": "char"},
    "crowd": {"speakers": 1000, "labels": 2000, "turn": 1, "related": False},
    "labels": {"speakers": 100, "labels": 20_000, "related": False},
    "at-once": {"words": 0.199, "at_once": True, "related": False},
    "at-once-crowd": {
        "words": 0.199,
        "at_once": True,
        "speakers": 100,
        "labels": 20_000,
        "turn": 2,
    },
    "searched": {"words": 0.1, "related": False},
}
METRICS = ["wer", "tcpwer", "der,jer", "wder", "dawer", "orcwer", "tcorcwer", "dicpwer", "ditcpwer"]
WHOSAID = [sys.executable, "-m", "whosaid"]
LIBRARY = "import sys, whosaid; whosaid.cpwer(*sys.argv[1:3], unit=sys.argv[-1]).mapping"


def cases(folder, scale):
    """Each case's name, a function that writes its files, and its command."""
    for name in FILES:
        path = folder / name

        def write(path=path):
            path.write_bytes(largest(path.name, scale))

        yield f"file {name} convert", write, [*WHOSAID, "convert", path]
        yield f"file {name} score", write, [*WHOSAID, "score", path, path]
    sides = [folder / "reference.json", folder / "hypothesis.json"]
    for name, shape in SESSIONS.items():
        unit = shape.get("kind", "word")

        def write(shape=shape, unit=unit):
            for path, rows in zip(sides, session(scale, **shape), strict=True):
                path.write_text(json.dumps(rows))
            job = 'corpora.day.reference = "reference.json"\nsystems.a = "hypothesis.json"'
            (folder / "job.toml").write_text(f'output = "out"\nunit = "{unit}"\n{job}')

        given = [*sides, "--unit", unit]
        commands = {
            "score": [*WHOSAID, "score", *given],
            **{one: [*WHOSAID, "score", *given, "--metrics", one] for one in METRICS},
            "show": [*WHOSAID, "show", *given],
            "run": [*WHOSAID, "run", folder / "job.toml"],
            "library": [sys.executable, "-c", LIBRARY, *given],
        }
        yield from ((f"session {name} {how}", write, one) for how, one in commands.items())
    stm = folder / "day.stm"

    def with_alternatives():
        reference, hypothesis = session(scale, words=0.11)
        line = "day 1 {speaker} {start_time} {end_time} {words} (well)\n"
        stm.write_text("".join(line.format(**row) for row in reference))
        sides[1].write_text(json.dumps(hypothesis))

    yield "session alternatives score", with_alternatives, [*WHOSAID, "score", stm, sides[1]]


def restrain():
    resource.setrlimit(resource.RLIMIT_AS, (4 * 2**30,) * 2)
    resource.setrlimit(resource.RLIMIT_CPU, (SECONDS + 30,) * 2)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("patterns", nargs="*", metavar="PATTERN", default=[""])
    parser.add_argument("--scale", type=float, default=1.0, help="a share of the full size")
    args, failed = parser.parse_args(), False
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for name, write, command in cases(folder, args.scale):
            if not any(pattern in name for pattern in args.patterns):
                continue
            if not os.fork():  # So that this process stays small: a child starts at its size.
                write()
                os._exit(0)
            os.wait()
            inputs = [path for path in folder.iterdir() if path.is_file()]
            size = max(path.stat().st_size for path in inputs)
            with tempfile.TemporaryFile("w+") as log:
                quiet = {"stdout": subprocess.DEVNULL, "stderr": log, "preexec_fn": restrain}
                _, status, usage = os.wait4(subprocess.Popen(command, **quiet).pid, 0)
                log.seek(0)
                said = log.read().replace(f"{scratch}/", "")
            seconds, memory = usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024
            crashed = not os.WIFEXITED(status) or "Traceback" in said or "machine's memory" in said
            bad = crashed or seconds > SECONDS or memory > MEMORY
            failed |= bad
            outcome = "FAILED " * bad + (said.strip().rpartition("\n")[2][:110] if status else "")
            figures = f"{size / 1e6:4.0f} MB {seconds:5.1f} s {memory / 1e9:4.2f} GB"
            print(f"{name:38} {figures}  {outcome}", flush=True)
            for path in inputs:
                path.unlink()
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
