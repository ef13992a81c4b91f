"""Where a typed dialogue starts and ends, and which of its lines start a turn."""

from collections import Counter
from collections.abc import Sequence

from rapidfuzz.distance import Indel

from whosaid.formats import names
from whosaid.formats.document import Document
from whosaid.formats.metadata import is_heading, is_notice, is_the_end, sounds_spoken
from whosaid.formats.names import Prefix
from whosaid.formats.text.lines import Line
from whosaid.formats.text.sections import RULE

Labelled = list[tuple[Line, Prefix | None]]

_ENDS = '.?!…"”)]-–—'

LONG_TITLE = 150
"""More words than this above the first speaker may be speech."""


def dialogue(document: Document, lines: Sequence[Line]) -> Labelled:
    """The lines from the first turn to the last word. None at all if the text is no dialogue."""
    if not lines:
        return []
    doubts = Document(document.name)
    found = names.prefixes(doubts, [line.text for line in lines], [line.number for line in lines])
    counts = Counter(prefix.name for prefix in found if prefix)
    labelled = _without_wrapped_colons(list(zip(lines, found, strict=True)), counts)
    first = _first_turn(labelled, counts)
    if first is None or not _takes_turns(labelled, first):
        return []
    while first and _is_timed_speech(*labelled[first - 1], lines[first]):
        first -= 1
    last = _last_line(document, labelled, counts, first)
    title, footer = _words(labelled[:first]), _words(labelled[last + 1 :])
    spoken = [prefix.rest if prefix else line.text for line, prefix in labelled]
    is_long = title > max(LONG_TITLE, _words(labelled) / 4)
    if (is_long or _talks(labelled, first)) and not _is_copy(spoken[:first], spoken[first:]):
        if is_long and sum(count > 1 for count in counts.values()) < 2:
            return []
        cause = (
            f"has {title:,} words above its first speaker, which may be speech or notes; name "
            "their speaker, or put a line with the one word Transcript under them"
        )
        raise document.error(cause, lines[first].number)
    if _goes_on(document, lines[last + 1 :], lines[last]):
        cause = (
            f"has {footer:,} words below its last turn, which may be speech or notes; name their "
            "speaker, or put a line with the words End of transcript above them"
        )
        raise document.error(cause, lines[last + 1].number)
    document.problems += [p for p in doubts.problems if (p.line or 0) >= lines[first].number]
    if title:
        document.leave_out("a title above the first speaker", title)
        cause = "what stands above the first speaker was taken for a title and left out"
        document.warn("title_skipped", cause, lines[0].number)
    if footer:
        document.leave_out("a footer", footer)
        cause = "the lines from here on were taken for a footer and left out"
        document.warn("footer_skipped", cause, lines[last + 1].number)
    return labelled[first : last + 1]


def speech_without_names(document: Document, lines: Sequence[Line]) -> Sequence[Line]:
    """Plain text without the fields above it, or the copy of it beside its timed lines."""
    timed = [at for at, line in enumerate(lines) if line.start is not None]
    first = next((at for at, line in enumerate(lines) if not _is_setting(line)), 0)
    last = len(lines)
    if timed[1:]:
        parts = lines[: timed[0]], lines[timed[0] : timed[-1] + 1], lines[timed[-1] + 1 :]
        above, body, below = ([line.text for line in part] for part in parts)
        first = timed[0] if _is_copy(above, body) or " ".join(above).count(" ") < 20 else first
        last = timed[-1] + 1 if _is_copy(below, body) else last
    if words := sum(len(line.text.split()) for line in (*lines[:first], *lines[last:])):
        document.leave_out("a title, or a copy of the timed lines", words)
        cause = "lines around the speech were taken for a title or a copy, and left out"
        document.warn("title_skipped", cause, lines[0].number)
    return lines[first:last]


def _talks(labelled: Labelled, first: int) -> bool:
    """Whether all that stands above the first turn runs into it, and sounds like a turn itself."""
    above = [line for line, prefix in labelled[:first] if not prefix]
    text = " ".join(line.text for line in above)
    runs_in = len(above) == first > 0 and labelled[first][0].number - above[0].number == first
    is_titled = text.istitle() or "transcri" in text.lower()
    return runs_in and sounds_spoken(text) and not is_titled


def _goes_on(document: Document, footer: Sequence[Line], last: Line) -> bool:
    """Whether what follows the last turn opens as speech does, and nothing says that it is none."""
    if not footer or any(map(is_the_end, _between(document, last, footer[0]))):
        return False
    text = footer[0].text
    return sounds_spoken(text) and not is_notice(text) and not names.candidate(text)


def _between(document: Document, above: Line, below: Line) -> list[str]:
    return [text.strip() for text in document.lines[above.number : below.number - 1]]


def _is_copy(ours: Sequence[str], theirs: Sequence[str]) -> bool:
    words = [" ".join(texts).split() for texts in (ours, theirs)]
    # Comparing takes time in the square of the length, so of long texts the same share is taken.
    share = 1 + max(map(len, words)) // 100_000
    said, again = (own[: len(own) // share] for own in words)
    return Indel.normalized_similarity(said, again) > 0.8


def _is_setting(line: Line) -> bool:
    prefix = names.candidate(line.text)
    return bool(prefix and is_heading(prefix.name, prefix.rest) and prefix.rest.count(" ") < 5)


def _without_wrapped_colons(labelled: Labelled, counts: Counter[str]) -> Labelled:
    """A word before a colon is speech if it is there once, in the middle of a sentence."""
    turns = [at for at, (_, p) in enumerate(labelled) if p and not _is_field(p, counts)]
    directly_under = {
        at for at in turns[1:] if labelled[at][0].number == labelled[at - 1][0].number + 1
    }
    lower = {at for at in turns if (p := labelled[at][1]) and p.rest[:1].islower()}
    runs_on = {at for at in directly_under if labelled[at - 1][0].text[-1] not in _ENDS}
    is_punctuated = 2 * sum(labelled[at - 1][0].text[-1] in _ENDS for at in [*turns[1:], 0]) > len(
        turns
    )
    for at in runs_on:
        line, prefix = labelled[at]
        if not prefix or prefix.marked or counts[prefix.name] > 1 or not prefix.name[-1].isalpha():
            continue
        # The other turns show what the start of a turn looks like in this file.
        others = len(turns) - 1
        alone_in_lower_case = is_punctuated and at in lower and 5 * (len(lower) - 1) < others
        alone_in_no_paragraph = others > 2 and 5 * (len(directly_under) - 1) < others - 1
        if line.start is None and (alone_in_lower_case or alone_in_no_paragraph):
            labelled[at] = line, None
    return labelled


def _is_timed_speech(line: Line, prefix: Prefix | None, below: Line) -> bool:
    """Whether a line without a name has a time that leads up to the next line's."""
    if prefix or line.start is None or below.start is None:
        return False
    return bool(line.text) and line.start <= below.start


def _first_turn(labelled: Labelled, counts: Counter[str]) -> int | None:
    """Where the dialogue starts, under any title and lines such as `Date: ...`."""
    timed = [
        at for at, (line, p) in enumerate(labelled) if p and (p.clock or line.start is not None)
    ]
    recurring = [at for at, (_, p) in enumerate(labelled) if p and counts[p.name] > 1]
    # If the turns have times, what stands above them without one is no turn.
    all_timed = timed[1:] and len(timed) == sum(bool(p) for _, p in labelled[timed[0] :])
    if all_timed and min(recurring, default=timed[0]) >= timed[0]:
        return timed[0]

    def introduces(prefix: Prefix) -> bool:
        """As `Interviewer: Ana Li` does, in a paragraph with a date or a title."""
        name, rest = prefix.name, prefix.rest
        is_person = rest in counts or (" " in rest and rest[-1].isalpha() and names.is_name(rest))
        return is_person and (counts[name] == 1 or name.lower().startswith("interview"))

    numbers = [line.number for line, _ in labelled]
    start = 0
    for end in (at for at in range(1, len(numbers)) if numbers[at] > numbers[at - 1] + 1):
        block = [prefix for _, prefix in labelled[start:end] if prefix]
        others = [prefix for prefix in block if not _is_field(prefix, counts)]
        outvoted = 2 * len(others) <= len(block) and all(counts[p.name] == 1 for p in others)
        # As under "Speakers:", where each one's role is given.
        is_legend = block[1:] and block[0] not in others and not block[0].rest
        outvoted |= bool(is_legend) and all(
            len(p.rest) < 30 and p.rest[-1:] not in _ENDS for p in others
        )
        if others and not outvoted and (others == block or not all(map(introduces, others))):
            break
        start = end
    turns = (at for at, (_, p) in enumerate(labelled) if p and not _is_field(p, counts))
    return next((at for at in turns if at >= start), None)


def _takes_turns(labelled: Labelled, first: int) -> bool:
    """Prose has a stray label at most. A dialogue opens with one, repeats one or has many."""
    labels = [prefix for _, prefix in labelled[first:] if prefix]
    speakers = [prefix.name for prefix in labels if not is_heading(prefix.name, prefix.rest)]
    if not speakers or (2 * len(speakers) <= len(labels) and len(set(speakers)) < 2):
        return False
    if not speakers[1:]:
        sure = labels[0].marked or names.NUMBERED.fullmatch(speakers[0])
        return bool(sure) or (first == 0 and not names.opens_speech(speakers[0]))
    return (
        first == 0
        or len(set(speakers)) < len(speakers)
        or 2 * len(speakers) >= len(labelled) - first
    )


def _last_line(document: Document, labelled: Labelled, counts: Counter[str], first: int) -> int:
    """The last turn ends at a rule, at a line such as `Duration: ...`, or where the times end."""
    last = max(at for at, (_, p) in enumerate(labelled) if p and not _is_field(p, counts))
    all_timed = last > first and all(
        line.start is not None for line, _ in labelled[first : last + 1]
    )
    for at in range(last + 1, len(labelled)):
        (above, prefix_above), (line, prefix) = labelled[at - 1 : at + 1]
        between = _between(document, above, line)
        awaited = prefix_above is not None and not prefix_above.rest
        stray = names.candidate(line.text)
        is_field = prefix or (between and stray and is_heading(stray.name, stray.rest))
        untimed = all_timed and between and line.start is None
        if not awaited and (is_field or untimed or any(map(_closes, between))):
            return at - 1
    return len(labelled) - 1


def _closes(line: str) -> bool:
    return bool(RULE.fullmatch(line)) or is_the_end(line)


def _is_field(prefix: Prefix, counts: Counter[str]) -> bool:
    return counts[prefix.name] == 1 and is_heading(prefix.name, prefix.rest)


def _words(labelled: Labelled) -> int:
    return sum(len(line.text.split()) for line, _ in labelled)
