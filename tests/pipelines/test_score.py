import json
import subprocess
import sys

import pytest
from runners.harness import comparable
from transcripts import row, write

from whosaid.pipelines.commands import score
from whosaid.results.schema import TABLES


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    reference = [row("A", "a b c", 0, 3), row("B", "d", 0, 1, "m2")]
    write(tmp_path / "ref.json", reference)
    write(tmp_path / "good" / "out.json", reference)
    write(tmp_path / "partial" / "out.json", [row(None, "a b c", 0, 3)])
    return tmp_path


def test_the_ranking_carries_its_cautions(cli, folder):
    done = cli("score", "ref.json", "partial/out.json", "good/out.json", "--normalizer=none")
    title, _, first, second, few, *_, signature = done.out.splitlines()
    assert (done.status, title) == (0, "ref: 2 sessions, 4 reference words")
    assert first.split()[:3] == ["1", "good", "0.00%"]
    assert second.split()[:3] == ["2", "partial", "25.00%"]
    assert second.endswith("1 of 2 sessions missing; no speaker labels")
    assert "very few words" in few
    assert "normalizer:none" in signature


def test_json_is_the_corpora_table_and_nothing_else(cli, folder):
    done = cli(
        "score",
        "ref.json",
        "mine=partial",
        "--json",
        "lost=nowhere",
        "--metrics=cpwer",
        "--normalizer=none",
    )
    mine, lost = done.json
    assert list(mine) == list(lost) == list(TABLES["corpora"])
    assert (mine["system"], mine["cpwer"], mine["wer"], lost["status"]) == (
        "mine",
        0.25,
        None,
        "failed",
    )
    assert done.status == 1
    assert done.err.splitlines()[-1] == "whosaid: error: nowhere: no such file or folder"


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        (["scroe"], 2, 'did you mean "score"'),
        (["score", "ref.json"], 2, "HYP"),
        (["score", "ref.json", "good", "--metrics=cpwre"], 2, 'did you mean "cpwer"'),
        (["score", "ref.json", "good", "--format=seglist"], 2, 'did you mean "seglst"'),
        (["score", "ref.json", "good", "--session-pattern=("], 2, "not a regular expression"),
        (["score", "ref.json", "a=good", "a=partial"], 2, 'two systems are named "a"'),
        (["score", "ref.json", "good", "--uem=none.uem"], 1, "none.uem: no such file"),
        (["score", "ref.json", ""], 2, "a path is empty"),
        (["score", "ref.json", "mine="], 2, "a path is empty"),
        (["score", "ref.json", "good", "--uem="], 2, "uem must be"),
        (["run", "job.toml", "--runner=DirectRunner"], 2, "after --"),
        (["score", "none.json", "good"], 1, "none.json: no such file"),
    ],
)
def test_a_mistake_gets_one_line(cli, folder, arguments, status, words):
    done = cli(*arguments)
    assert (done.status, done.out, len(done.err.splitlines())) == (status, "", 1)
    assert words in done.err


def test_names_cannot_act_on_the_terminal(cli, folder):
    write(folder / "odd.json", [row("A", "a"), row("A", "a", session="\x1b[2J")])
    done = cli("score", "ref.json", "\x1b[31m=odd.json")
    assert "\x1b" not in done.out + done.err
    assert r"\x1b[31m" in done.out
    assert r"\x1b[2J" in done.err


def test_large_input_is_scored_on_the_pool_to_the_same_rows(cli, root, monkeypatch):
    manifests = root / "manifests"
    paths = manifests / "references/ami-like.jsonl", *manifests.glob("systems/*/ami-like*"), "gone"
    alone = cli("score", *paths, "--json")
    monkeypatch.setattr(score, "SMALL_BYTES", 0)
    monkeypatch.setattr(score, "cores", lambda: 2)
    monkeypatch.delattr(score, "results_of")
    pooled = cli("score", *paths, "--json")
    assert (pooled.status, pooled.err) == (alone.status, alone.err)
    assert comparable(pooled.json) == comparable(alone.json)


def test_standard_input_is_read_however_large_the_other_side(root):
    reference = root / "manifests/floor/reference.seglst.json"
    script = (
        "import sys; from whosaid.pipelines import cli;"
        "from whosaid.pipelines.commands import score;"
        "score.SMALL_BYTES = 0; sys.exit(cli.main(sys.argv[1:]))"
    )
    command = sys.executable, "-c", script, "score", reference, "/dev/stdin", "--json"
    done = subprocess.run(command, input=reference.read_bytes(), capture_output=True, check=True)
    assert json.loads(done.stdout)[0]["cp_errors"] == 0
