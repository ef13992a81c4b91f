"""Speech that a file gives more than once: partial results, and a sentence beside its words.

Someone who repeats themselves does so at another time, and not in row after row.
"""

from collections.abc import Sequence
from itertools import pairwise
from operator import eq

from whosaid.formats.document import Document
from whosaid.formats.rows import plain
from whosaid.model.segments import Segment


def said_once(document: Document, segments: list[Segment]) -> list[Segment]:
    """The segments without those that the next one restates, or that single words spell out."""
    for reason, find in (
        ("a result that a later one restates", _restated),
        ("a sentence that is also given word by word", _spelled_out),
    ):
        if again := find(segments):
            document.leave_out(reason, sum(len(_words(segments[at])) for at in again))
            document.note(
                "repeats_dropped", f"{len(again):,} rows repeat others, and were read once"
            )
            segments = [segment for at, segment in enumerate(segments) if at not in again]
    return segments


def _restated(segments: Sequence[Segment]) -> set[int]:
    """Partial results start together. Without that sign, most rows must grow out of the last."""
    if not _may_be_restated(segments):
        return set()
    together, growing = set(), set()
    for at, (earlier, later) in enumerate(pairwise(segments)):
        old, new = earlier.text, later.text
        same_start = earlier.start is not None and earlier.start == later.start
        head = min(
            len(old or "") - 1, 4
        )  # Less a mark at the end, which a partial result may have.
        if not (old and new) or not (same_start or old[:head].lower() == new[:head].lower()):
            continue
        if (earlier.session, earlier.speaker) != (later.session, later.speaker):
            continue
        ours, theirs = _words(earlier), _words(later)
        extends = 0 < len(ours) < len(theirs) and theirs[: len(ours)] == ours
        if extends:
            growing.add(at)
        # A recognizer revises its guess as it hears more.
        ends_later = (earlier.end or 0.0) < (later.end or 0.0)
        revised = ends_later and 2 * len(set(ours) & set(theirs)) >= len(set(ours))
        if same_start and (earlier.end or 0.0) <= (later.end or 0.0) and (extends or revised):
            together.add(at)
    if len(growing) > 2 and 2 * len(growing) >= len(segments):
        return growing | together
    # One pair among many rows is more likely a coarse clock.
    return together if together & growing and 5 * len(together) >= len(segments) else set()


def _may_be_restated(segments: Sequence[Segment]) -> bool:
    """A quick look at starts and first letters, which clears most files."""
    starts = [segment.start for segment in segments if segment.start is not None]
    together = sum(map(eq, starts, starts[1:]))
    texts = [segment.text or "" for segment in segments]
    letters = [text[:1].lower() for text in texts]
    alike = together + sum(map(eq, letters, letters[1:])) + [*map(len, texts)].count(1)
    return 5 * together >= len(segments) or 2 * alike >= len(segments)


def _spelled_out(segments: Sequence[Segment]) -> set[int]:
    found = set()
    single = [" " not in (segment.text or "").strip() for segment in segments]
    if not 0.5 < sum(single) / (len(single) or 1) < 1:
        return set()
    for at, sentence in enumerate(segments):
        if single[at] or sentence.start is None or sentence.end is None:
            continue
        words = _words(sentence)
        for run in (segments[at + 1 : at + 1 + len(words)], segments[max(at - len(words), 0) : at]):
            inside = all(
                s.start is not None and sentence.start <= s.start <= sentence.end for s in run
            )
            same = all(s.speaker == sentence.speaker for s in run)
            if inside and same and [plain(s.text) for s in run] == words:
                found.add(at)
    return found


def _words(segment: Segment) -> list[str]:
    return list(map(plain, (segment.text or "").split()))
