"""Random conversations, saved in random ways, give the right figure or a refusal."""

import csv
import io
import itertools
import json
import os
import random
from collections import Counter

import jiwer
import pyarrow
import pytest
from formats import samples
from formats.samples import Turn
from transcripts import evaluate

import whosaid

ROUNDS = int(os.environ.get("WHOSAID_SHAPE_ROUNDS", 400))
WORDS = """did the order ship today it left at nine good news send invoice again sure right away
parcel is late sorry about that we have two offices thank you very much and how can help yes no
okay well anything else morning Berlin Friday I 25 text speaker""".split()  # noqa: SIM905
EXTENSIONS = {"srt-word": "docx", "rttm-words": "rttm", "text": "txt", "text-lines": "txt"}
EXTENSIONS |= dict.fromkeys(("otter", "vibevoice", "openai-stream"), "txt")
OWN_EXTENSION = "stm ctm textgrid vtt srt csv tsv jsonl parquet nlp xlsx"

NAMES = {
    "session": "session_id audio_id Meeting conv clip item wav uid id recording source x1",
    "speaker": "speaker Speaker_ID spk who voice role label party x2",
    "text": "text Transcript words utterance body message remark line x3",
    "start": "start begin Start_Time onset tmin t0",
    "end": "end stop End_Time offset tmax t1",
}
EXTRAS = {
    "confidence": lambda rng, at, turn: round(rng.random(), 3),
    "": lambda rng, at, turn: at,
    "segment_id": lambda rng, at, turn: f"{turn.session}_{at:03}",
    "uuid": lambda rng, at, turn: f"{rng.getrandbits(64):x}",
    "language": lambda rng, at, turn: "en",
    "sentiment": lambda rng, at, turn: rng.choice(["positive", "negative", "neutral"]),
    "topic": lambda rng, at, turn: ("greeting", "billing", "delivery", "goodbye")[min(at // 3, 3)],
    "page": lambda rng, at, turn: at // 4 + 1,
    "word_count": lambda rng, at, turn: len(turn.words),
    "gender": lambda rng, at, turn: "FMF"[turn.speaker],
    "checked": lambda rng, at, turn: rng.random() < 0.5,
    "notes": lambda rng, at, turn: rng.choice(["", "", "hard to hear", "dog barks loudly"]),
    "date": lambda rng, at, turn: f"2026-03-{len(turn.session) + int(turn.session[-1]):02}",
}


def conversation(rng, session):
    turns, time, speaker = [], rng.choice([0, 0.5, 3]), 0
    people = rng.choice([2, 2, 3])
    for _ in range(rng.choice([2, 3, 4, 6, 9, 30])):
        words = rng.choices(WORDS, k=rng.choice([1, 2, 3, 5, 8, 13]))
        times = [time + at / 4 for at in range(len(words) + 1)]
        turns.append(Turn(speaker, list(zip(words, times, times[1:], strict=False)), session))
        time = times[-1] + rng.choice([1.25, 2, 4])
        speaker = (speaker + rng.randrange(len(turns) < 2, people)) % people
    return turns


def misheard(rng, turns):
    labels = rng.sample(range(3), 3)
    return [
        turn._replace(
            speaker=labels[turn.speaker] if rng.random() < 0.9 else rng.randrange(3),
            words=[(w if rng.random() < 0.85 else rng.choice(WORDS), *t) for w, *t in turn.words],
        )
        for turn in turns
    ]


def cp_errors(reference, hypothesis):
    ref, hyp = (
        [" ".join(t.text for t in side if t.speaker == who) for who in range(3)]
        for side in (reference, hypothesis)
    )

    def distance(said, written):
        if not said:
            return len(written.split())
        counts = jiwer.process_words(said, written)
        return counts.substitutions + counts.deletions + counts.insertions

    return min(sum(map(distance, ref, order)) for order in itertools.permutations(hyp))


def save(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(samples.as_bytes(content))


def as_table(rng, sessions, folder):
    fields = ["session", "speaker", "text", *(["start", "end"] if rng.random() < 0.6 else [])]
    names = {field: rng.choice(NAMES[field].split()) for field in fields}
    extras = rng.sample(sorted(EXTRAS), rng.randrange(4))
    label = rng.choice(["SPEAKER_0{0.speaker}", "{0.name}", "{0.speaker}"])
    path = rng.choice(["{}", "{}", "audio/{}.wav"])
    rows = [
        {
            names[field]: {"session": path.format(t.session), "speaker": label.format(t)}.get(field)
            or getattr(t, field)
            for field in fields
        }
        | {name: EXTRAS[name](rng, at, t) for name in extras}
        for at, t in enumerate(itertools.chain(*sessions))
    ]
    header = rng.sample(list(rows[0]), len(rows[0]))
    cells = [header, *([row[name] for name in header] for row in rows)]
    rows = [dict(zip(header, row, strict=True)) for row in cells[1:]]
    kind = rng.choice(["csv", "tsv", "json", "jsonl", "parquet", "xlsx"])
    if kind in ("csv", "tsv"):
        buffer = io.StringIO()
        csv.writer(buffer, delimiter="," if kind == "csv" else "\t").writerows(cells)
        content = buffer.getvalue()
    elif kind == "parquet":
        content = samples.parquet_bytes(pyarrow.Table.from_pylist(rows))
    elif kind == "xlsx":
        content = samples.xlsx_bytes({"Sheet1": cells})
    else:
        content = rows if kind == "json" else "".join(json.dumps(row) + "\n" for row in rows)
    save(folder / f"all.{kind}", content)
    return f"table of {header}"


def as_files(rng, sessions, folder):
    kind = rng.choice([kind for kind in samples.WRITERS if kind != "rttm"] + ["kaldi"])
    if kind == "kaldi":
        for name, content in samples.kaldi([*itertools.chain(*sessions)]).items():
            save(folder / "data" / name, content)
        return kind
    extension = kind if kind in OWN_EXTENSION.split() else EXTENSIONS.get(kind, "json")
    layout = rng.choice(["{0}", "{0}_final", "{0}/out", "day{0[1]}/deep/{0}", "{0}.wav", "{0}_{1}"])
    for turns in sessions:
        # Someone who saves a file for each speaker may give them all one label.
        parts = {"": turns}
        if "{1}" in layout:
            names = dict.fromkeys(turn.name for turn in turns)
            parts = {n: [t._replace(speaker=0) for t in turns if t.name == n] for n in names}
        for name, part in parts.items():
            content = samples.WRITERS[kind](part)
            save(folder / f"{layout.format(turns[0].session, name)}.{extension}", content)
    return f"{kind} as {layout}"


def test_each_gives_the_right_figure_or_a_refusal(tmp_path):
    outcomes, wrong = Counter(), []
    for seed in range(ROUNDS):
        rng = random.Random(seed)
        reference = [conversation(rng, f"c{number + 1}") for number in range(rng.randint(1, 4))]
        hypothesis = [misheard(rng, turns) for turns in reference]
        folders = tmp_path / str(seed) / "ref", tmp_path / str(seed) / "hyp"
        shapes = [
            rng.choice([as_table, as_files, as_files])(rng, side, folder)
            for side, folder in zip((reference, hypothesis), folders, strict=True)
        ]
        if all("{1}" in shape for shape in shapes):
            continue  # Files of the same name on both sides are sessions, whatever they hold.
        try:
            (row,) = evaluate(*folders, metrics="cpwer").rows("corpora")
        except whosaid.WhosaidError:
            row = {"status": "failed"}
        outcomes[row["status"]] += 1
        words = sum(len(turn.words) for turns in reference for turn in turns)
        right = len(reference), words, sum(map(cp_errors, reference, hypothesis))
        if row["status"] == "ok" and (row["sessions"], row["ref_words"], row["cp_errors"]) != right:
            wrong.append((seed, shapes, row["sessions"], row["ref_words"], row["cp_errors"], right))
    assert not wrong, "\n".join(map(str, wrong))
    assert outcomes["ok"] > 0.6 * ROUNDS, outcomes


@pytest.mark.parametrize("turns", [2, 3, 5, 40, 400])
@pytest.mark.parametrize("kind", samples.WRITERS)
def test_a_files_length_does_not_change_how_it_is_read(kind, turns):
    segments, _ = samples.read(samples.sample(kind, turns), "call.dat")
    said = " ".join(segment.text or "" for segment in segments).split()
    words = [word for turn in samples.dialogue(turns) for word, _, _ in turn.words]
    assert sorted(said) == ([] if kind == "rttm" else sorted(words))
    assert len({segment.speaker for segment in segments}) == min(turns, 3)


@pytest.mark.parametrize("columns", [None, "text=words", "text=text"])
def test_turns_may_hold_their_text_only_as_lists_of_words(columns):
    def turn(speaker, start, text):
        words = enumerate(text.split(), start)
        timed = [{"start": at, "end": at + 1, "text": word, "conf": 1} for at, word in words]
        return {"speaker": speaker, "start_time": start, "words": timed}

    turns = [
        turn("s1", 0, ""),
        turn("s1", 0, "did it ship"),
        turn("s2", 3, "yes"),
        turn("s1", 4, "good"),
    ]
    content = {"id": "a1", "speakers": [{"spkid": "s1", "name": "Ana"}], "segments": turns}
    reference = {"Ana": "did it ship good", "Bo": "yes"}
    score = whosaid.cpwer(reference, content, columns=columns)
    assert (score.errors, score.mapping) == (0, {"Ana": "s1", "Bo": "s2"})


def test_a_column_that_cannot_be_read_as_text_is_not_advised():
    content = [{"speaker": "A", "words": [["did", 0, 1], ["it", 1, 2]]}]
    with pytest.raises(whosaid.WhosaidError, match="give each row its words as one string"):
        whosaid.cpwer({"A": "did it"}, content)
