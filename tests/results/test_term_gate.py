"""Terms through `run`, `check`, `accept`, `compare` and the dashboard."""

import pytest
from histories import Nights
from transcripts import evaluate, row, write

from whosaid.report import dashboard
from whosaid.results.history import History

TERMS = {"drugs": ["aspirin", "codeine"], "signs": ["cough"]}
SESSIONS = 8


def calls(wrong=(), sessions=range(SESSIONS)):
    """With 400 coughs in each session, a drug is nothing in the pooled rate."""
    words = ["aspirin", "codeine", *["cough", "and"] * 400]
    said = " ".join("x" if word in wrong else word for word in words)
    return [row("A", said, session=f"s{at}") for at in sessions]


def add(nights, wrong=(), sessions=range(SESSIONS), **options):
    system = {"alpha": calls(wrong, sessions)}
    return nights.add(system, references={"calls": calls()}, **{"terms": TERMS} | options)


def test_a_category_that_collapses_fails_names_its_terms_and_can_be_accepted(cli, tmp_path):
    nights = add(add(Nights(tmp_path)), ["codeine"])
    outcome = cli("check", nights.url)
    assert outcome.status == 1
    assert "term error rate of drugs rose from 0.00% to 50.00%" in outcome.out
    assert "Missed more often: codeine (was 0, now 8 of 8)." in outcome.out
    measures = cli("check", nights.url, "--json").json["measures"]
    assert [(one["metric"], one["category"]) for one in measures if not one["passed"]] == [
        ("term_error_rate", "drugs")
    ]
    assert cli("check", nights.url, "--baseline=n1").status == 1
    assert cli("check", nights.url, "--metric=cpwer").status == 1
    assert cli("check", nights.url, "--max-term-increase=60%").status == 0
    page = dashboard.render(History.read(nights.url))
    assert all(text in page for text in ("codeine (was 0, now 8", "by category", "missed most"))

    assert cli("accept", nights.url, "alpha").status == 0
    assert cli("check", add(nights, ["codeine"]).url).status == 0
    assert (
        "aspirin (was 0, now 8 of 8)." in cli("check", add(nights, ["codeine", "aspirin"]).url).out
    )


def test_a_list_without_categories_is_watched_too(cli, tmp_path):
    nights = Nights(tmp_path)
    for wrong in ([], ["codeine"]):
        add(nights, wrong, terms=TERMS["drugs"])
    for options in ([], ["--metric=term_error_rate"]):
        outcome = cli("check", nights.url, *options)
        assert (outcome.status, outcome.out.count("codeine (was 0, now 8 of 8)")) == (1, 1)


@pytest.mark.parametrize(
    ("before", "now", "note"),
    [
        (None, TERMS, "no earlier term error rate"),
        (TERMS, ["codeine"], "history of its terms starts again"),
        (TERMS, None, "has no term error rate"),
    ],
)
def test_another_list_parts_only_the_history_of_the_terms(cli, tmp_path, before, now, note):
    nights = add(add(Nights(tmp_path), terms=before), ["codeine"], terms=now)
    for options in ([], ["--baseline=n1"]):
        verdict = cli("check", nights.url, "--json", *options).json
        assert verdict["passed"]
        assert {one["metric"] for one in verdict["measures"]} == {"cpwer", "speaker_count_error"}
        assert [note in one["cause"] for one in verdict["findings"]] == [True]
    compared = cli("compare", nights.url, "--run=n1", "--run=n2", "--json")
    assert (compared.status, compared.json["rankings"][0]["metric"]) == (0, "cpwer")
    assert "Who is best" in dashboard.render(History.read(nights.url))


def test_an_outage_is_no_regression_of_the_terms_nor_a_cover(cli, tmp_path):
    nights = add(add(Nights(tmp_path)), sessions=range(4))
    assert cli("check", nights.url, "--max-missing=4").status == 0
    outcome = cli("check", add(nights, ["codeine"], range(4)).url, "--max-missing=4")
    assert (outcome.status, "codeine (was 0, now 4 of 4)" in outcome.out) == (1, True)


def test_compare_tests_the_rate_without_being_asked(cli, tmp_path):
    systems = {"alpha": calls(["and"]), "bravo": calls(["codeine"])}
    nights = Nights(tmp_path).add(systems, references={"calls": calls()}, terms=TERMS)
    rankings = cli("compare", nights.url, "--json").json["rankings"]
    assert [
        (one["metric"], one["pairs"][0]["a"], one["pairs"][0]["verdict"]) for one in rankings
    ] == [
        ("cpwer", "bravo", "better"),
        ("term_error_rate", "alpha", "better"),
    ]
    assert cli("compare", nights.url, "--json", "--metric=terms").json["rankings"] == rankings[1:]


def test_a_job_has_terms_for_all_corpora_and_for_one(cli, tmp_path):
    write(tmp_path / "job/ref.txt", "take 75 mg of aspirin for the cough")
    write(tmp_path / "job/hyp.txt", "take 95 mg of aspirin for the cuff")
    write(tmp_path / "job/all.txt", "aspirin\ncough")
    write(tmp_path / "job/b.txt", "aspirin")
    own = {"a": "", "b": 'terms = "{corpus}.txt"', "c": 'terms = "numbers"'}
    corpora = "".join(f'[corpora.{k}]\nreference = "ref.txt"\n{v}\n' for k, v in own.items())
    job = write(tmp_path / "job/job.toml", f'terms = "all.txt"\n{corpora}[systems]\nx = "hyp.txt"')
    assert "terms missed, by category" in cli("run", job).out
    (scores,) = History.read(str(tmp_path / "job/results")).runs.values()
    assert [score["term_error_rate"] for score in scores.values()] == [0.5, 0, 1]


def test_the_swap_of_scribe_for_parakeet_fails_and_names_the_drugs(cli, data, tmp_path):
    folder = data / "real/primock57"
    for system in ("elevenlabs-scribe_v2", "parakeet-parakeet-tdt-0.6b-v3"):
        job = f"terms = '{folder}/terms.csv'\ncorpora.calls.reference = '{folder}/plain'\n"
        job += f"systems.ours = '{folder}/systems/{system}'"
        assert cli("run", write(tmp_path / "job.toml", job)).status == 0
    verdict = cli("check", tmp_path / "results", "--json").json
    (drugs,) = (one for one in verdict["measures"] if one["category"] == "drugs")
    assert (verdict["passed"], verdict["measures"][0]["passed"]) == (False, True)
    assert {"implanon", "loratadine"} <= {one["term"] for one in drugs["terms"]}


def test_the_interval_of_a_share_ends_at_all_of_it():
    said = [row("A", "aspirin", session=f"s{at}") for at in range(4)]
    written = [one | {"words": "aspen"} for one in said[1:]] + said[:1]
    ranking = evaluate(said, written, terms=["aspirin"]).compare().rankings[-1]
    [one] = ranking.systems
    assert (ranking.metric, one.rate, one.high) == ("term_error_rate", 0.75, 1)
