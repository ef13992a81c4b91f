"""Names that no colon marks. A layout counts only if it is the file's habit."""

import re
from collections import Counter
from collections.abc import Sequence

from whosaid.formats import names
from whosaid.formats.text.lines import CLOCK, TO, Line, time_of
from whosaid.formats.text.trailing import names_first

Labels = dict[int, re.Match[str]]
"""The names that start lines, by the lines' positions."""

_NAME = r"(?P<name>[^\W_][^\[\]()<>{}【】*:|\t]{0,40}?(?: \([^()]{1,60}\))?)"
_AT = (
    rf"(?:\s{{0,8}}[-–—|•·@]?\s{{0,3}}[\[(_*]{{0,2}}"
    rf"(?P<clock>{CLOCK})(?:{TO}{CLOCK})?[\])_*]{{0,2}})"
)
_IN_BRACKETS = re.compile(
    rf"(?:[\[(<{{【]|\*\*){_NAME}(?:[\])>}}]|\*\*|(?P<wide>】)){_AT}?(?:\s++[-–—]?\s*+|$|(?(wide)|(?!)))"
)
_BEFORE_A_TIME = re.compile(rf"(?:\*\*|[\[(])?{_NAME}{_AT}(?:\s++|$)")
_BEFORE_A_DASH = re.compile(rf"{_NAME}(?:\s[-–—|>=]{{1,2}}\s|[>|—]\s?|\t)\s*+")
_ALONE = re.compile(rf"(?:#{{1,6}} )?{_NAME}(?<![.?!,])$")
_BEFORE_A_STOP = re.compile(r"(?P<name>(?:[A-Z][a-z]++\.? )?[A-Z][A-Z'-]*+)\.\s++")
_FIRST_WORD = re.compile(r"(?P<name>(?i:speaker )?[^\W_][\w.-]{0,30}(?<!\.))\s++")
_INSIDE = re.compile(
    rf"(?<=\s)(?:{names.TAG.pattern}|(?P<name>(?i:speaker )?[A-Z\d]\w{{0,20}}):\s)"
)


def with_colons(lines: list[Line]) -> list[Line]:
    """Rewrite the names as a marked `Name:`, if the file has another way to give them.

    >>> [line.text for line in with_colons([Line(1, "Ana | hi"), Line(2, "Bo | yes")])]
    ['**Ana:** hi', '**Bo:** yes']
    """
    colons = Counter(prefix.name for line in lines if (prefix := names.candidate(line.text)))
    with_colon = sum(count for name, count in colons.items() if names.is_name(name))
    if 2 * with_colon > len(lines):
        return lines
    marked = (_IN_BRACKETS, _BEFORE_A_TIME, _BEFORE_A_DASH, _ALONE)
    best = max(
        _third_column(lines),
        *(_marked(lines, layout) for layout in marked),
        *(_unmarked(lines, layout) for layout in (_BEFORE_A_STOP, _FIRST_WORD)),
        key=len,
    )
    if len(best) > with_colon:
        return _rewritten(lines, best)
    moved = None if with_colon > 1 else names_first([line.text for line in lines])
    return [a._replace(text=b) for a, b in zip(lines, moved, strict=True)] if moved else lines


def captions_with_colons(texts: Sequence[str]) -> list[str]:
    """The same for captions' first lines, where a name stands in brackets or before a dash."""
    lines = [Line(number, text) for number, text in enumerate(texts)]
    best = max(_marked(lines, _IN_BRACKETS), _marked(lines, _BEFORE_A_DASH), key=len)
    # In brackets on a line of its own, it is as likely a sound.
    return [
        line.text for line in _rewritten(lines, {} if any(map(_ends_line, best.values())) else best)
    ]


def may_hide_speakers(lines: Sequence[Line]) -> bool:
    """Whether a few lines of `start end Word ...` may have a speaker each, or none."""
    firsts = [line.text.partition(" ")[0] for line in lines if line.in_columns]
    could_speak = all(word.isalnum() and names.could_speak(word) for word in firsts)
    return 0 < len(firsts) == len(lines) < 10 and could_speak


def one_turn_a_line(lines: list[Line]) -> list[Line]:
    """Start a line at each name, if the file runs its turns together."""
    if not any(line.text.count(":") > 1 or line.text.count("[") > 1 for line in lines):
        return lines
    leading = [names.candidate(line.text) for line in lines]
    inside = [
        list(_INSIDE.finditer(line.text, len(line.text) - len(prefix.rest) if prefix else 0))
        for line, prefix in zip(lines, leading, strict=True)
    ]
    counts = Counter(match["name"] for matches in inside for match in matches)
    known = Counter(prefix.name for prefix in leading if prefix)
    if not known or counts.total() < known.total():
        return lines

    def starts_a_turn(match: re.Match[str]) -> bool:
        name = match["name"]
        if name is None or names.NUMBERED.fullmatch(name):
            return True
        expected = counts[name] > 1 or name in known or match.string[match.start() - 2] in ".?!"
        return expected and name[0].isalpha() and names.could_speak(name)

    result = []
    for line, matches in zip(lines, inside, strict=True):
        cuts = [match.start() for match in matches if starts_a_turn(match)]
        spans = zip([0, *cuts], [*cuts, None], strict=True)
        result += [line._replace(text=line.text[a:b].strip()) for a, b in spans]
    return result


def _marked(lines: Sequence[Line], layout: re.Pattern[str]) -> Labels:
    """Labels set off by marks: on most lines, or coming back, or each with a time."""
    found = _starting(lines, layout)
    counts = Counter(match["name"] for match in found.values())
    sure = {name for name in counts if counts[name] > 1 or names.NUMBERED.fullmatch(name)}
    if not found or (layout is _ALONE and _too_few_to_tell(counts)):
        return {}
    first = min(at for at, match in found.items() if match["name"] in sure or not sure)
    # A name on a line of its own accounts for the line under it too.
    share = sum(1 + _ends_line(match) for match in found.values()) / (len(lines) - first)
    recur = 3 * sum(counts[name] for name in sure) >= 2 * len(found)
    if len(counts) > 1 and (share == 1 or (recur and share > 0.5)):
        return {at: match for at, match in found.items() if at >= first - 2}  # Above is a title.
    clocks = (m.groupdict().get("clock") or lines[at].start is not None for at, m in found.items())
    if recur and all(clocks):
        return found
    # Among long turns, only names that come back count. In brackets they may be sounds.
    if not (recur and len(sure) > 1 and share > 0.15 and lines[first].text[0] not in "[(<"):
        sure = set(filter(names.NUMBERED.fullmatch, sure))
    return {at: match for at, match in found.items() if match["name"] in sure}


def _unmarked(lines: Sequence[Line], layout: re.Pattern[str]) -> Labels:
    """First words are labels if nearly every line has one, and a few of them keep coming back."""
    found = {at: match for at, match in _starting(lines, layout).items() if match["name"] != "I"}
    counts = Counter(match["name"] for match in found.values())
    if not found or len(found) <= 0.9 * (len(lines) - min(found)):
        return {}
    if all(map(names.NUMBERED.fullmatch, counts)):
        return found
    recur = 3 * sum(count for count in counts.values() if count > 1) >= 2 * len(found)
    few = 1 < len(counts) <= 2 + len(found) ** 0.5
    return found if recur and few and not _too_few_to_tell(counts) else {}


def _third_column(lines: Sequence[Line]) -> Labels:
    """In `start end speaker words`, the labels come back, or a sentence starts after each."""
    matches = (line.in_columns and _FIRST_WORD.match(line.text) for line in lines)
    found = {at: match for at, match in enumerate(matches) if match}
    labels = {match["name"] for match in found.values()}
    if len(found) < 0.9 * len(lines) or not all(names.could_speak(name.title()) for name in labels):
        return {}
    recur = len(labels) < min(len(found), 3 + len(found) ** 0.5)
    sentences = len(found) > 1 and all(m.string[m.end() :][:1].isupper() for m in found.values())
    marked = all(map(names.NUMBERED.fullmatch, labels)) or all("\t" in m[0] for m in found.values())
    return found if recur or sentences or marked else {}


def _starting(lines: Sequence[Line], layout: re.Pattern[str]) -> Labels:
    matches = {at: match for at, line in enumerate(lines) if (match := layout.match(line.text))}
    counts = Counter(match["name"] for match in matches.values())
    # In lower case, only a label that keeps coming back between marks is one.
    is_marked = layout in (_IN_BRACKETS, _BEFORE_A_DASH) and len(matches) > 0.9 * len(lines)
    speakers = {
        name
        for name, count in counts.items()
        if names.could_speak(name.title() if is_marked and count > 1 else name)
    }
    speakers.add("I")  # An interviewer.
    if is_marked:  # Whoever made the recording, in meeting tools.
        speakers.update(name for name in counts if name.lower() == "you" and counts[name] > 1)
    return {at: match for at, match in matches.items() if match["name"] in speakers}


def _too_few_to_tell(counts: Counter[str]) -> bool:
    """In a script without capitals any short line, or any first word, looks like a name."""
    is_cased = any(name.lower() != name.upper() or name[-1].isdigit() for name in counts)
    return not is_cased and counts.total() < 4 * len(counts)


def _ends_line(match: re.Match[str]) -> bool:
    return match.end() == len(match.string)


def _rewritten(lines: Sequence[Line], labels: Labels) -> list[Line]:
    result = list(lines)
    for at, match in labels.items():
        text, start = f"**{match['name'].strip()}:** {match.string[match.end() :]}", lines[at].start
        start = time_of(match.groupdict().get("clock")) if start is None else start
        result[at] = lines[at]._replace(text=text, start=start)
    return result
