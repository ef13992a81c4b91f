"""The lines of a typed transcript, with their times taken off and their names before a colon."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from whosaid.formats import names
from whosaid.formats.rows import seconds

# Frames and a time of day say nothing of the recording's clock, but they are not speech either.
_CLOCK = rf"{names.CLOCK}(?:[:;-]\d\d?(?![\d:]))?(?: ?[AaPp][Mm]\b)?"
_TIME = rf"(?:{_CLOCK}|\d{{1,8}}(?:\.\d{{1,16}})?(?: ?s\b)?)"
_TO = r"(?:\s{0,3}(?:-->|->|[-–—,|~]|to)\s{0,3}|\s{1,8})"
STAMP = re.compile(
    rf"(?P<mark>[>*_`@-]{{0,3}} ?)(?P<open>\\?[\[(<{{#])? ?"
    rf"(?P<start>{_TIME})(?:{_TO}(?P<end>{_TIME}))?"
    rf"(?(open) ?\\?[\])>}}#](?:\([^()\s]*+\))?|(?![\w%]))"
    r"(?P<close>[*_`]{1,2})?(?:\s{0,3}[-–—|:](?=\s))?\s*+"
)

_NAME = r"(?P<name>[^\W_][^\[\]()<>{}*:|\t]{0,40}?(?: \([^()]{1,60}\))?)"
_AT = rf"(?:\s{{0,8}}[-–—|•·@]?\s{{0,3}}[\[(_*]{{0,2}}(?P<clock>{_CLOCK})"
_AT += rf"(?:{_TO}{_CLOCK})?[\])_*]{{0,2}})"
_LAYOUTS = [
    # Each with whether a file's every line being so is proof, even if no name comes back.
    (re.compile(rf"(?:[\[(<{{]|\*\*){_NAME}(?:[\])>}}]|\*\*){_AT}?(?:\s++[-–—]?\s*+|$)"), True),
    (re.compile(rf"(?:\*\*|[\[(])?{_NAME}{_AT}(?:\s++|$)"), True),
    (re.compile(rf"{_NAME}(?:\s[-–—|>=]{{1,2}}\s|[>|—]\s?|\t)\s*+"), True),
    (re.compile(rf"(?:#{{1,6}} )?{_NAME}(?<![.?!,])$"), True),
    (re.compile(r"(?P<name>(?:[A-Z][a-z]++\.? )?[A-Z][A-Z'-]*+)\.\s++"), False),
    (re.compile(rf"(?P<name>{names.NUMBERED.pattern}|[^\W_][\w-]{{0,30}})\s++"), False),
]
_FIELD = re.compile(r"(?P<name>(?i:speaker )?[^\W_][\w.-]{0,30}(?<!\.))\s++")
_INLINE = re.compile(rf"(?<=\s)(?=(\[?{names.NUMBERED.pattern}\]?:|[A-Z]\w{{0,20}}:)\s)")
_INLINE_TAG = re.compile(rf"(?<=\s)(?=\[{names.NUMBERED.pattern}\])")


class Line(NamedTuple):
    number: int
    text: str
    start: float | None = None
    end: float | None = None
    in_columns: bool = False
    """Whether it began with two bare numbers, after which a speaker may stand unmarked."""


def parse(numbered: Iterable[tuple[int, str]]) -> list[Line]:
    """
    >>> [line[1:4] for line in parse(enumerate(["0.5 2 Ana | hi", "2 3.5 Bo | yes"]))]
    [('Ana: hi', 0.5, 2.0), ('Bo: yes', 2.0, 3.5)]
    """
    lines = _with_colons(list(_timed(list(numbered))))
    return _split_inline([line for line in lines if not re.match(r"#{1,6}(\s|$)", line.text)])


def with_marked_names(texts: Sequence[str]) -> list[str]:
    """Captions' first lines, with names in brackets or before a dash rewritten as `Name:`."""
    numbered = [Line(number, text) for number, text in enumerate(texts)]
    for layout, _ in (_LAYOUTS[0], _LAYOUTS[2]):
        found = _labels(numbered, layout, is_marked=True)
        if found and all(match.string[match.end() :] for match in found.values()):
            return [_renamed(found[at]) if at in found else text for at, text in enumerate(texts)]
    return list(texts)


def _renamed(match: re.Match[str]) -> str:
    return f"**{match['name'].strip()}:** {match.string[match.end() :]}"


def time_of(text: str | None) -> float | None:
    found = re.match(rf"{names.CLOCK}|[\d.]+", text or "")
    return seconds(found[0]) if found else None


def _timed(texts: Sequence[tuple[int, str]]) -> Iterator[Line]:
    stamps = [_stamp(text) for _, text in texts]
    is_habit = 2 * sum(map(bool, stamps)) >= max(len(texts), 3)
    above: tuple[float | None, float | None] = None, None
    for (number, text), stamp in zip(texts, stamps, strict=True):
        times, in_columns = above, False
        if stamp:
            rest = text[stamp.end() :]
            if rest and not stamp["close"] and stamp["mark"].startswith(("**", "__")):
                rest = stamp["mark"].strip() + rest
            prefix = names.candidate(rest)
            named = names.is_name(prefix.name if prefix else rest[:80]) and rest[-1:] not in ".?!"
            # Speech may start with a time of day too.
            exact = ":" in (stamp["end"] or "") or "." in stamp["start"]
            if stamp["open"] or not rest or is_habit or named or prefix or (stamp["end"] and exact):
                text, times = rest, (time_of(stamp["start"]), time_of(stamp["end"]))
                in_columns = bool(stamp["end"]) and not stamp["open"] and ":" not in stamp["start"]
        if text:
            yield Line(number, text, *times, in_columns)
        above = (None, None) if text else times


def _stamp(text: str) -> re.Match[str] | None:
    """A clock reading, a decimal number in brackets, or two numbers that make a span."""
    stamp = STAMP.match(text)
    if not stamp or ":" in stamp["start"]:
        return stamp
    if stamp["end"]:
        start, end = time_of(stamp["start"]) or 0.0, time_of(stamp["end"]) or 0.0
        return stamp if start <= end else None
    return stamp if stamp["open"] and not stamp["start"].isdigit() else None


def _with_colons(lines: list[Line]) -> list[Line]:
    """Rewrite names as `Name:`, if the file has another way to give them."""
    colons = Counter(prefix.name for line in lines if (prefix := names.candidate(line.text)))
    to_beat = sum(count for name, count in colons.items() if names.is_name(name))
    if 2 * to_beat > len(lines):
        return lines
    best = _third_column(lines)
    for layout, is_marked in _LAYOUTS:
        found = _labels(lines, layout, is_marked)
        if len(found) > max(len(best), to_beat):
            best = found
    for at, match in best.items():
        start = lines[at].start
        lines[at] = lines[at]._replace(
            text=_renamed(match),
            start=time_of(match.groupdict().get("clock")) if start is None else start,
        )
    return lines


def may_hide_speakers(lines: Sequence[Line]) -> bool:
    """Whether a few lines of `start end Word ...` may have a speaker each, or none."""
    firsts = [line.text.partition(" ")[0] for line in lines if line.in_columns]
    return 0 < len(firsts) == len(lines) < 10 and all(
        w.isalnum() and names.could_speak(w) for w in firsts
    )


def _third_column(lines: Sequence[Line]) -> dict[int, re.Match[str]]:
    """In `start end speaker words`, the labels come back, or a sentence starts after each."""
    found = {
        at: m for at, line in enumerate(lines) if line.in_columns and (m := _FIELD.match(line.text))
    }
    labels = {match["name"] for match in found.values()}
    if len(found) < 0.9 * len(lines) or not all(names.could_speak(name.title()) for name in labels):
        return {}
    recur = len(labels) < min(len(found), 3 + len(found) ** 0.5)
    sentences = sum(match.string[match.end() :][:1].isupper() for match in found.values())
    marked = all(map(names.NUMBERED.fullmatch, labels)) or all("\t" in m[0] for m in found.values())
    return found if recur or marked or (found and sentences == len(found) > 1) else {}


def _labels(
    lines: Sequence[Line], layout: re.Pattern[str], is_marked: bool
) -> dict[int, re.Match[str]]:
    """The lines that start with a name in one layout, if the file shows that to be its habit."""
    matches = {at: match for at, line in enumerate(lines) if (match := layout.match(line.text))}
    counts = Counter(match["name"] for match in matches.values())
    speakers = {
        name for name in counts if names.could_speak(name) or (name, is_marked) == ("I", True)
    }
    sure = {name for name in speakers if counts[name] > 1 or names.NUMBERED.fullmatch(name)}
    found = {at: match for at, match in matches.items() if match["name"] in speakers}
    # In a script without capitals any short line, or any first word, looks like a name.
    is_cased = any(name.lower() != name.upper() or name[-1].isdigit() for name in speakers)
    is_bare = not is_marked or any(match[0] == match["name"] for match in found.values())
    if is_bare and not is_cased and len(found) < 4 * len(speakers):
        return {}
    if not found:
        return {}
    first = min(at for at, match in found.items() if match["name"] in sure or not sure)
    # A name on a line of its own accounts for the line under it too.
    covered = sum(1 + (match.end() == len(lines[at].text)) for at, match in found.items())
    share = covered / (len(lines) - first)
    recur = 3 * sum(counts[name] for name in sure) >= 2 * len(found)
    if not is_marked:
        few = len(speakers) <= 2 + len(found) ** 0.5
        numbered = all(map(names.NUMBERED.fullmatch, speakers))
        return found if share > 0.9 and (numbered or (recur and few and len(speakers) > 1)) else {}
    if (share == 1 and len(speakers) > 1) or (recur and share > 0.5 and len(speakers) > 1):
        return {at: m for at, m in found.items() if at >= first - 2 or m["name"] in sure}
    timed = all(
        m.groupdict().get("clock") or lines[at].start is not None for at, m in found.items()
    )
    plain = all(map(names.NUMBERED.fullmatch, sure)) or (len(sure) > 1 and share > 0.15)
    if recur and (timed or (plain and not lines[first].text.startswith(("[", "(", "<")))):
        return {at: m for at, m in found.items() if timed or m["name"] in sure}
    return {at: m for at, m in found.items() if names.NUMBERED.fullmatch(m["name"])}


def _split_inline(lines: list[Line]) -> list[Line]:
    """Start a line at each name, if the file runs its turns together."""
    if not any(line.text.count(":") > 1 or line.text.count("[") > 1 for line in lines):
        return lines
    leading = [prefix.name for line in lines if (prefix := names.candidate(line.text))]
    if not leading or len(leading) > 0.5 * sum(
        line.text.count(":") + line.text.count("[") for line in lines
    ):
        return lines
    inside = Counter(label for line in lines for label in _INLINE.findall(line.text))
    known = {f"{name}:" for name in leading}

    def pieces(text: str) -> Iterator[str]:
        cuts = [match.start() for match in _INLINE_TAG.finditer(text)]
        for match in _INLINE.finditer(text):
            label = match[1]
            expected = label in known or inside[label] > 1 or text[match.start() - 2] in ".?!"
            if names.NUMBERED.search(label) or (
                inside.total() >= len(leading) and expected and names.could_speak(label[:-1])
            ):
                cuts.append(match.start())
        own = len(text) - len(first.rest) if (first := names.candidate(text)) else 0
        cuts = [at for at in sorted(set(cuts)) if at > own]
        cuts = [at for at in cuts if text[max(at - 8, 0) : at].lower() != "speaker "]
        return (text[a:b].strip() for a, b in zip([0, *cuts], [*cuts, None], strict=True))

    return [line._replace(text=text) for line in lines for text in pieces(line.text)]
