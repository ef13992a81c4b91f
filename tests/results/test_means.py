"""The mean across corpora counts each set of recordings once."""

import json

import pytest

from whosaid import History, compare

WORDS = {"a": "one two three four", "b": "one two three five", "other": "red green"}


def run(cli, folder, references, heard):
    job = 'output = "results"\nnormalizer = "none"\n'
    for name, text in references.items():
        for side, words in (("ref", text), ("hyp", heard[name])):
            (folder / f"{side}-{name}.json").write_text(json.dumps({"m1": {"A": words}}))
        job += f'corpora.{name}.reference = "ref-{name}.json"\n'
    (folder / "job.toml").write_text(job + 'systems.mine = "hyp-{corpus}.json"\n')
    printed = cli("run", folder / "job.toml").out
    overall = [
        one for one in compare(History.read(str(folder / "results"))).rankings if one.corpus is None
    ]
    return printed, overall


def test_the_same_recordings_under_two_references_count_once(cli, tmp_path):
    heard = {"a": WORDS["a"], "b": WORDS["a"], "other": "red blue"}
    printed, (overall,) = run(cli, tmp_path, WORDS, heard)
    assert "Mean of the corpus rates of a, other" in printed
    assert "left out, as the same recordings again: b" in printed
    assert (overall.corpora, overall.systems[0].rate) == (["a", "other"], pytest.approx(0.25))


def test_one_set_of_recordings_has_no_mean(cli, tmp_path):
    references = {name: WORDS[name] for name in "ab"}
    printed, overall = run(cli, tmp_path, references, dict.fromkeys("ab", WORDS["a"]))
    assert "Mean of" not in printed
    assert overall == []
