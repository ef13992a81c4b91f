"""The user's terms: as they were listed, and as one set of rules normalizes them."""

import hashlib
import unicodedata
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

TERM_RATE = "term_error_rate"

TERM_COUNTS = ("ref_terms", "term_errors", "terms_invented", "terms_wrong_speaker")

NUMBERS = "numbers"
"""The category that needs no list, and the value of `terms` that asks for it alone."""

NO_CATEGORY = "terms"

Words = tuple[str, ...]


@dataclass(frozen=True)
class TermList:
    """It travels with every batch, so it is one text, which costs nothing to pickle or to hash."""

    text: str = ""
    """A line for each term and category, in sorted order. Empty for numbers alone."""
    file: str | None = field(default=None, compare=False)

    @classmethod
    def of(cls, entries: Iterable[tuple[str, str]], file: str | None = None) -> "TermList":
        """Neither order, repeats nor the case of a category make another list.

        >>> TermList.of([("b", "drugs"), (" a  c", ""), ("b", "Drugs")]).entries
        [('a c', 'terms'), ('b', 'Drugs')]
        """
        pairs = {(" ".join(term.split()), " ".join(kind.split())) for term, kind in entries}
        kinds = sorted({kind for _, kind in pairs}, key=lambda kind: (len(kind), kind))
        names = {_folded(kind): kind for kind in reversed(kinds)}
        lines = {f"{term}\t{names[_folded(kind)] or NO_CATEGORY}" for term, kind in pairs}
        return cls("\n".join(sorted(lines)), file)

    @property
    def entries(self) -> list[tuple[str, str]]:
        parts = (line.partition("\t") for line in self.text.splitlines())
        return [(term, category) for term, _, category in parts]

    @property
    def signed(self) -> str:
        return hashlib.sha256(self.text.encode()).hexdigest()[:8]


def _folded(category: str) -> str:
    return unicodedata.normalize("NFKC", category).casefold().rstrip(".")


class Term(NamedTuple):
    name: str | None
    """As it was listed. None stands for every number."""
    categories: tuple[str, ...]


class NumberWords(NamedTuple):
    """What numbers are made of, beside the words that begin with a digit."""

    names: frozenset[str]
    points: frozenset[str]
    """These are a part of a number between two of its words."""
    english: bool


@dataclass(frozen=True, eq=False)
class Lexicon:
    """The terms under the rules of some sessions."""

    terms: list[Term]
    """The listed ones, of which no two have the same words, and lastly the one for numbers."""
    by_letters: Mapping[str, Mapping[Words, int]]
    """Each form that a term takes and its position in `terms`, by its words without spaces."""
    beginnings: frozenset[str]
    """Every beginning of those letters."""
    is_one_word: Callable[[Words], bool] | None
    """Whether words mean the same when joined, if these rules overlook such spacing."""
    numbers: NumberWords | None
    """None if the list has a category of that name itself."""
    emptied: list[str]
    """The terms of which the rules leave nothing."""
    is_listed: bool
    """Without a list, the rate is that of the numbers."""
