import gzip
import json
import subprocess
import sys

import pytest

import whosaid
from whosaid.model.problems import UsageError
from whosaid.results.history import differences
from whosaid.text import language


def english_doubt(said):
    return language.of_text(said) != "english"


@pytest.mark.parametrize(
    "said",
    [
        "Bonjour, je suis très content de vous voir.",
        "Ich glaube, wir haben das noch nicht besprochen.",
        "Hola, gracias por venir, vamos a empezar con el informe.",
        "Eu não sei se isso é muito importante para você.",
        "Allora, questo non è il problema che abbiamo visto.",
        "Ik denk dat het niet zo moeilijk is.",
        "Dzień dobry, czy to jest już gotowe?",
        "er kommt um zehn",
        "Tôi không biết.",
        "habari za asubuhi rafiki yangu",
        "Привет, как у тебя дела?",
        "我们明天开会",
        "これは OK です",
        "مرحبا كيف حالك اليوم",
        "नमस्ते आप कैसे हैं आज मौसम अच्छा है",
        "ich weiß es nicht aber wir sind hier " * 5000,
    ],
    ids=lambda said: ascii(said[:12]),
)
def test_another_language_is_noticed(said):
    assert english_doubt(said)


@pytest.mark.parametrize(
    "said",
    [
        "",
        "mm-hmm yeah uh-huh",
        "José García, Zoë Müller, François",
        "Иван Петров",
        "Maria de la Cruz",
        "Los Angeles, Las Vegas, El Paso, Des Moines",
        "flights los angeles las vegas",
        "café résumé",
        "we had a crème brûlée at the café and it was très bon",
        "he said 你好 and left the room",
        "alpha bravo charlie 1 2 3",
    ],
    ids=ascii,
)
def test_short_english_names_and_reactions_raise_no_doubt(said):
    assert not english_doubt(said)


def test_of_four_thousand_real_texts_only_the_hindi_and_the_japanese_are_doubted(data):
    with gzip.open(data / "normalizers.jsonl.gz", "rt") as stream:
        doubted = [said for line in stream if english_doubt(said := json.loads(line)["text"])]
    assert doubted == ["नमस्ते दुनिया", "今日は、晴れです。"]


def test_the_meetings_segments_are_english_even_alone_but_for_four_scraps(data):
    with gzip.open(data / "ami" / "ami-sdm_supervisions_test.jsonl.gz", "rt") as stream:
        doubted = {said for line in stream if english_doubt(said := json.loads(line)["text"])}
    assert doubted <= {"Bu buzzes", "Ja ja", "Tu tu tu tu", "Twendag sieven an twendag"}


def score(said, written, **options):
    return whosaid.cpwer({"A": said}, {"x": written}, **options)


@pytest.mark.parametrize(
    ("said", "written"),
    [
        ("أَكَلَ الوَلَدُ ٣", "اكل الـولد 3"),
        ("שָׁלוֹם לְךָ", "שלום לך"),
        ("ज़रूर हाँ", "जरूर हां"),
        ("ещё раз", "еще раз"),
        ("hoà bình và thuỷ điện", "hòa bình và thủy điện"),
        ("Işık İstanbul'da çok güzel değil mi", "ışık istanbul'da çok güzel değil mi"),
        ("我們明天開會", "我们 明天 开会。"),
        ("二零二四年涨了百分之三十五", "2024年涨了35%"),
        ("一共两千五百个", "一共2,500个"),
        ("一共一千五", "一共1500"),
        ("卖了三万五千台", "卖了3.5万台"),
        ("三点五万台", "35000台"),
        ("房间幺零一", "房间101"),
        ("十点三十开会", "10:30开会"),
        ("할 수 있습니다", "할수 있습니다"),
        ("วันนี้ เรา ใช้ Zoom", "วันนี้เราใช้zoom"),
    ],
    ids=ascii,
)
def test_what_a_language_leaves_optional_is_free(said, written):
    assert score(said, written).errors == score(written, said).errors == 0


@pytest.mark.parametrize(
    ("said", "written"),
    [
        ("tôi không biết má", "tôi không biết mà"),
        ("wir haben das schon gesehen", "wir haben das schön gesehen"),
        ("nous nous sommes vus hier", "nous sommes vus hier"),
        ("काम है", "कम है"),
        ("ไม้", "ไม่"),
        ("мой дом", "мои дом"),
        ("有三四个", "有34个"),
        ("有20, 5个", "有25个"),
        ("ビールです", "ビルです"),
    ],
    ids=ascii,
)
def test_what_it_does_not_leave_optional_costs(said, written):
    assert score(said, written).errors > 0


def test_latin_words_stay_whole_among_characters():
    assert score("我们用Python写", "我们用Java写").ref_words == 5
    assert score("ใช้Zoomนะ", "ใช้Teamsนะ").errors == 1


def row(session, said, named=None):
    timed = {"id": session, "recording_id": session, "start": 0, "duration": 1, "speaker": "A"}
    return timed | {"text": said} | ({"language": named} if named else {})


def scored(reference, **options):
    written = [row(one["recording_id"], "zehn") for one in reference]
    return whosaid.evaluate(reference, {"x": written}, **options)


def test_the_setting_goes_before_the_field_and_the_field_before_the_text():
    def choice(named, **options):
        (found,) = scored([row("s", "um zehn", named)], **options).rows("corpora")
        return found["signature"].split("|")[0], found["ref_words"]

    english, general = ("normalizer:auto(english-2)", 1), ("normalizer:auto(general-2)", 2)
    assert choice(None) == choice("unknown") == choice("German", language="en-GB") == english
    assert choice("German") == choice("deu") == choice("English", language="de") == general


@pytest.mark.parametrize("name", ["ref.csv", "ref.jsonl"])
def test_a_files_language_is_used_and_leaves_its_digest_alone(tmp_path, name):
    found = []
    for named in ("de", "en"):
        table = f"session,speaker,language,text\ns,A,{named},um zehn\n"
        (tmp_path / name).write_text(
            table if "csv" in name else json.dumps(row("s", "um zehn", named))
        )
        found += whosaid.evaluate(tmp_path / name, {"x": {"1": "zehn"}}).rows("corpora")
    assert [one["cp_errors"] for one in found] == [1, 0]
    assert found[0]["reference_digest"] == found[1]["reference_digest"]
    assert differences(*found, "cpwer") == ["normalizer (general-2, then english-2)"]


def test_a_corpus_may_mix_languages_and_the_signature_tells_which_session_had_which():
    one = scored([row("a", "um zehn", "de"), row("b", "um zehn", "en")])
    other = scored([row("a", "um zehn", "en"), row("b", "um zehn", "de")])
    assert [(s["normalizer"], s["cp_errors"]) for s in one.rows("sessions")] == [
        ("general", 1),
        ("english", 0),
    ]
    assert differences(*one.rows("corpora"), *other.rows("corpora"), "cpwer")


GERMAN = ["Das ist nicht gut.", "Ich habe es noch nicht gesehen.", "Wir sind auch da."]


@pytest.mark.parametrize(
    ("others", "said", "written", "rules", "errors"),
    [
        (GERMAN, "Er war da", "war da", "general", 1),
        (GERMAN, "Um zehn", "zehn", "general", 1),
        (GERMAN, "Um, twenty five.", "25", "english", 0),
        (["Thank you.", "That is it.", GERMAN[0]], "Um, José García", "José García", "english", 0),
        (["Thank you.", "That is it."], "er kommt um zehn", "kommt zehn", "general", 2),
        (["我们明天开会", "好的没问题"], "2024", "二零二四", "chinese", 0),
        (["Bugün hava çok güzel değil mi arkadaşlar"], "Irmak", "ırmak", "turkish", 0),
    ],
    ids=ascii,
)
def test_a_clip_that_shows_no_language_follows_its_corpus(others, said, written, rules, errors):
    same = {f"s{at}": {"A": one} for at, one in enumerate(others)}
    reference, hypothesis = same | {"x": {"A": said}}, same | {"x": {"A": written}}
    results = whosaid.evaluate(reference, {"system": hypothesis})
    last = results.rows("sessions")[-1]
    assert (last["normalizer"], last["cp_errors"]) == (rules, errors)
    direct = whosaid.cpwer(reference, hypothesis)
    assert (direct.errors, direct.signature) == (errors, results.rows("corpora")[0]["signature"])


def test_the_corpus_has_one_language_however_it_is_bundled_and_batched(tmp_path, monkeypatch):
    texts = [*GERMAN * 20, *["Thank you."] * 20, *["Er war da"] * 40]
    for at, said in enumerate(texts):
        (tmp_path / f"s{at:03}.txt").write_text(said)
    monkeypatch.setattr("whosaid.scoring.listing.BUNDLE_BYTES", 1)
    monkeypatch.setattr("whosaid.scoring.batching.BATCH_CHARACTERS", 1)
    found = whosaid.evaluate(tmp_path, {"x": tmp_path}).rows("sessions")
    assert [one["normalizer"] == "english" for one in found] == [t == "Thank you." for t in texts]


def test_the_hypothesis_has_no_say_and_english_is_english_however_it_was_chosen():
    reference, systems = {"A": "um I see"}, {"x": {"1": "I see"}, "y": {"1": "我们明天开会"}}
    chosen = whosaid.evaluate(reference, systems).rows("corpora")
    named = whosaid.evaluate(reference, systems, normalizer="english").rows("corpora")
    assert [one["ref_words"] for one in chosen] == [2, 2]
    assert differences(chosen[1], named[0], "cpwer") == []


def test_a_language_that_is_none_is_refused():
    with pytest.raises(UsageError, match="englsh"):
        score("a", "a", language="englsh")


def test_a_library_loads_only_when_its_language_is_met():
    code = """import sys, whosaid
for said in ("Thank you, I see.", "Er kommt um zehn.", "我們開會"):
    whosaid.cpwer({"A": said}, {"x": "a"})
    print(*sorted({"pycld2", "opencc", "cn2an", "iso639", "symspellpy"} & set(sys.modules)))"""
    output = subprocess.check_output([sys.executable, "-c", code], text=True)
    assert output.splitlines() == ["", "pycld2", "cn2an opencc pycld2"]


@pytest.mark.parametrize(
    ("named", "said", "written"),
    [
        ("de", "das ist (lacht) gut * Musik *", "das ist gut"),
        ("fr", "c'est (Rires) bien ♪", "c'est bien"),
        ("tr", "(ALKIŞLAR) evet", "evet"),
        ("vi", "(vỗ tay) cảm ơn", "cảm ơn"),
        ("ja", "今日は（笑）晴れ", "今日は晴れ"),
        ("zh", "【掌聲】好的", "好的"),
        ("ko", "(웃음) 네", "네"),
        ("de", "10.000 Leute und 1.234,5 Meter", "10000 Leute und 1234.5 Meter"),
        ("fr", "1\u202f200\u202f000 ou 10 000", "1200000 ou 10.000"),
        ("hi", "१,००,००० लोग", "100000 लोग"),
        ("ar", "٣٫٥٪", "3.5 %"),
        ("nl", "€ 5,50 of €6", "5,50€ of 6 €"),
        ("de", "bei -5°C", "bei − 5 ℃"),
        ("de", "-5 Jahre, 10 -15 Jahre", "5 Jahre 10-15 Jahre"),
        ("fr", "l'homme qu'elle a vu", "l' homme qu 'elle a vu"),
        ("it", "un po' alto dell'anno", "un po alto dell' anno"),
        ("fr", "ma sœur", "ma soeur"),
        ("ro", "și țară", "şi ţară"),
        ("uz", "o\u02bbzbek", "o'zbek"),
        ("th", "แมว น้ำ", "\u0e40\u0e40มว น\u0e4d\u0e49\u0e32"),
        ("ml", "അവൻ", "അവന്\u200d"),
    ],
    ids=ascii,
)
def test_notes_and_ways_of_typing_are_free_in_other_languages(named, said, written):
    assert score(said, written, language=named).errors == 0
    assert score(written, said, language=named).errors == 0


@pytest.mark.parametrize(
    ("said", "written", "errors"),
    [
        ("um 5% mehr", "um 5 mehr", 1),
        ("nach § 5", "nach 5", 1),
        ("bei -5 Grad", "bei 5 Grad", 1),
        ("für 5€", "für 5$", 1),
        ("nur 1,5 Meter", "nur 15 Meter", 1),
        ("nur 0,125 Meter", "nur 0125 Meter", 1),
        ("im Jahr 2020 100 Leute", "im Jahr 2020100 Leute", 2),
        ("das (die Musik) war gut", "das war gut", 2),
        ("er lacht", "er", 1),
    ],
    ids=ascii,
)
def test_signs_values_and_speech_in_brackets_count_in_other_languages(said, written, errors):
    assert score(said, written, language="de").errors == errors
