"""Contracted verbs, written out. Only the next word tells "is" from "has" or from a genitive."""

# ruff: noqa: SIM905

import re

from whosaid.text.english import marks

_ENDINGS = {"n't": "not", "'ll": "will", "'re": "are", "'ve": "have", "'m": "am"}
_ENDINGS |= {"'d": marks.VERB + "would"}
_ENDING = re.compile(rf"(?<=[a-z])({'|'.join(_ENDINGS)}|'s)$")
_ASKING = {"how", "where", "why", "when"}
_PRONOUNS = _ASKING | {"he", "she", "it", "that", "this", "there", "here", "what", "who", "which"}
_PRONOUNS |= {"everything", "something", "nothing", "anything"}
_AUXILIARIES = set(
    "is are was were do does did has have had could would should must might need ought".split()
)

# "It's done" and "it's made" are mostly passive, so "has" goes by a shorter list than "had".
_AFTER_HAS = """been got gotten had become come happened gone seemed
    (?:done|made|taken|given|lost|seen)\\s+(?:a|an|the|it|me|us|him|them|some)"""
_AFTER_HAD = """been got gotten had gone better begun bought broken brought caught chosen done
    driven eaten fallen felt forgotten found given grown heard held kept known left lost made meant
    met paid said seen sent sold spent spoken taken thought told understood won written
    (?!(?:ne|fe|spe|proce|succe|exce|inde|emb|sh)ed\\b)[a-z]+ed"""
_ADVERBS = "not|never|just|already|always|also|only|ever|all|really|actually|probably|still"
_HAS, _HAD = (
    re.compile(
        rf"{marks.VERB}{verb}(?=(?:\s+\w+\s+{marks.VERB}{verb}){{0,3}}"  # "It's, it's been."
        rf"\s+(?:(?:{_ADVERBS})\s+)*+(?:{'|'.join(cues.split())})(?!\S))"
    )
    for verb, cues in (("is", _AFTER_HAS), ("would", _AFTER_HAD))
)
_NOUN = re.compile(
    rf"{marks.GENITIVE}'?s(?=\s+(?:(been|got|gotten|had)|a|an|the|not|going|just|also|already|always"
    r"|really|probably|still|actually|definitely|in|on|at|here|there|too|so|fine|ok|all|quite"
    r"|getting|like|pretty|kind|sort|never|now|no|up|out|about|my|your|his|her|our|their)(?!\S))"
)


def split(word: str) -> tuple[str, list[str]]:
    """A word without the verbs that hang on it, and those verbs.

    >>> split("should've")
    ('should', ['have'])
    """
    match = _ENDING.search(word)
    if not match or word.count("'") > 3:
        return word, []
    stem, ending = word[: match.start()], match[0]
    if ending == "'s":
        return (stem, [marks.VERB + "is"]) if stem in _PRONOUNS else (word, [])
    if ending == "n't" and stem not in _AUXILIARIES:
        return word, []
    return stem, ["did" if ending == "'d" and stem in _ASKING else _ENDINGS[ending]]


def with_perfect(marked: str) -> str:
    """Make "it has been" of "it's been", and "I had seen" of "I'd seen"."""
    marked = _HAS.sub("has", marked)
    if "would" in marked:
        marked = _HAD.sub("had", marked)
    return marked.replace(marks.VERB, "")


def with_verb(marked: str) -> str:
    """Make "the battery is not" of "the battery's not"."""
    return _NOUN.sub(lambda match: " has" if match[1] else " is", marked)
