"""British spellings and their American forms, from the whisper-normalizer package."""

import json

from whosaid.text import tables


def american() -> dict[str, str]:
    """The package's table, less two entries that are no spellings and with a typo mended."""
    if found := tables.files(*tables.SPELLINGS):  # It takes 2 ms to read, its class 24 to import.
        table = json.loads(found[0].read_bytes())
    else:
        from whisper_normalizer.english import EnglishSpellingNormalizer

        table = EnglishSpellingNormalizer().mapping
    spellings = {word: form for word, form in table.items() if word not in ("mhm", "mmm")}
    return spellings | {"archaeology": "archeology"}


def pairs(listing: str) -> dict[str, str]:
    """A table from entries between commas, each a word and then what it becomes.

    >>> pairs("gonna going to, mr mister")
    {'gonna': 'going to', 'mr': 'mister'}
    """
    return {word: " ".join(rest) for word, *rest in map(str.split, listing.split(","))}
