"""What `score` and `run` print, and in what order."""

import csv
import io

import pytest
from transcripts import row, write

import whosaid
from whosaid.metrics import METRICS
from whosaid.report.table import WIDTH, percent

SYSTEMS = ("mishears", "merges", "splits")
RATES = ["cpwer", "tcpwer", "dawer", "orcwer", "dicpwer", "wer", "wder", "der", "jer"]


def sample(root, corpus="ami-like", names=SYSTEMS, **options):
    reference = next((root / "manifests/references").glob(f"{corpus}*"))
    reference = reference.with_suffix("") if reference.suffix == ".uem" else reference
    paths = [root / f"manifests/systems/{system}/{corpus}.seglst.json" for system in SYSTEMS]
    return whosaid.evaluate(reference, dict(zip(names, paths, strict=True)), **options)


def test_the_mean_comes_first_and_the_speakers_last_in_a_line_a_system(root):
    one, other = (sample(root, name, metrics="breakdown") for name in ("ami-like", "dipco-like"))
    first, *_, last = repr(one + other).split("\n\n")
    assert first.startswith("Mean of the corpus rates")
    title, _, merges, splits, signature = last.splitlines()
    assert title.startswith("Speakers lost and invented")
    assert merges.split()[:3] == ["merges", "8", "ami-like/XS9001a:"]
    assert splits.split()[0] == "splits"
    assert signature.startswith("  signature: ")


@pytest.mark.parametrize("names", [SYSTEMS, [f"a-provider-with-a-long-name-v{n}" for n in "123"]])
@pytest.mark.parametrize("metrics", [RATES[:2] + RATES[-3:], RATES])
def test_many_metrics_fit_the_terminal_and_none_is_lost(root, metrics, names):
    results = sample(root, names=names, metrics=[*metrics, "breakdown"])
    *lines, _signature = repr(results).splitlines()
    assert max(map(len, lines)) <= WIDTH
    for score in results.rows("corpora"):
        own = [line for line in lines if f"{score['system'][-3:]} " in line]
        cells = " ".join(own).split()
        assert {percent(score[name]) for name in metrics} <= set(cells)
        assert percent(score["der_missed"] / score["der_total"]) in cells
    assert {METRICS[name].title for name in metrics} <= set(" ".join(lines).split())


def test_cautions_that_do_not_fit_mark_the_system_and_follow_the_table(root):
    systems = {"whole": "ami-like.jsonl", "gone": "nothing"}
    folder = root / "manifests/references"
    with pytest.warns(match="no such file"):
        results = whosaid.evaluate(
            folder / "ami-like.jsonl", {k: folder / v for k, v in systems.items()}, metrics=RATES
        )
    lines = repr(results).splitlines()
    assert "!" not in lines[2]
    assert lines[3].split()[:3] == ["-", "gone", "!"]
    assert "  ! gone: failed: could not be scored" in lines


def test_without_speakers_on_either_side_nothing_is_said_of_them():
    said, written = ([row(None, text)] for text in ("did it ship", "did it slip"))
    _, header, line, *_ = repr(whosaid.evaluate(said, {"a": written})).splitlines()
    assert header.split() == ["#", "system", "WER", "sub", "del", "ins"]
    assert line.split() == ["1", "a", "33.33%", "33.33%", "0.00%", "0.00%"]


def test_csv_has_the_tags_the_categories_and_the_slices(tmp_path):
    def side(first):
        return [row("A", first), row("A", "all is well", session="m2")]

    results = whosaid.evaluate(
        side("take aspirin now"),
        {"a": side("take a spring now")},
        terms=write(tmp_path / "terms.csv", "term,category\naspirin,drugs\n"),
        metadata=write(tmp_path / "about.csv", "session,accent\nm1,Irish\nm2,Welsh\n"),
        tags={"a": {"model": "=v2", "price": -0.5}},
    )
    [found] = csv.DictReader(io.StringIO(results.as_csv()))
    assert (found["tag:model"], found["tag:price"]) == ("'=v2", "-0.5")
    assert found["term_error_rate[drugs]"] == "1.0"
    assert float(found["cpwer[accent=Irish]"]) == pytest.approx(2 / 3)
    assert found["cpwer[accent=Welsh]"] == "0.0"
