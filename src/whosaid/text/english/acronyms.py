"""Spelled letters, joined into one word. The trouble is that "a" and "I" are words too."""

# ruff: noqa: SIM905

import re

# Needed only where the letters leave doubt: an "a" or "i" at an end, or a vowel before "'s".
_KNOWN = set(
    """abc abs ac ad adhd ai aka am ap api apr at atm atp av aws ceo cfo cia cio cpa cpu cto dna eta
    eu faq fbi fda gpa gpu gui hdmi ias ibm ic icu id ie iou ip ipa ipo iq ir irs isp it iv kpi la
    led mba mri nba nda ngo oem pda qa rna roi rsi sla suv tv ufo ui uk url usa usb vip""".split()
)
_AFTER_I = set(
    """am have had will would do did can could should was think thought mean guess know believe
    suppose just really want need like feel see said got agree hope""".split()
)
_AFTER_A = {"lot", "bit", "little", "few", "couple", "good", "very", "new"}
_RUN = re.compile(
    r" [a-z](?= [a-z](?:'?s)? )(?: [a-z](?= ))*+"
    r"(?P<plural> [a-z]'s| [b-hj-tv-z]s)?(?= (?P<next>\S*))"
)


def is_known(word: str) -> bool:
    return word in _KNOWN


def is_acronym(word: str) -> bool:
    """Whether a word can only be letters. Capitals do not count: many transcripts have none."""
    return word in _KNOWN or (len(word) > 1 and word.isascii() and not set(word) & set("aeiouy"))


def joined(text: str) -> str:
    """
    >>> joined("a t v and an a t m i think")
    'a t.v and an a.t.m i think'
    """
    return _RUN.sub(_join, f" {text} ").strip()


def _join(match: re.Match[str]) -> str:
    letters = match[0].split()
    if match["plural"] and len(letters) == 2 and not is_acronym(letters[0] + letters[1][0]):
        return match[0]
    start, end = 0, len(letters)
    if _ends_with_word(letters, match["next"]):
        end -= 1
    while end - start > 1 and _starts_with_word(letters[start : min(end, start + 6)]):
        start += 1
    run = letters[start:end]
    word = "".join(run)
    stammer = set(run) in ({"a"}, {"i"}) or (len(run) == 2 and letters[:2] == ["i", "a"])
    # In "a T Rex" the first is an article. Letters that the other side joins are joined later.
    article = len(run) == 2 and run[0] == "a" and word not in ("ai", "am")
    if article and not (word == "at" and match["next"] == "and"):
        return match[0]
    if len(run) < 2 or stammer or (len(run) == 2 and run[1] in "ai" and word not in _KNOWN):
        return match[0]
    if not match["plural"]:
        word = ".".join(run)  # With dots, it is read as letters even if it spells a hesitation.
    return " ".join(["", *letters[:start], word, *letters[end:]])


def _ends_with_word(letters: list[str], after: str) -> bool:
    word = "".join(letters)
    if letters[-1] not in ("a", "i"):
        return False
    complete = word[:-1] in _KNOWN or (len(word) > 3 and is_acronym(word[:-1]))
    return after in (_AFTER_I if word[-1] == "i" else _AFTER_A) or (complete and word not in _KNOWN)


def _starts_with_word(letters: list[str]) -> bool:
    first, second = letters[:2]
    word = "".join(letter[0] for letter in letters)
    if first not in "ai" or word in _KNOWN or (len(word) > 3 and word[:-1] in _KNOWN):
        return False
    if len(letters) == 2 or second in "ai":
        return True
    # Before a letter whose name starts with a vowel, the article would be "an".
    return second in "bcdgjkpqtuvwyz" if first == "a" else len(set(letters)) < len(letters)
