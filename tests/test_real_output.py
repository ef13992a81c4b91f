"""Real recognizers' output, as it was published, with no option but the normalizer."""

import json

import pyarrow.parquet as pq
import pytest

LAYOUTS = {
    "primock57/multitalker-parakeet": ("primock57/textgrids", "primock57/multitalker-parakeet"),
    "earnings21": ("earnings21/reference", "earnings21/amazon"),
}


def score_and_run(cli, folder, reference, systems, normalizer):
    """The rows of `corpora` from each of the two commands."""
    scored = cli("score", reference, *systems, f"--normalizer={normalizer}", "--json")
    paths = "".join(f"'{path.name}' = '{path}'\n" for path in systems)
    job = f"normalizer = '{normalizer}'\ncorpora.real.reference = '{reference}'\n[systems]\n{paths}"
    (folder / "job.toml").write_text(job)
    assert (scored.status, cli("run", folder / "job.toml").status) == (0, 0)
    return scored.json, pq.read_table(folder / "results/corpora").to_pylist()


@pytest.mark.parametrize("name", LAYOUTS)
def test_the_published_totals(cli, data, tmp_path, name):
    expected = json.loads((data / "real/expected.json").read_text())[name]
    reference, system = (data / "real" / path for path in LAYOUTS[name])
    normalizer = expected.pop("options")["normalizer"]
    for (row,) in score_and_run(cli, tmp_path, reference, [system], normalizer):
        assert {column: row[column] for column in expected} == expected


@pytest.mark.parametrize("reference", ["plain", "textgrids"])
def test_seven_systems_of_plain_text_are_ranked_by_wer(cli, data, tmp_path, reference):
    folder = data / "real/primock57"
    systems = sorted((folder / "systems").iterdir())
    for rows in score_and_run(cli, tmp_path, folder / reference, systems, "english"):
        assert [(r["headline"], r["sessions"], r["missing_sessions"]) for r in rows] == [
            ("wer", 33, 0)
        ] * 7
        assert all(0.07 < row["wer"] < 0.14 for row in rows)
        assert min(rows, key=lambda row: row["wer"])["system"] == "vibevoice-asr-9b"


def test_convert_finds_primocks_consultations_by_their_times(cli, data, tmp_path):
    assert cli("convert", data / "real/primock57/textgrids", tmp_path / "all.json").status == 0
    rows = json.loads((tmp_path / "all.json").read_text())
    assert len({row["session_id"] for row in rows}) == 33
    assert {row["speaker"].lower() for row in rows} == {"doctor", "patient"}
