"""`Name: words` in typed text and captions, where a colon in speech can look like a name."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from whosaid.formats.document import Document
from whosaid.model.segments import Segment

CLOCK = r"\d{1,3}:\d\d(?::\d\d)?(?:[.,]\d{1,6}(?![\d:]))?"

NUMBERED = re.compile(r"(?i:speaker|spkr?)[ _-]?(?:\d{1,4}|[A-Z?])")
"""A label that a system has made up."""

_TIME = rf"(?:{CLOCK}|\d{{1,6}}\.\d{{1,6}}s?)"
_PHONE = r"\+?\d[\d *()-]{5,20}\d"  # How Zoom names those who dial in.
_PREFIX = re.compile(
    rf"""(?:(?:>>|[-–—•>*]|\d{{1,5}}[.)])\s{{1,3}}|>>)?
    (?P<bold>\*\*|__|\*|)(?P<bracket>[\[(])?
    (?P<name>{_PHONE}|[^\W_](?:[^:：\[\]*?!"“”]|["“]\w{{1,20}}["”](?=\s\w)){{0,63}}?
        (?:\[[^\W\d][^:\[\]]{{0,30}}\])?)
    (?(bracket)[\])])(?:(?P=bold))?
    (?:\s{{0,3}}[(\[\s](?P<clock>{_TIME})(?:\s?[-–>]{{1,3}}\s?{_TIME})?
        (?:\s?[AP]M)?[)\]]?(?:(?P=bold))?)?
    \s{{0,3}}(?:：|:(?!//)(?!(?<=\d:)\d\d))(?:(?P=bold))?""",
    re.VERBOSE,
)
TAG = re.compile(r"[\[(<]((?i:speaker|spk)(?:[ _]|: ?)?[\w?]{1,12}|S\d\d?)[\])>](?!:)")
_ASIDE = re.compile(r"\s?[(\[]([^()\[\]\d]*+)[)\]]")
_PERSON = re.compile(
    r"speaker|\b(?:voice|caller|man|woman|male|female|child|person|participant|member|student|guest"
    r"|host|agent|customer|manager|doctor|nurse|patient|operator|interviewer|interviewee)s?$"
)
_PARTICLES = {"al", "bin", "da", "de", "del", "der", "di", "du", "la", "le", "of", "van", "von"}
_CLAUSE_WORDS = {
    *("i", "it", "is", "was", "were", "said", "says", "asked", "this", "that", "like"),
    *("with", "about"),
}
_OPENERS = {
    *("note", "remember", "first", "second", "third", "finally", "example", "question", "answer"),
    *("look", "listen", "so", "and", "but", "well", "okay", "ok", "yes", "no", "also", "again"),
    *("tip", "step", "one", "two", "three", "warning", "important", "reminder", "like", "quote"),
    *("at", "by", "problem", "result", "plus", "then", "next", "now", "basically", "honestly"),
    "meaning",
}
_STARTERS = {
    *("the", "you", "we", "he", "she", "they", "there", "what", "how", "why", "when", "if", "do"),
    *("yeah", "hello", "hi", "oh", "um", "uh", "right", "thanks", "thank", "good", "sure", "bye"),
    *("music", "applause", "laughter", "laughs", "silence", "noise", "inaudible", "mm-hmm"),
}


class Prefix(NamedTuple):
    name: str
    rest: str
    clock: str | None = None
    marked: bool = False
    """In bold or in brackets, as speech never is."""


def candidate(line: str) -> Prefix | None:
    """A line's opening, if it has the form of a name and a colon.

    >>> candidate("**Dr. Lee (00:12):** at 10:30")
    Prefix(name='Dr. Lee', rest='at 10:30', clock='00:12', marked=True)
    """
    if tag := TAG.match(line):  # As Deepgram and whisper.cpp write it.
        return Prefix(tag[1], line[tag.end() :].strip(), marked=True)
    if not (":" in line or "：" in line) or not (found := _PREFIX.match(line)):
        return None
    name, rest = " ".join(found["name"].split()), line[found.end() :].strip()
    return Prefix(name, rest, found["clock"], bool(found["bold"] or found["bracket"]))


def prefixes(document: Document, texts: Sequence[str], lines: Sequence[int]) -> list[Prefix | None]:
    """Each text's speaker, judged by how the whole file names its speakers."""
    found = list(map(candidate, texts))
    given = [prefix for prefix in found if prefix]
    counts = Counter(prefix.name for prefix in given)
    dense = len(given) >= 0.9 * len(texts)
    names = marked = {prefix.name for prefix in given if prefix.marked}
    if 2 * sum(prefix.marked for prefix in given) <= len(given):
        names = marked | _speakers(counts, dense, found[0] if found else None)
    folded = {name.casefold() for name in names}
    names = {name for name in counts if name.casefold() in folded}
    if not any(found[:3]) and sum(counts[name] for name in names) < 2:
        return [None] * len(found)

    established = not dense and max(counts.values(), default=0) > 2
    for prefix, line in zip(found[1:], lines[1:], strict=True):
        if prefix is None or prefix.marked:
            continue
        name = prefix.name
        if name in names and established and counts[name] == 1 and name[1:].isalpha():
            cause = "the word before the colon occurs only here, and was taken for a speaker"
        elif name not in names and _could_be_name(name) and not name.endswith(" by"):
            cause = "the words before the colon were taken for speech, not for a speaker"
        else:
            continue
        document.warn("doubtful_speaker", cause, line)
        break
    return [prefix if prefix and prefix.name in names else None for prefix in found]


def unify(document: Document, segments: Sequence[Segment]) -> None:
    """Give one spelling to names that were typed in several: "Ana", "ANA" and "Ana (laughs)"."""
    keys = {
        name: unicodedata.normalize("NFKC", name).casefold().rstrip(".:")
        for name in dict.fromkeys(segment.speaker for segment in segments)
        if name and name[1:]  # "a" and "A" may be two of a system's labels.
    }
    known = set(keys.values())
    forms = Counter(_ASIDE.sub("", key) for key in known)
    first: dict[str, str] = {}
    spelling = {}
    for name, key in keys.items():
        bare = _ASIDE.sub("", key)
        # "Ana (Sales)" and "Ana (Legal)" are two people, and a bare "Ana" may be either.
        same = bare in known and (forms[bare] == 2 or "".join(_ASIDE.findall(name)).islower())
        spelling[name] = first.setdefault(bare if same else key, name)
    if len(first) < len(spelling):
        respelled = [s for s in segments if spelling.get(s.speaker or "", s.speaker) != s.speaker]
        for segment in respelled:
            segment.speaker = spelling[segment.speaker or ""]
        cause = "names that differ only in case, punctuation or an aside were taken for one speaker"
        document.warn("speaker_spelling", cause, respelled[0].line)


def are_speakers(labels: Sequence[str]) -> bool:
    """Whether texts that no colon marks as speakers are all names, and take turns."""
    distinct = set(labels)
    return 0 < 3 * len(distinct) <= 2 * len(labels) and all(map(is_name, distinct))


def is_name(text: str) -> bool:
    """Whether a text is written as names are.

    >>> [is_name(text) for text in ("Ana de Silva (host)", "speaker 2", "Then I told Bob")]
    [True, True, False]
    """
    if re.fullmatch(_PHONE, text):
        return True
    words = re.sub(r"\([^()]*\)|\[[^\[\]]*\]", "", text).split()
    if len(words) == 2 and (words[1].isdigit() or len(words[1]) == 1):
        return True
    if len(words) == 1 and not words[0].isalpha():  # spk_0, or an address.
        return len(text) <= 40 and not re.search("[、。，]", text)
    if words and words[0].upper() == words[0].lower() and words[0].isalpha():
        return len(words) <= 3 and len(words[0]) <= 8  # A script without capitals.
    lower = [word for word in words if word.islower()]
    return 0 < len(words) <= 6 and len(lower) < len(words) and _PARTICLES.issuperset(lower)


def opens_speech(text: str) -> bool:
    """Whether a text starts as "Remember: ..." and "Step 2: ..." do."""
    return text.split()[0].lower().rstrip(",") in _OPENERS


def could_speak(text: str) -> bool:
    """Whether a text that no colon marks may be a speaker, and not how a sentence starts."""
    if len(text) == 1 or NUMBERED.fullmatch(text):
        return text != "I" and not text.islower()
    first = re.split(r"[\s'’]", text.lower())[0]
    is_word = first in _OPENERS or first in _CLAUSE_WORDS or first in _STARTERS
    return is_name(text) and not (is_word and text.count(" ") < 1 + (not text.istitle()))


def _could_be_name(text: str) -> bool:
    words = text.lower().split()
    short = len(words) <= 3 and _CLAUSE_WORDS.isdisjoint(words)
    return short and text[0].isupper() and not opens_speech(text)


def _speakers(counts: Counter[str], dense: bool, first: Prefix | None) -> set[str]:
    names = {
        name
        for name, count in counts.items()
        if (is_name(name) and (not opens_speech(name) or ((dense or name.isupper()) and count > 1)))
        or (_could_be_name(name) and (count > 1 or name[-1].isdigit() or _PERSON.search(name)))
    }
    # Other labels ("doctor", "the caller") count where nearly every line has one, or the first.
    opening = first.name if first and first.name not in names else ""
    in_style = bool(opening) and (opening.islower() or counts[opening] > 1 or not names)
    if dense or in_style:
        names |= {
            name
            for name, count in counts.items()
            if len(name.split()) <= ((5 if count > 1 else 3) if dense else 2)
            and _CLAUSE_WORDS.isdisjoint(name.lower().split())
            and (count > 1 or name.lower() != name.upper())
            and (in_style or count > 1 or not opens_speech(name))
        }
    return names
