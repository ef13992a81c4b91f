"""CHiME-6: manifests, and the regions that the challenge scores."""

from functools import partial
from pathlib import Path

from lhotse.recipes.chime6 import DATASET_PARTS

from whosaid.corpora import dinner_parties
from whosaid.corpora.recipe import PreparedSession, Recipe

MANIFEST = "chime6-mdm_supervisions_{split}.jsonl.gz"
UEM = "{split}.uem"

SCORED_FROM = {"S01": 0, "S02": 75, "S09": 64, "S21": 59}
SCORED_TO = 12_000
"""Seconds, as in the challenge's Kaldi recipe. The end is past that of every recording."""

CHANNELS = 2
"""How many a session has depends on its working arrays, which only the audio shows."""


def read(session: str, path: Path) -> PreparedSession:
    document = dinner_parties.open_transcription(path)
    if dinner_parties.has_times_by_device(document):
        raise document.error("has times by device, so it is DiPCo's or CHiME-5's, not CHiME-6's")
    lines = {MANIFEST: dinner_parties.supervision_lines(session, document, CHANNELS)}
    if session in SCORED_FROM:
        lines[UEM] = f"{session} 1 {SCORED_FROM[session]:.3f} {SCORED_TO:.3f}\n"
    return PreparedSession(lines, document.problems)


def job(split: str) -> str:
    uem = "" if split == "train" else f'uem = "{UEM}"\n'
    return f'[corpora.chime6-{split}]\nreference = "{MANIFEST}"\n{uem}'.format(split=split)


RECIPE = Recipe(
    name="chime6",
    title="CHiME-6",
    splits=DATASET_PARTS,
    archive="CHiME6_transcriptions.tar.gz",
    url="https://www.openslr.org/resources/150/CHiME6_transcriptions.tar.gz",
    find=partial(dinner_parties.find_sessions, DATASET_PARTS),
    read=read,
    job=job,
)
