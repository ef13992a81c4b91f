"""Which of an annotation's tiers are speakers, and which say something about another tier."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import combinations, islice

from rapidfuzz.distance import Indel

from whosaid.formats.document import Document
from whosaid.formats.rows import label, plain
from whosaid.model.problems import not_in_file, quoted
from whosaid.model.segments import Segment

Tier = tuple[str, list[Segment]]

_WORDS = re.compile(r"(?:(.*?)[ _/@-]{1,3})?words?", re.IGNORECASE)
_ABOUT = re.compile(
    r"(?:^|[\W_])(?:phone|phoneme|phonetic|syllable|tone|break|misc|comment|note|remark|event|noise"
    r"|sound|translation|gloss|pos|topic|emotion|gesture|annotation|overlap|language)s?(?:$|[\W_])",
    re.IGNORECASE,
)
_TAGS = re.compile(r"(?:\s*+(?:\[[^\[\]]*+\]|<[^<>]*+>|\([^()]*+\)|\{[^{}]*+\}))++")
_PAUSES = ("sil", "sp", "<eps>", "<sil>")


def speech_of(document: Document, tiers: Sequence[Tier]) -> list[Segment]:
    """The intervals of the tiers of speech, each under its tier's name."""
    spoken = _given(document, tiers) if "text" in document.columns else _found(document, tiers)
    seen: Counter[str] = Counter()
    segments = []
    for name, intervals in tiers:
        if not any(intervals is kept for _, kept in spoken):
            document.leave_out(f'the tier "{name:.30}"', len(intervals), "interval")
            continue
        level = _WORDS.fullmatch(name[:200])
        name = (level[1] or "") if level else name
        seen[name] += 1
        for interval in intervals:
            interval.speaker = label(name if seen[name] == 1 else f"{name} {seen[name]}")
            interval.is_word = bool(level) and " " not in (interval.text or "")
            if not (level and interval.text in _PAUSES):
                segments.append(interval)
    return segments


def _given(document: Document, tiers: Sequence[Tier]) -> list[Tier]:
    wanted, known = document.columns["text"].split("+"), [name for name, _ in tiers]
    if set(wanted).isdisjoint(known):
        raise document.error(f"in {document.option}: {not_in_file('tier', wanted[0], known)}")
    return [tier for tier in tiers if tier[0] in wanted]


def _found(document: Document, tiers: Sequence[Tier]) -> list[Tier]:
    spoken = [
        (name, intervals)
        for name, intervals in tiers
        if not _ABOUT.search(name[:200]) or len(tiers) == 1
    ]
    # A tier of tags alone is one of events, though a speaker may only laugh once or twice.
    spoken = [
        (name, intervals)
        for name, intervals in spoken
        if len(intervals) < 3 or not all(_TAGS.fullmatch(one.text or "") for one in intervals)
    ]
    for tier in list(spoken):
        if level := _WORDS.fullmatch(tier[0][:200]):
            spoken = _one_level(spoken, tier, level[1] or "")
    copies = []
    for coarse, fine in combinations(sorted(spoken[:50], key=lambda tier: len(tier[1])), 2):
        if coarse[1][0].start == fine[1][0].start and _letters(coarse[1]) == _letters(fine[1]):
            copies.append(fine)
        elif _keeps_step(coarse[1], fine[1]):
            cause = (
                f"the tiers {quoted(coarse[0])} and {quoted(fine[0])} share their boundaries, so "
                f"one is about the other; set {document.option} to the tiers of speech, as in "
                "text=Ana+Bo"
            )
            raise document.error(cause)
    return [tier for tier in spoken if not any(tier[1] is copy for _, copy in copies)]


def _one_level(tiers: list[Tier], words: Tier, speaker: str) -> list[Tier]:
    """A speaker's other tiers hold the text, if they have the aligner's words; else notes."""
    of_speaker = re.compile(re.escape(speaker) + r"(?:$|[ _/@-])" if speaker else "")
    others = [t for t in tiers if of_speaker.match(t[0]) and not _WORDS.fullmatch(t[0][:200])]
    intervals = sorted((one for _, some in others for one in some), key=lambda one: one.start or 0)
    is_spelled = Indel.normalized_similarity(_letters(intervals), _letters(words[1])) > 0.6
    dropped = [words] if is_spelled else others
    return [tier for tier in tiers if not any(tier is other for other in dropped)]


def _keeps_step(coarse: Sequence[Segment], fine: Sequence[Segment]) -> bool:
    """Two people do not start and stop at the same instants, time after time."""
    starts, ends = {one.start for one in fine}, {one.end for one in fine}
    together = sum(one.start in starts and one.end in ends for one in coarse)
    return together > 1 and together > 0.6 * len(coarse)


def _letters(intervals: Sequence[Segment]) -> str:
    """The first of them, which show as well as all whether two tiers say the same."""
    letters = (letter for one in intervals for letter in plain(one.text or ""))
    return "".join(islice(letters, 20_000))
