"""What WebVTT and SRT share: timed cues, with speakers in voice tags or before a colon."""

import html
import re
from collections.abc import Iterator
from itertools import pairwise, takewhile

from whosaid.formats import load, names, repeats
from whosaid.formats.cue_repeats import Cue, plain_text, shown_once
from whosaid.formats.document import Document
from whosaid.formats.rows import label, seconds
from whosaid.formats.text.layouts import captions_with_colons
from whosaid.formats.text.sections import is_appendix
from whosaid.formats.text.trailing import names_first
from whosaid.model.segments import Segment

# Between the times stands an arrow, or in YouTube's SBV a comma.
TIMING = re.compile(
    r"\s*+(\d[\d:.,]*+(?=\s*+-->)|\d:\d\d:\d\d\.\d{3}(?=,\d:\S++$))"
    r"(?:\s*+-->\s*+|,)(\d[\d:.,]*+)(?:\s|$)"
)

_BROKEN_TIMING = re.compile(r"\s*+(?:[-\d:.,]++\s*+-->|\d++:\d\d:\d\d[.,]\d++\s*+(?:[-–—→>]|$))")
_VOICE = re.compile(r"<v(?:\.[^\s<>]*+)?\s([^<>]*+)>")
_NOT_CUE = re.compile(r"(?:NOTE|STYLE|REGION|WEBVTT)(?:\s|$)")


def read(document: Document) -> list[Segment]:
    document.expect(load.TYPED_LINE, document.text.count("-->") + document.text.count("<v") // 2)
    document.expect(load.CUE_LINE, document.text.count("\n"))
    cues = shown_once(document, list(_cues(document)))
    if any(_VOICE.search(line) for cue in cues for line in cue.lines):
        segments = [segment for cue in cues for segment in _voiced(cue)]
        names_every_cue = "</v>" in document.text
    else:
        segments, names_every_cue = _prefixed(document, cues), False
    names.unify(document, segments)
    # Some tools name a speaker only at a change; with the others, an unnamed cue has no speaker.
    named = [segment.speaker for segment in segments]
    named_again = any(a and a == b for a, b in pairwise(named))
    if not names_every_cue and not (named_again and 4 * named.count(None) < len(named)):
        for previous, segment in pairwise(segments):
            segment.speaker = segment.speaker or previous.speaker
    return repeats.said_once(document, [segment for segment in segments if segment.text])


def _cues(document: Document) -> Iterator[Cue]:
    lines = [line.strip() for line in document.each_line()]
    timings = [index for index, line in enumerate(lines) if TIMING.match(line)]
    for number, line in enumerate(lines, 1):
        if _BROKEN_TIMING.match(line) and not TIMING.match(line):
            raise document.error("a cue's times must be `start --> end`", number)
    numbered = bool(timings) and timings[0] > 0 and lines[timings[0] - 1].isdigit()
    del lines[_end_of_cues(document, lines, timings) :]
    for index, following in pairwise([*timings, len(lines)]):
        body = lines[index + 1 : following]
        if following < len(lines) and body:
            after_blank = len(body) > 1 and not body[-2]
            if after_blank or (numbered and body[-1].isdigit()):
                body.pop()  # The next cue's id.
        times = TIMING.findall(lines[index])[0]
        try:
            start, end = (seconds(time.replace(",", ".")) or 0.0 for time in times)
        except ValueError as error:
            raise document.error(f"the time {error}", index + 1) from None
        # After the times stand settings such as `align:left`, or in some tools a name.
        after = TIMING.sub("", lines[index], count=1).strip()
        name = [f"{after}:"] if after and ":" not in after and names.could_speak(after) else []
        yield Cue(index + 1, start, end, name + _payload(body))


def _end_of_cues(document: Document, lines: list[str], timings: list[int]) -> int:
    """Where the last cue ends: a table, a summary or a footer may follow it, under a blank line."""
    body = range(timings[-1] + 1 if timings else len(lines), len(lines))
    paragraphs = [at for at in body[1:] if lines[at] and not lines[at - 1]]
    paragraphs = paragraphs if paragraphs and lines[body[0]] else paragraphs[1:]
    for at in paragraphs[:20]:
        if _NOT_CUE.match(lines[at]):
            continue
        if is_appendix(list(takewhile(bool, lines[at : at + 5]))):
            document.leave_out("a footer", sum(len(line.split()) for line in lines[at:]))
            cause = "what follows the last cue was taken for a footer and left out"
            document.warn("footer_skipped", cause, at + 1)
            return at
    # Speech runs on past a blank line now and then, but not for longer than any cue lasts.
    rest = _payload(["-->", "", *lines[paragraphs[0] :]])[1:] if paragraphs else []
    longest = max((b - a for a, b in pairwise(timings)), default=len(lines))
    if len(rest) > max(longest, 3):
        cause = "has text after its last cue, which may be speech or notes; delete it or time it"
        raise document.error(cause, paragraphs[0] + 1)
    return len(lines)


def _payload(body: list[str]) -> list[str]:
    """A cue's lines. Text after a blank line is kept, unless it is a comment or a cue's number."""
    kept: list[str] = []
    skipping = False
    for previous, line in pairwise(["-->", *body]):
        if not previous:
            skipping = bool(_NOT_CUE.match(line) or (kept and line.isdigit()))
        if line and not skipping:
            kept.append(line)
    return kept


def _voiced(cue: Cue) -> Iterator[Segment]:
    before, *parts = _VOICE.split(" ".join(cue.lines))
    voices = [(None, before)] if any(map(str.isalnum, plain_text(before))) else []
    for voice, text in (*voices, *zip(parts[::2], parts[1::2], strict=True)):
        speaker = voice and label(html.unescape(voice))
        yield Segment(speaker, plain_text(text), cue.start, cue.end, line=cue.line)


def _prefixed(document: Document, cues: list[Cue]) -> list[Segment]:
    texts = [[plain_text(line) for line in cue.lines] or [""] for cue in cues]
    firsts = captions_with_colons([lines[0] for lines in texts])
    found = names.prefixes(document, firsts, [cue.line for cue in cues])
    if not any(found) and (moved := names_first(list(map(" ".join, texts)))):
        texts, found = [[text] for text in moved], list(map(names.candidate, moved))
        found = [prefix if prefix and prefix.marked else None for prefix in found]
    if not any(found):  # Teams' documents and Meet's captions give the name a line of its own.
        above = [re.sub(r"^\((.*)\)$", r"\1", lines[0]) if lines[1:] else "" for lines in texts]
        if 10 * above.count("") < len(above) and _are_names(above, texts):
            found = [names.Prefix(name, "") if name else None for name in above]
    known = {prefix.name for prefix in found if prefix}
    segments = []
    for cue, (first, *rest), prefix in zip(cues, texts, found, strict=True):
        turns = [(prefix.name, [prefix.rest]) if prefix else (None, [first])]
        for line in rest:  # A second speaker may start on a line of their own.
            other = names.candidate(line)
            if other and (other.name in known or (prefix and _is_new_name(other.name))):
                turns.append((other.name, [other.rest]))
            else:
                turns[-1][1].append(line)
        segments += [
            Segment(name, " ".join(said).strip(), cue.start, cue.end, line=cue.line)
            for name, said in turns
        ]
    return segments


def _are_names(above: list[str], texts: list[list[str]]) -> bool:
    """Whether the cues' first lines are names, and not the start of captions in capitals."""
    labels = list(filter(None, above))
    shouted = all(line.isupper() for lines in texts for line in lines)
    all_names = not shouted and all(map(names.could_speak, labels))
    return all_names or names.are_speakers(labels)


def _is_new_name(name: str) -> bool:
    return names.is_name(name) and not names.opens_speech(name)
