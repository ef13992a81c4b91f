import pytest
from transcripts import row, write

from whosaid.pipelines import job
from whosaid.results.run import Run

BODY = '[corpora.dev]\nreference = "ref.json"\n[systems]\nalpha = "a.json"\n'


def test_paths_start_at_the_job_file_and_fill_their_placeholders(tmp_path):
    run = Run.start("night-1")
    text = """
        format = "stm"
        [corpora.dev]
        reference = "refs/{corpus}.json"
        [corpora.test]
        reference = "/data/test.json"
        session_pattern = "^S.."
        [systems]
        alpha = "{system}/{corpus}/{run_id}"
        bravo = { test = { path = "s3://bucket/{date}/*.json", format = "deepgram" } }
    """
    loaded = job.load(str(write(tmp_path / "job.toml", text)), run)
    dev, test = loaded.corpora
    assert (loaded.output, dev.reference.location) == (
        f"{tmp_path}/results",
        f"{tmp_path}/refs/dev.json",
    )
    assert {name: (s.location, s.format) for name, s in dev.systems.items()} == {
        "alpha": (f"{tmp_path}/alpha/dev/night-1", "stm")
    }
    bravo = test.systems["bravo"]
    assert bravo.location == f"s3://bucket/{run.at.date()}/*.json"
    assert (bravo.format, bravo.session_pattern, test.reference.format) == (
        "deepgram",
        "^S..",
        None,
    )


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('normaliser = "none"\n' + BODY, 'unknown key "normaliser"; did you mean "normalizer"?'),
        (BODY.replace("reference", "refrence"), 'did you mean "reference"?'),
        (BODY + 'bravo = { dve = "b.json" }', 'did you mean "dev"?'),
        (BODY + 'normalizer = "none"', "move it above"),
        (BODY.replace("[systems]", 'output = "out"\n[systems]'), "move it above"),
        (BODY.replace("[systems]", 'unit = "chr"\n[systems]'), "in [corpora.dev]: unknown unit"),
        (BODY + 'bravo = "{copus}.json"', 'did you mean "corpus"?'),
        (BODY + "bravo = 3", "systems.bravo must be a path"),
        (BODY + 'bravo = "C:\\data\\b.json"', "single quotes"),
        (BODY + "bravo = b.json", "job.toml:5: is not valid TOML"),
        ("output = 3\n" + BODY, "output must be text"),
        ('metrics = ["cpwr"]\n' + BODY, 'did you mean "cpwer"?'),
        ("tcp_collar = -1\n" + BODY, "tcp_collar must be"),
        (BODY.partition("[systems]")[0], "has no systems"),
        ("", "has no corpora"),
        ('uem = "a.uem"\n' + BODY, "belongs under [corpora.NAME]"),
        (BODY + 'whisper-v3.1 = "b.json"', 'a dot needs "quotes"'),
        (BODY.replace("ref.json", "gone.json"), "gone.json: no such file"),
    ],
)
def test_a_bad_job_is_refused_in_one_line_before_any_work(cli, tmp_path, text, words):
    write(tmp_path / "ref.json", [row("A", "a")])
    done = cli("run", write(tmp_path / "job.toml", text))
    assert (done.status, done.out, len(done.err.splitlines())) == (2, "", 1)
    assert words in done.err
    assert not (tmp_path / "results").exists()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_job_saved_on_windows_is_the_same_job(tmp_path, encoding):
    run = Run.start()
    (tmp_path / "windows.toml").write_bytes(BODY.replace("\n", "\r\n").encode(encoding))
    clean = job.load(str(write(tmp_path / "job.toml", BODY)), run)
    assert job.load(str(tmp_path / "windows.toml"), run) == clean


@pytest.mark.parametrize("id", ["latest", "previous"])
def test_a_run_may_not_take_a_name_that_stands_for_another(id):
    with pytest.raises(ValueError, match="already stands for"):
        Run.start(id)
