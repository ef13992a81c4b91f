"""Respelling a hypothesis by its session's reference, where one text alone cannot settle a form.

The reference's own words depend on no hypothesis, so every system is scored on the same ones.
"""

from collections.abc import Sequence
from functools import cached_property, lru_cache

from whosaid import text
from whosaid.text import figures
from whosaid.text.english import compounds, repeats
from whosaid.text.equivalences import replacer
from whosaid.text.speech import Speech, Words


class Reference:
    """One session's reference, under one of `text.FITTED`.

    >>> said = ["yes yes", "yes at night time"]
    >>> reference = Reference("english", Speech(["A", "A"], said, said))
    >>> written = ["yes yes yes at nighttime"]
    >>> reference.texts, reference.fit(Speech(["x"], written, written))
    (['yes', 'yes at night time'], ['yes yes at night time'])
    """

    def __init__(self, rules: str, speech: Speech, replacements: text.Replacements = ()) -> None:
        self._rules, self._speech = rules, speech
        self._replace = _replacer(rules, replacements) if replacements else None
        words = Words(speech)
        self._runs = repeats.drop(words) if rules == "english" else []
        self._words = self._replaced(words, speech)
        self._has_speakers = len({*speech.speakers}) > 1
        self.texts = self._words.texts()

    def fit(self, speech: Speech) -> Sequence[str]:
        """A hypothesis's texts, with the reference's form of whatever both say."""
        if speech.raw == self._speech.raw and speech.speakers == self._speech.speakers:
            return self.texts
        as_one = self._has_speakers and len({*speech.speakers}) == 1
        if not self._has_speakers:
            speech = speech.as_one_stream()
        words = Words(speech)
        if figures.are_in(speech) and self._figures:
            figures.tell_apart(words, figures.Figures(speech, self._normalize), self._figures)
        if self._rules == "english":
            repeats.drop(words, lambda: self._in_time if as_one else self._by_speaker)
        words = self._replaced(words, speech)
        if self._rules in text.ENGLISH:
            self._compounds.respell(words)
        return words.texts()

    def _replaced(self, words: Words, speech: Speech) -> Words:
        if self._replace is None:
            return words
        return Words(speech._replace(texts=list(map(self._replace, words.texts()))))

    @property
    def _normalize(self) -> text.Normalizer:
        return text.before_fitting(self._rules)

    @cached_property
    def _figures(self) -> figures.Figures | None:
        found = figures.are_in(self._speech)
        return figures.Figures(self._speech, self._normalize) if found else None

    @cached_property
    def _by_speaker(self) -> repeats.Known:
        # "Hello. Hello." may be two people, whom a system takes for one.
        echoes = self._speech.around_echoes()
        shared = repeats.drop(Words(echoes)) if echoes.texts else []
        return repeats.Known(self._runs + shared, self._speech.texts)

    @cached_property
    def _in_time(self) -> repeats.Known:
        """For a hypothesis that does not tell speakers apart."""
        runs = repeats.drop(Words(self._speech.as_one_stream()))
        return repeats.Known(runs + self._runs, self._speech.texts)

    @cached_property
    def _compounds(self) -> compounds.Spellings:
        return compounds.Spellings(self._words.words)


@lru_cache(maxsize=32)
def _replacer(rules: str, replacements: text.Replacements) -> text.Normalizer:
    return replacer(text.load(rules), replacements)
