"""Normalize the text, segment by segment or, for single words, turn by turn."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import chain, count

from rapidfuzz.distance import Levenshtein

from whosaid import text
from whosaid.model.problems import InputError, Problem
from whosaid.model.ragged import bounds_of, owners, sizes_of, spans_of
from whosaid.model.segments import Segment, Segments, turns
from whosaid.scoring.gathering import Transcripts
from whosaid.settings import Settings
from whosaid.text import tokenwise

SAMPLE_SEGMENTS = 500
"""A session's language is told from this many."""


def normalize(transcripts: Transcripts, settings: Settings) -> Transcripts:
    batch, texts = transcripts.batch, transcripts.texts
    settings = batch.side.settings or settings
    if not batch.needs_words:  # The times are in `speech`, so the streams need only their names.
        return replace(transcripts, texts=[""] * len(texts))
    if batch.side.is_reference and assumes_english(settings):
        batch = batch.adding(
            (batch.sessions[at], problem)
            for at, (a, b) in enumerate(spans_of(transcripts.bounds))
            for problem in language_doubts(texts[a:b], settings, batch.files[at])
        )
    try:
        return replace(_normalized(transcripts, settings.normalize), batch=batch)
    except InputError as error:  # From a normalizer of the user's.
        return replace(transcripts, batch=batch.adding([(None, error.problem)]))


def assumes_english(settings: Settings) -> bool:
    return settings.normalizer == "english"


def language_doubts(texts: Sequence[str], settings: Settings, file: str | None) -> list[Problem]:
    if not assumes_english(settings) or not text.english_doubt(" ".join(texts[:SAMPLE_SEGMENTS])):
        return []
    cause = 'the text does not look like English; the normalizer "basic" suits any language'
    return [Problem("warning", "not_english", cause, file)]


def each_normalized(texts: list[str], normalize: text.Normalizer) -> list[str]:
    return texts if normalize is text.unchanged else tokenwise.each(normalize, texts)


def _normalized(transcripts: Transcripts, normalize: text.Normalizer) -> Transcripts:
    segments, texts = Segments(), list[str]()
    sizes, turn_numbers, done = sizes_of(transcripts.bounds), count(1), 0

    def add_segments(stop: int) -> None:
        segments.extend(transcripts.segments[done:stop])
        raw = transcripts.texts[done:stop]
        texts.extend(each_normalized(raw, normalize))

    for session in _with_single_words(transcripts):
        first, stop = transcripts.bounds[session : session + 2].tolist()
        add_segments(first)
        words = _by_turn(transcripts.segments[first:stop], normalize, turn_numbers)
        segments += words
        texts += [word.text or "" for word in words]
        sizes[session], done = len(words), stop
    add_segments(len(transcripts.texts))
    return replace(transcripts, segments=segments, texts=texts, bounds=bounds_of(sizes))


def _with_single_words(transcripts: Transcripts) -> list[int]:
    """The sessions that hold word-level output, or words with times of their own."""
    marked = [at for at, s in enumerate(transcripts.segments) if s.is_word or s.word_times]
    found = set(owners(transcripts.bounds)[marked].tolist()) if marked else set()
    texts = transcripts.texts
    found.update(
        at
        for at, (a, b) in enumerate(spans_of(transcripts.bounds))
        if a < b and " " not in texts[a][:100].strip() and _are_single_words(texts[a:b])
    )
    return sorted(found)


def _are_single_words(texts: Sequence[str]) -> bool:
    """A format of segments may hold word-level output too."""
    return len(texts) > 1 and all(len(one.split()) < 2 for one in texts)


def _by_turn(
    segments: Sequence[Segment], normalize: text.Normalizer, turn_numbers: Iterator[int]
) -> list[Segment]:
    """One session's segments with their text normalized. A timed word becomes a segment."""
    all_words = _are_single_words([s.text or "" for s in segments])
    words = segments if all_words else [s for s in segments if s.is_word]
    normalize_word = cache(normalize)
    done: dict[int, Segment] = {}
    for turn in turns(words):
        spoken = [words[at] for at in turn]
        pieces = _normalize_turn(spoken, next(turn_numbers), normalize, normalize_word)
        done.update(zip(turn, pieces, strict=True))

    result = []
    next_word = map(done.__getitem__, range(len(words)))
    for s in segments:
        if all_words or s.is_word:
            result.append(next(next_word))
        elif s.word_times:
            result += _normalize_turn(s.words(), next(turn_numbers), normalize, normalize_word)
        else:
            said = normalize(s.text) if s.text else ""
            result.append(Segment(s.speaker, said, s.start, s.end, None, False, None, s.labels))
    return result


def _normalize_turn(
    words: Sequence[Segment],
    turn_number: int,
    normalize: text.Normalizer,
    normalize_word: text.Normalizer,
) -> list[Segment]:
    """Normalize words as one text, so that rules can span them, and hand each its share back."""
    texts = [word.text or "" for word in words]
    together = normalize(" ".join(texts)).split()
    shares = [normalize_word(word).split() if word else [] for word in texts]
    ends = [word.end for word in words]
    apart = list(chain.from_iterable(shares))
    if apart != together:
        owner = [at for at, share in enumerate(shares) for _ in share] or [0]
        shares = [[] for _ in words]
        i = j = 0
        for next_i, next_j, size in Levenshtein.editops(
            apart, together, score_hint=32
        ).as_matching_blocks():
            if j < next_j:  # What a rule made of several words takes the time of them all.
                first = owner[i] if i < next_i else owner[max(i - 1, 0)]
                shares[first] += together[j:next_j]
                last = max(first, owner[max(next_i - 1, 0)])
                ends[first] = max(filter(None, ends[first : last + 1]), default=ends[first])
            for step in range(size):
                shares[owner[next_i + step]].append(together[next_j + step])
            i, j = next_i + size, next_j + size
    return [
        Segment(w.speaker, " ".join(share), w.start, end, labels=w.labels, turn=turn_number)
        for w, share, end in zip(words, shares, ends, strict=True)
    ]
