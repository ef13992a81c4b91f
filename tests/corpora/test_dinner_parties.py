import json
import random
import struct
import tomllib

import pytest

DIPCO = {"dev": ["S02", "S04", "S05", "S09", "S10"], "eval": ["S01", "S03", "S06", "S07", "S08"]}


def rounded(rows):
    """Lhotse adds minutes and seconds as floats, which leaves noise in the last digit."""
    return [row | {"start": round(row["start"], 9)} for row in rows]


def edit(path, index, **changes):
    utterances = json.loads(path.read_text())
    utterances[index] |= changes
    path.write_text(json.dumps(utterances, indent=1))


def by_device(seconds):
    def clock(time):
        return f"00:{int(time // 60):02}:{time % 60:05.2f}"

    return {f"U0{array}": clock(seconds + 0.03) for array in range(1, 6)} | {
        "close-talk": clock(seconds)
    }


def write_silence(path, seconds=1800):
    size = seconds * 32_000
    header = (b"RIFF", size + 36, b"WAVEfmt ", 16, 1, 1, 16_000, 32_000, 2, 16, b"data", size)
    with path.open("wb") as file:
        file.write(struct.pack("<4sI8sIHHIIHH4sI", *header))
        file.truncate(size + 44)


@pytest.fixture
def dipco(tmp_path):
    root, rng = tmp_path / "Dipco", random.Random(0)
    for split, sessions in DIPCO.items():
        (root / "transcriptions" / split).mkdir(parents=True)
        for session in sessions:
            utterances = [
                {
                    "session_id": session,
                    "speaker_id": f"P{rng.randrange(1, 5):02}",
                    "gender": rng.choice(["female", "male"]),
                    "mother_tongue": rng.choice(["U.S. English", "Italian"]),
                    "nativeness": rng.choice(["native", "non-native"]),
                    "ref": "close-talk",
                    "words": rng.choice(["Mm-hmm.", "[noise] It's 3.5  cups ", "Café?", ""]),
                    "start_time": by_device(start / 100),
                    "end_time": by_device((start + rng.randrange(1, 900)) / 100),
                }
                for start in rng.sample(range(170_000), 20)
            ]
            (root / "transcriptions" / split / f"{session}.json").write_text(json.dumps(utterances))
    return root


def test_chime6_supervisions_and_uem_are_the_standard_ones(cli, data, tmp_path, rows):
    outcome = cli("prepare", "chime6", data / "chime6", tmp_path)
    assert (outcome.status, outcome.err) == (0, "")
    name = "chime6-mdm_supervisions_dev.jsonl.gz"
    assert rows(tmp_path / name) == rounded(rows(data / "chime6" / name))
    assert (tmp_path / "dev.uem").read_text() == (data / "chime6" / "dev.uem").read_text()


def test_dipco_supervisions_are_those_of_lhotses_recipe(cli, dipco, tmp_path, rows):
    from lhotse.recipes import prepare_dipco

    assert cli("prepare", "dipco", dipco, tmp_path / "ours").status == 0
    for split, sessions in DIPCO.items():
        (dipco / "audio" / split).mkdir(parents=True)
        for session in sessions:
            for n in range(35):
                name = f"{session}_U0{n // 7 + 1}.CH{n % 7 + 1}.wav"
                write_silence(dipco / "audio" / split / name)
    prepare_dipco(dipco, tmp_path / "theirs", normalize_text="none")
    for split in DIPCO:
        name = f"dipco-mdm_supervisions_{split}.jsonl.gz"
        ours = rows(tmp_path / "ours" / name)
        assert len(ours) == 100
        assert ours == rounded(rows(tmp_path / "theirs" / name))


def test_chime6_eval_is_scored_from_the_challenges_start_times(cli, chime6, tmp_path):
    cli("prepare", "chime6", chime6, tmp_path)
    corpus = tomllib.loads((tmp_path / "job.toml").read_text())["corpora"]["chime6-eval"]
    assert corpus == {"reference": "chime6-mdm_supervisions_eval.jsonl.gz", "uem": "eval.uem"}
    assert (tmp_path / "eval.uem").read_text() == "S01 1 0.000 12000.000\nS21 1 59.000 12000.000\n"


def test_words_without_a_positive_duration_are_kept(cli, chime6, tmp_path, rows):
    from lhotse import load_manifest, validate

    path = chime6 / "transcriptions" / "eval" / "S01.json"
    edit(path, 0, start_time="00:00:09.00", end_time="00:00:07.00")
    edit(path, 1, start_time="00:00:20.00", end_time="00:00:20.00")
    outcome = cli("prepare", "chime6", chime6, tmp_path)
    assert f"warning: {path}:2: segment 1 ends before it starts" in outcome.err
    manifest = tmp_path / "chime6-mdm_supervisions_eval.jsonl.gz"
    assert [(row["start"], row["duration"], row["text"]) for row in rows(manifest)[:2]] == [
        (7, 2, "Mm-hmm, 3.5 cups. [noise]"),
        (20, 1 / 16_000, "Crème brûlée?"),
    ]
    validate(load_manifest(manifest).to_eager())


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"end_time": "soon"}, "the end time is not a number"),
        ({"end_time": None}, "the utterance lacks its start_time, end_time or words"),
    ],
)
def test_a_bad_utterance_is_named_by_file_and_line(cli, chime6, tmp_path, changes, message):
    path = chime6 / "transcriptions" / "eval" / "S21.json"
    edit(path, 1, **changes)
    outcome = cli("prepare", "chime6", chime6, tmp_path / "out")
    assert (outcome.status, outcome.err) == (1, f"whosaid: error: {path}:11: {message}\n")
    assert not (tmp_path / "out").exists()


def test_one_corpus_is_not_taken_for_the_other(cli, chime6, dipco, tmp_path):
    assert "not DiPCo's" in cli("prepare", "dipco", chime6, tmp_path / "out").err
    assert "not CHiME-6's" in cli("prepare", "chime6", dipco, tmp_path / "out").err
    assert "is also at" in cli("prepare", "chime6", tmp_path, tmp_path / "out").err
    assert not (tmp_path / "out").exists()


def test_dipcos_job_groups_the_sessions_of_the_same_people(cli, dipco, tmp_path):
    from whosaid.scoring.plan import extract

    cli("prepare", "dipco", dipco, tmp_path)
    corpora, groups = tomllib.loads((tmp_path / "job.toml").read_text())["corpora"], {}
    for split, sessions in DIPCO.items():
        for id in sessions:
            groups.setdefault(extract(corpora[f"dipco-{split}"]["group_pattern"], id), []).append(
                id
            )
    assert sorted(ids for ids in groups.values() if ids[1:]) == [["S06", "S07"], ["S09", "S10"]]
    assert "DipCo.tgz" in cli("prepare", "dipco", tmp_path / "none", tmp_path).err
