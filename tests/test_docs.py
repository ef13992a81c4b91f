"""The commands and examples in the docs run, and print what the docs say."""

import doctest
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

import whosaid


def console(page):
    """The commands of a page's `console` blocks, and all that they are shown to print."""
    blocks = re.findall(r"```console\n(.*?)```", page.read_text(), re.DOTALL)
    lines = "".join(blocks).splitlines()
    commands = [line[2:] for line in lines if line.startswith(("$ ", "> "))]
    return commands, [line for line in lines if not line.startswith(("$ ", "> "))]


def run(commands, root, folder, **variables):
    for name in ("docs", "manifests"):
        (folder / name).symlink_to(root / name)
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    done = subprocess.run(
        ["bash", "-e", "-c", "\n".join(commands)],
        cwd=folder,
        env=os.environ | variables | {"PATH": path},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    return done.stdout.splitlines()


def test_cpwer_or_der_shows_what_its_commands_print(root, data, tmp_path):
    ami = tmp_path / "ami"
    ami.mkdir()
    manifest = "ami-sdm_supervisions_test.jsonl.gz"
    (ami / manifest).symlink_to(data / "ami" / manifest)
    for name in ("only_words", "word_and_vocalsounds"):
        (ami / f"ami_{name}_test.rttm").symlink_to(data / "ami" / "diarization" / f"{name}.rttm")
    commands, shown = console(root / "docs" / "cpwer-or-der.md")
    assert run(commands, root, tmp_path, AMI=str(ami)) == shown
    for published in ("2.19%", "56.68%", "1.18%", "26.55%"):
        assert published in "\n".join(shown)
    for clip, words in (("EN2002d 1220 1250", 111), ("EN2002b 1515 1545", 88)):
        script = [sys.executable, root / "docs/own_words.py", ami / manifest, *clip.split()]
        (tmp_path / "words.json").write_bytes(subprocess.check_output(script))
        score = whosaid.cpwer(*[tmp_path / "words.json"] * 2, normalizer="none")
        assert (score.errors, score.ref_words) == (0, words)


@pytest.mark.parametrize("page", ["README.md", "docs/formats.md", "docs/choosing.md"])
def test_a_page_shows_what_its_commands_print(root, tmp_path, page):
    commands, shown = console(root / page)
    assert commands
    assert run(commands, root, tmp_path) == shown


def test_the_python_examples_give_what_they_show(root, monkeypatch):
    monkeypatch.chdir(root)
    for page in (root / "README.md", root / "docs" / "library.md"):
        text = page.read_text().replace("\n```", "\n\n```")
        example = doctest.DocTestParser().get_doctest(text, {}, page.name, str(page), 0)
        failed, attempted = doctest.DocTestRunner().run(example)
        assert attempted
        assert not failed


def test_every_link_between_pages_leads_somewhere(root):
    for page in (root / "README.md", *root.glob("docs/*.md"), *root.glob("*/README.md")):
        prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(), flags=re.DOTALL)
        for target in re.findall(r"\]\((?!https?:|#)([^)#]+)", prose):
            assert (page.parent / target).exists(), f"{page.name} links to {target}"
