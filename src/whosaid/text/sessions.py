"""Normalizing both sides of some sessions, each session under the rules of its reference."""

from collections.abc import Callable, Hashable, Sequence
from itertools import groupby
from typing import TYPE_CHECKING, Any, NamedTuple

from whosaid import text
from whosaid.model import brackets
from whosaid.text import tokenwise
from whosaid.text.speech import Speech

if TYPE_CHECKING:
    from whosaid.text.fitting import Reference


class Side(NamedTuple):
    """Raw texts and who said them, in spoken order, session after session."""

    speakers: Sequence[Hashable]
    texts: list[str]
    spans: Sequence[tuple[int, int]]
    """Of each session's."""


class Rules:
    """Give it the reference first, and then any number of hypotheses of the same sessions."""

    def __init__(
        self,
        normalizer: str | Callable[..., Any],
        replacements: text.Replacements,
        chosen: Sequence[str] = (),
    ) -> None:
        self._normalizer, self._replacements = normalizer, replacements
        self.chosen = chosen
        """For each session, what `auto` chose. Empty under any other normalizer."""
        self._references: dict[int, Reference] = {}

    def name(self, session: int) -> str | None:
        """A session's rules; None for a function of the user's."""
        name = self.chosen[session] if self.chosen else self._normalizer
        return name if isinstance(name, str) else None

    def function(self, name: str | None) -> text.Normalizer:
        """What these rules do to a text that stands alone."""
        return text.load(name or self._normalizer, self._replacements)

    def _first_step(self, name: str | None) -> text.Normalizer:
        return text.before_fitting(name) if name and name in text.FITTED else self.function(name)

    def reference(self, side: Side) -> list[str]:
        if not self.chosen and self._normalizer not in text.FITTED:
            return self._each(side)
        from whosaid.text.fitting import Reference

        side = self._unbracketed(side)
        texts = self._each(side)
        for at, (a, b) in enumerate(side.spans):
            if (name := self.name(at)) and name in text.FITTED:
                speech = Speech(side.speakers[a:b], side.texts[a:b], texts[a:b])
                self._references[at] = Reference(name, speech, self._replacements)
                texts[a:b] = self._references[at].texts
        return texts

    def hypothesis(self, side: Side) -> list[str]:
        side = self._unbracketed(side) if self._references else side
        texts = self._each(side)
        for at, reference in self._references.items():
            a, b = side.spans[at]
            texts[a:b] = reference.fit(Speech(side.speakers[a:b], side.texts[a:b], texts[a:b]))
        return texts

    def _unbracketed(self, side: Side) -> Side:
        """Without the square brackets around speech, which only a whole session tells from tags."""
        texts = list(side.texts)
        for at, (a, b) in enumerate(side.spans if "[" in "".join(texts) else ()):
            if self.name(at) in text.ENGLISH and brackets.hold_speech(texts[a:b]):
                from whosaid.text.notes import with_speech_unbracketed

                texts[a:b] = map(with_speech_unbracketed, texts[a:b])
        return side._replace(texts=texts)

    def _each(self, side: Side) -> list[str]:
        """Each text normalized by itself."""
        if len({*self.chosen}) < 2:
            return each_normalized(side.texts, self._first_step(self.name(0)))
        texts: list[str] = []
        for name, sessions in groupby(range(len(side.spans)), self.name):
            spans = [side.spans[at] for at in sessions]
            texts += each_normalized(side.texts[spans[0][0] : spans[-1][1]], self._first_step(name))
        return texts


def each_normalized(texts: list[str], normalize: text.Normalizer) -> list[str]:
    return texts if normalize is text.unchanged else tokenwise.each(normalize, texts)
