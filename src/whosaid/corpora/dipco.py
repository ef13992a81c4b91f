"""DiPCo: manifests, with the close-talk microphones' times."""

from functools import partial
from pathlib import Path

from lhotse.recipes.dipco import DATASET_PARTS

from whosaid.corpora import dinner_parties
from whosaid.corpora.recipe import PreparedSession, Recipe

MANIFEST = "dipco-mdm_supervisions_{split}.jsonl.gz"

GROUP_PATTERN = r"^(S0(?=[67])|S(?=09|10)|S\d\d)"
"""The same four people are in S06 and S07, and four others in S09 and S10. A group is named by a
part of its sessions' ids, which for these two is S0 and S."""

CHANNELS = 35
"""Five arrays of seven microphones."""


def read(session: str, path: Path) -> PreparedSession:
    document = dinner_parties.open_transcription(path)
    # CHiME-6 has sessions of the same names.
    if not dinner_parties.has_times_by_device(document):
        raise document.error("has no times by device, so it is not DiPCo's; is it CHiME-6's?")
    lines = dinner_parties.supervision_lines(session, document, CHANNELS)
    return PreparedSession({MANIFEST: lines}, document.problems)


def job(split: str) -> str:
    return (
        f'[corpora.dipco-{split}]\nreference = "{MANIFEST.format(split=split)}"\n'
        "# The same people are in S06 and S07 (the group S0), and in S09 and S10 (the group S).\n"
        f"group_pattern = '{GROUP_PATTERN}'\n"
    )


RECIPE = Recipe(
    name="dipco",
    title="DiPCo",
    splits=DATASET_PARTS,
    archive="DipCo.tgz",
    url=None,
    find=partial(dinner_parties.find_sessions, DATASET_PARTS),
    read=read,
    job=job,
)
