"""AMI: manifests through Lhotse's parser, the two diarization references, and UEMs."""

import tempfile
from collections.abc import Sequence
from pathlib import Path
from xml.etree import ElementTree

from lhotse import SupervisionSegment
from lhotse.recipes.ami import PARTITIONS, parse_ami_annotations

from whosaid.corpora import nxt
from whosaid.corpora.ami_turns import REFERENCES, turns
from whosaid.corpora.manifest import manifest_lines, without_warnings
from whosaid.corpora.recipe import PreparedSession, Recipe
from whosaid.corpora.search import find_below, single_copy
from whosaid.files import explained
from whosaid.formats import writers
from whosaid.model.problems import InputError
from whosaid.model.segments import Segment

MANIFEST = "ami-sdm_supervisions_{split}.jsonl.gz"
RTTMS = {reference: f"ami_{reference}_{{split}}.rttm" for reference in REFERENCES}
UEM = "ami_{split}.uem"

GROUP_PATTERN = r"^(IB4|[A-Z]{2}\d{4})"
"""ES2004a to ES2004d are the same people. The IB meetings share theirs under several numbers."""

UEM_MARGIN = 180
"""The whole recording is scored, and some run 168 s longer than their annotations say."""


def find(folder: Path) -> dict[str, Path]:
    lists = find_below(folder, nxt.MEETINGS.as_posix())
    if not lists:
        return {}
    root = single_copy(lists).parent.parent
    files = [*root.glob("words/*.words.xml"), *root.glob("segments/*.segments.xml")]
    return dict.fromkeys((file.name.partition(".")[0] for file in files), root)


def read(session: str, root: Path) -> PreparedSession:
    listing = root / nxt.MEETINGS
    meeting = nxt.parse(listing).find(f"meeting[@observation='{session}']")
    if meeting is None:
        raise InputError(f"does not list the meeting {session}", str(listing))
    sounds, files = {}, []
    for speaker in meeting:
        nxt.number(speaker, "channel", listing)  # Lhotse would fail on it without naming the file.
        agent = nxt.attribute(speaker, "nxt_agent", listing)
        words, bounds = (root / x / f"{session}.{agent}.{x}.xml" for x in ("words", "segments"))
        sounds[nxt.attribute(speaker, "global_name", listing)] = nxt.read_sounds(words)
        nxt.check_segments(bounds)
        files += [words, bounds]

    with explained(str(listing)):
        supervisions = _supervisions(session, meeting, files)
    if not supervisions:
        raise InputError(f"has no words for the meeting {session}", str(root / "words"))
    lines = {MANIFEST: manifest_lines(supervisions)}
    for reference, name in RTTMS.items():
        spoken = [(*turn, who) for who in sounds for turn in turns(sounds[who], reference)]
        segments = [Segment(who, None, start, end) for start, end, who in sorted(spoken)]
        lines[name] = writers.write({session: segments}, name)[0].decode()
    listed = nxt.number(meeting, "duration", listing) if meeting.get("duration") else 0
    end = max(listed, *(sound.end for own in sounds.values() for sound in own))
    lines[UEM] = f"{session} 1 0.000 {end + UEM_MARGIN:.3f}\n"
    return PreparedSession(lines)


def _supervisions(
    session: str, meeting: ElementTree.Element, files: Sequence[Path]
) -> list[SupervisionSegment]:
    # Lhotse parses a whole folder. With one for each meeting, meetings can be read in parallel.
    with tempfile.TemporaryDirectory() as scratch, without_warnings():
        folder = Path(scratch)
        for part in (nxt.MEETINGS.parent, "words", "segments"):
            (folder / part).mkdir()
        (folder / nxt.MEETINGS).write_bytes(b"<root>%b</root>" % ElementTree.tostring(meeting))
        for file in files:
            # Lhotse reads in the locale's encoding, whatever the XML declares.
            xml = file.read_bytes()
            xml = xml if xml.isascii() else ElementTree.tostring(nxt.parse(file))
            (folder / file.parent.name / file.name).write_bytes(xml)
        parsed = parse_ami_annotations(folder, normalize="none")
    # Lhotse gives the speakers in the order of the directory, which differs between machines.
    segments = [segment for speaker in sorted(parsed) for segment in parsed[speaker]]
    return [
        SupervisionSegment(
            id=f"{session}-{index}",
            recording_id=session,
            start=segment.start_time,
            duration=segment.end_time - segment.start_time,
            channel=[0],
            text=segment.text,
            language="English",
            speaker=segment.speaker,
            gender=segment.gender,
            alignment={"word": segment.words},
        )
        for index, segment in enumerate(segments)
        if segment.end_time > segment.start_time  # The parser leaves no words in the others.
    ]


def job(split: str) -> str:
    tables = [f'[corpora.ami-{split}]\nreference = "{MANIFEST}"\n']
    tables += [
        f"# The same meetings, for DER against the reference {reference}.\n"
        f'[corpora.ami-{split}-{reference}]\nreference = "{name}"\nuem = "{UEM}"\n'
        for reference, name in RTTMS.items()
    ]
    groups = f"group_pattern = '{GROUP_PATTERN}'\n"
    return "\n".join(table.format(split=split) + groups for table in tables)


RECIPE = Recipe(
    name="ami",
    title="AMI",
    splits=PARTITIONS["full-corpus-asr"],
    archive="ami_public_manual_1.6.2.zip",
    url="https://groups.inf.ed.ac.uk/ami/AMICorpusAnnotations/ami_public_manual_1.6.2.zip",
    find=find,
    read=read,
    job=job,
    in_parallel=True,
)
