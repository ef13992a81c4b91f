"""Which rules suit a session: from a language's name or code, or else from its text."""

# ruff: noqa: SIM905

import re
import zlib
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache
from heapq import nsmallest
from itertools import islice
from typing import TypeVar

Said = tuple[Sequence[str], Sequence[str | None]]
"""A session's reference: its texts, and the language that each is said to be in."""

USUAL = "english"
"""For a text that does not show its language, unless its corpus does."""

_IN_DOUBT = ""
_SAMPLE = 32
_T = TypeVar("_T")

_RULES = {"en": "english", "zh": "chinese", "ko": "korean", "tr": "turkish", "az": "turkish"}
# What corpora write that is no name or code of ISO 639, and English, to spare loading those.
_ALIASES = {"english": "en", "eng": "en", "en": "en", "mandarin": "zh", "cantonese": "zh"}
_ALIASES |= {"greek": "el", "farsi": "fa", "iw": "he", "jw": "jv", "deutsch": "de"}

_WINDOWS, _WINDOW = 5, 200
_ENGLISH = frozenset(
    """the and you that it this they what with not but yeah yes it's that's i'm don't there your our
    she his from would know think about please thanks thank hello right how if been were which
    mm-hmm uh-huh""".split()
)
# Nothing here is also a usual English word or name.
_FOREIGN = frozenset(
    """le les des une est et je tu nous vous ils elle pas que qui dans avec sur mais c'est ce cette
    oui suis sont j'ai du au aux bonjour merci de la un en il ne der das und ist nicht ich wir sie
    ein eine zu mit auf auch sind haben habe dem aber wie es noch guten danke el los las una por
    para pero muy como esta este estoy lo se su hola gracias bueno porque usted che di non sono
    della questo anche siamo gli ciao grazie uma os com eu isso muito obrigado het een ik niet dat
    zijn wij ook maar voor och att det jag inte og ikke jeg har som nie jest tak czy jak bir bu ve
    ama evet yang ini itu tidak saya kami untuk dengan ja ei mutta ovat olen ang mga ako ng kwa
    katika hai nahi mein nein genau bitte""".split()
)
_SOUNDS = {"uh", "um", "er", "erm", "hmm", "mm", "em", "okay", "ok"}
_LOANS = {"café", "résumé", "naïve", "fiancé", "fiancée", "cliché", "déjà", "façade", "jalapeño"}
_TAG = re.compile(r"\[[^\[\]]*\]|<[^<>\s]*>")
_WORD = re.compile(r"[^\W\d_]+(?:['-][^\W\d_]+)*")
# Each match stands for about one word. Together they cover the scripts that are not Latin.
_SCRIPTS = {
    "korean": "[\uac00-\ud7af]{1,3}|[\u1100-\u11ff]{1,7}",
    "kana": "[\u3041-\u30ff\uff66-\uff9f]{1,2}",
    "chinese": "[\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff]{1,2}",
    "general": "[\u0370-\u0dff\u10a0-\u10ff\u1200-\u177f\u1f00-\u1fff\ufb1d-\ufdff\ufe70-\ufefc]+"
    "|[\u0e00-\u109f\u1780-\u18af]{1,4}",
}


@lru_cache(maxsize=256)
def of_name(name: str) -> str | None:
    """The rules for a language's English name or its tag. None if it names no one language.

    >>> [of_name(name) for name in ("en-GB", "German", "cmn_Hans", "unknown")]
    ['english', 'general', 'chinese', None]
    """
    first = re.split(r"[-_(]", name)[0].strip().lower()
    if code := _ALIASES.get(first) or ("en" if first.endswith(" english") else None):
        return _RULES.get(code, "general")
    from iso639 import Lang, is_language

    known = next(filter(is_language, (first, first.title())), None)
    if known is None or (found := Lang(known)).scope() == "Special":  # Such as "und" and "mul".
        return None
    return _RULES.get((found.macro() or found).pt1, "general")


def sample(sessions: Iterable[tuple[str, _T]]) -> list[tuple[str, _T]]:
    """Some of the sessions, drawn by their ids: a sample of samples is the sample of them all."""
    return nsmallest(_SAMPLE, sessions, key=lambda one: (zlib.crc32(one[0].encode()), one[0]))


def opening(texts: Iterable[str], named: str | None = None) -> Said:
    """Enough of a session for `of_corpus`."""
    return [" ".join([text[:_WINDOW] for text in islice(texts, 20)])[: 2 * _WINDOW]], [named]


def of_corpus(sessions: Iterable[Said]) -> str:
    """The rules that most sessions show that they need. The others then follow these.

    >>> of_corpus([(["Er war da."], ()), (["Das ist nicht gut."], ()), (["Okay."], ())])
    'general'
    """
    votes = Counter(of_session(*session, usual=_IN_DOUBT) for session in sessions)
    del votes[_IN_DOUBT]
    return max(sorted(votes), key=lambda rules: (votes[rules], rules == USUAL), default=USUAL)


def of_session(texts: Sequence[str], named: Sequence[str | None] = (), usual: str = USUAL) -> str:
    """The rules for a reference's texts, given the language that each is said to be in."""
    names = {*named}
    if len(names) > 1:
        said = Counter[str | None]()
        for name, text in zip(named, texts, strict=True):
            said[name and of_name(name)] += len(text)
        rules = max(filter(None, said), key=lambda one: (said[one], one), default=None)
    else:
        rules = next((of_name(name) for name in names if name), None)
    return rules or of_text(" ".join(texts), usual)


def of_text(text: str, usual: str = USUAL) -> str:
    """The rules for a raw text, or the `usual` ones if it does not show its language.

    >>> [of_text(text) for text in ("Nous avons fini.", "Merci, said José.", "我们用 Python")]
    ['general', 'english', 'chinese']
    """
    if len(text) > _WINDOWS * _WINDOW:
        starts = range(0, len(text) - _WINDOW + 1, (len(text) - _WINDOW) // (_WINDOWS - 1))
        text = " ".join([text[start : start + _WINDOW] for start in starts])
    if text.isascii():
        tokens = text.lower().split()
        if 10 * sum(map(_ENGLISH.__contains__, tokens)) > len(tokens):
            return "english"  # Most English is settled here, at little cost.
    text = _TAG.sub(" ", text).replace("’", "'")
    words = [word for word in _WORD.findall(text) if word[0] < "\u0370" or "Ḁ" <= word[0] <= "ỿ"]
    english = sum(word.lower() in _ENGLISH for word in words)
    found = _of_script(text, len(words), english) or _of_latin(words, english, usual)
    return found or ("english" if usual == "english" or _all_english(words) else usual)


def tally(sessions: Iterable[str], rules: Iterable[str]) -> dict[str, int]:
    """For each of the rules, a sum that tells which sessions got them. Batches' sums add up."""
    sums: dict[str, int] = {}
    for id, name in zip(sessions, rules, strict=False):
        sums[name] = sums.get(name, 0) + zlib.crc32(id.encode())
    return sums


def _of_script(text: str, latin: int, english: int) -> str | None:
    if text.isascii():
        return None
    found = {script: re.findall(pattern, text) for script, pattern in _SCRIPTS.items()}
    if latin or len(found["general"]) > 1:  # A name in Greek or Cyrillic says nothing.
        found["general"] = [word for word in found["general"] if not word.istitle()]
    words = {script: len(matches) for script, matches in found.items()}
    other = sum(words.values())
    if other <= english or 4 * other < latin:
        return None
    # Japanese is written with Chinese characters too.
    kana = words.pop("kana")
    words["general"] += kana + (words.pop("chinese") if 5 * kana > words["chinese"] else 0)
    return max(words, key=words.__getitem__)


def _of_latin(words: list[str], english: int, usual: str) -> str | None:
    # Names say nothing about a language, so only what is not capitalized counts as evidence.
    plain = [word.lower() for word in words if not word.istitle()]
    plain = [word for word in plain if word not in _SOUNDS]
    if 10 * english > len(words):
        return "english"
    if not plain:
        return None
    import pycld2

    foreign = {word.lower() for word in words[:1]}.union(plain) & _FOREIGN
    foreign |= {word for word in plain if not word.isascii()} - _LOANS
    code = pycld2.detect(" ".join(words), isPlainText=True)[2][0][1]
    # The detector errs on a few words and has no answer for fewer, so the words must bear it out.
    if code == "en":
        return "english" if len(plain) >= 8 else None
    if code == "un":
        is_foreign = len(foreign) >= 3 or (len(foreign) > 0 and _share_unknown(plain) > 0.5)
        if english or not is_foreign:
            return None
        return "turkish" if usual == "turkish" else "general"
    needed = 0.15 if foreign or len(plain) >= 8 else 0.5
    if len(foreign) < 2 and (len(foreign) + len(plain) < 2 or _share_unknown(plain) <= needed):
        return None
    return "turkish" if _RULES.get(code) == "turkish" else "general"


def _all_english(words: list[str]) -> bool:
    said = [word for word in map(str.lower, words) if word not in _SOUNDS]
    return bool(said) and _FOREIGN.isdisjoint(said) and _share_unknown(said) == 0


def _share_unknown(words: list[str]) -> float:
    from whosaid.text import dictionary

    parts = [part for word in words for part in word.partition("'")[0].split("-")]
    return 1 - sum(dictionary.has(part) or part in _LOANS for part in parts) / len(parts)
