"""Each benchmark's files as it publishes them. The right values are its official scorer's."""

import pytest
from transcripts import evaluate, row, write

import whosaid
from whosaid import text


def utterance(speaker, words, start, end):
    return {
        "speaker_id": speaker,
        "start_time": start,
        "end_time": end,
        "text": words,
        "word_timing": [[word, start, end] for word in words.split()],
        "ct_wav_file_name": f"close_talk/CT_{speaker}.wav",
    }


@pytest.fixture
def meetings(tmp_path):
    said = {
        "MTG_30001": [
            utterance("Ann", "Good morning <ST/> all.", 0.5, 2.0),
            utterance("Bob", "Morning.", 2.5, 3.0),
        ],
        "MTG_30002": [utterance("Cy", "We start now with the budget of May.", 1.0, 5.0)],
    }
    device = {"device_name": "plaza_0", "is_close_talk": False, "is_mc": False, "channels_num": 1}
    for meeting, rows in said.items():
        folder = tmp_path / "MTG" / meeting
        write(folder / "gt_transcription.json", rows)
        write(folder / "devices.json", [device | {"wav_file_names": "sc_plaza_0/ch0.wav"}])
        about = {"meeting_id": meeting, "MtgType": "mtg", "ParticipantAliases": ["Ann", "Bob"]}
        write(folder / "gt_meeting_metadata.json", about)
    return tmp_path / "MTG"


SUBMISSION = [
    row("s0", "good morning all", 0.5, 2, "singlechannel/MTG_30001_plaza_0"),
    row("s0", "morning", 2.5, 3, "singlechannel/MTG_30001_plaza_0"),
    row("s0", "good morning all", 0.5, 2, "singlechannel/MTG_30001_rockfall_1"),
    row("s1", "warning", 2.5, 3, "singlechannel/MTG_30001_rockfall_1"),
    row("s0", "we start now with the budget of may", 1, 5, "singlechannel/MTG_30002_plaza_0"),
]


@pytest.mark.parametrize("inside", ["", "/*/gt_transcription.json"])
def test_notsofar_scores_each_device_against_its_meeting(meetings, inside):
    results = evaluate(f"{meetings}{inside}", SUBMISSION, protocol="notsofar", normalizer=None)
    sessions = [(s["group"], s["tcp_errors"], s["tcorc_errors"]) for s in results.rows("sessions")]
    assert sessions == [("MTG_30001", 2, 0), ("MTG_30001", 1, 1), ("MTG_30002", 0, 0)]
    total = results.rows("corpora")[0]
    assert (total["tcpwer"], total["tcpwer_session_mean"]) == (3 / 16, 0.25)
    assert total["tcorcwer_session_mean"] == pytest.approx(0.25 / 3)


def test_notsofar_takes_a_single_meeting(meetings):
    reference = meetings / "MTG_30001" / "gt_transcription.json"
    sessions = evaluate(reference, SUBMISSION[:4], protocol="notsofar").rows("sessions")
    assert [one["session"][14:] for one in sessions] == [
        "MTG_30001_plaza_0",
        "MTG_30001_rockfall_1",
    ]


def test_notsofar_counts_a_device_that_one_system_lacks_as_missing(meetings):
    systems = {"all": SUBMISSION, "some": SUBMISSION[2:]}
    with pytest.warns(match="MTG_30001_plaza_0 is missing"):
        results = whosaid.evaluate(f"{meetings}/*/gt_tr*", systems, protocol="notsofar")
    assert [one["missing_sessions"] for one in results.rows("corpora")] == [0, 1]


def test_notsofar_ranks_by_the_mean_over_sessions(cli, tmp_path):
    def side(name, short, long):
        rows = [row("A", short, 0, 1, "MTG_1_a"), row("A", long, 0, 4, "MTG_2_a")]
        return write(tmp_path / f"{name}.json", rows)

    files = side("ref", "a", "b c d e"), side("one", "x", "b c d e"), side("two", "a", "x x d e")
    lines = cli("score", *files, "--protocol=notsofar").out.splitlines()
    assert lines[1].split()[:4] == ["#", "system", "mean", "tcpWER"]
    assert [line.split()[:3] for line in lines[2:4]] == [
        ["1", "two", "25.00%"],
        ["2", "one", "50.00%"],
    ]


def test_a_session_without_words_is_left_out_of_the_mean():
    reference = [row("A", "a b"), row("A", "", session="m2")]
    total = evaluate(reference, [row("x", "a"), row("x", "b", session="m2")]).rows("corpora")[0]
    assert (total["cpwer"], total["cpwer_session_mean"]) == (1.0, 0.5)


def test_mlc_slm_pools_characters_and_words_over_languages(tmp_path):
    data = tmp_path / "data"
    write(
        data / "English/American/0517_001.txt",
        "0.019165524029127856\t2.25\tO1\tHi, it's Will.\n2.5\t4.0\tO2\tWell-known!\n",
    )
    write(data / "Japanese/0517_001.txt", "0.5\t2.25\tO1\t東京のiPhone。\n2.5\t4.0\tO2\tはい、\n")
    hypothesis = write(
        tmp_path / "hyp.stm",
        "American_0517_001 1 0 0.5 2.25 hi its will\nAmerican_0517_001 1 1 2.5 4 well-known\n"
        "Japanese_0517_001 1 0 0.5 2.25 京都のiphone\nJapanese_0517_001 1 1 2.5 4 はい\n",
    )
    total = evaluate(data, hypothesis, protocol="mlc-slm", normalizer=None).rows("corpora")[0]
    assert (total["headline"], total["ref_words"], total["tcp_errors"]) == ("tcpwer", 10, 3)


def test_alimeeting_reads_a_dollar_between_speakers(tmp_path):
    files = (
        write(tmp_path / "ref", "R8001_M8004 今天开会$好的<$>，ok\nR8003_M8001 没有问题\n"),
        write(tmp_path / "hyp", "R8001_M8004 好的OK$今天开\nR8003_M8001 没有$问题\n"),
    )
    results = evaluate(*files, protocol="alimeeting", normalizer=None)
    found = [(s["ref_words"], s["cp_errors"], s["hyp_speakers"]) for s in results.rows("sessions")]
    assert found == [(8, 1, 2), (4, 4, 2)]
    assert whosaid.cpwer(*files, protocol="alimeeting").errors == 5
    assert evaluate(*files).rows("corpora")[0]["hyp_speakers"] == 0


@pytest.mark.parametrize(
    ("name", "given", "right"),
    [
        ("mlc-slm", "¿Qué? L'été: 3.5% a\\b «oui»", "qué l'été 35 ab «oui»"),
        ("mlc-slm", "안녕 ที่", "안 녕 ท ี ่"),
        ("alimeeting", "é a<sil>b <%> ｔｘ `&丶.", "é AB Tｘ ."),
    ],
)
def test_the_normalizers_keep_their_oddities(name, given, right):
    assert text.load(name)(given) == right


def test_dscore_cuts_turns_to_the_uem_and_joins_overlapping_ones_before_collars():
    reference, hypothesis = [("A", 0, 4), ("A", 3, 10), ("A", 10, 14)], [("x", 0, 14)]
    options = {"uem": [(1, 20)], "der_collar": 0.5}
    assert whosaid.der(reference, hypothesis, protocol="dscore", **options).total == 11
    assert whosaid.der(reference, hypothesis, **options).total == 9.5


def test_dscore_gives_jer_no_collar_and_a_mapping_of_its_own():
    reference = [row("A", "", 0, 10), row("B", "", 10, 12)]
    hypothesis = [row("x", "", 7, 12)]
    total = evaluate(reference, hypothesis, protocol="dscore", der_collar=1).rows("corpora")[0]
    assert total["jer"] == pytest.approx((1 + 3 / 5) / 2)


@pytest.mark.parametrize(
    ("system", "der", "jer"),
    [
        ("vbx-headset", 22.42, 27.34),
        ("vbx-array", 34.61, 44.53),
        ("diaper-headset", 32.94, 45.10),
        ("diaper-array", 49.75, 65.37),
    ],
)
def test_dscore_gives_the_published_figures_on_ami(data, system, der, jer):
    folder = data / "ami" / "diarization"
    files = folder / "only_words.rttm", folder / f"{system}.rttm"
    total = evaluate(*files, protocol="dscore").rows("corpora")[0]
    assert [round(100 * total[name], 2) for name in ("der", "jer")] == [der, jer]
