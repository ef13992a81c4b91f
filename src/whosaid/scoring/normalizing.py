"""Normalize the text, segment by segment or, for single words, turn by turn.

A session's reference settles the rules for every system, and how their words are spelled.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import chain, compress, count, groupby
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from whosaid import text
from whosaid.model.problems import InputError, Problem
from whosaid.model.ragged import bounds_of, spans_of
from whosaid.model.segments import Segment, Segments, turns
from whosaid.scoring.gathering import Transcripts
from whosaid.settings import Settings
from whosaid.text import language
from whosaid.text.sessions import Rules, Side


class _Turns(NamedTuple):
    """A session in which some segments are normalized together, or word by word."""

    segments: Sequence[Segment]
    """A word with times of its own is one."""
    groups: list[list[int]]
    """The segments of each text to normalize."""
    of_words: list[bool]
    """Which of the groups are turns of word-level output."""


def normalize(sides: Iterable[Transcripts], settings: Settings) -> Iterator[Transcripts]:
    """Each side of one batch or more. A batch's reference must come before its other sides."""
    rules = None
    for side in sides:
        batch = side.batch
        own = batch.side.settings or settings
        if batch.side.is_reference:
            rules = _rules(side, own) if batch.needs_words and not batch.failed else None
        if not batch.needs_words or rules is None or not batch.sessions:
            # The times are in `speech`, so the streams need only their names.
            yield replace(side, texts=[""] * len(side.texts))
            continue
        if batch.side.is_reference and own.normalizer in text.ENGLISH:
            batch = batch.adding(
                (batch.sessions[at], problem)
                for at, (a, b) in enumerate(spans_of(side.bounds))
                for problem in language_doubts(side.texts[a:b], own, batch.files[at])
            )
        try:
            yield replace(_normalized(side, rules, own), batch=replace(batch, rules=rules.chosen))
        except InputError as error:  # From a normalizer of the user's.
            yield replace(side, batch=batch.adding([(None, error.problem)]))


def language_doubts(texts: Sequence[str], settings: Settings, file: str | None) -> list[Problem]:
    if settings.normalizer not in text.ENGLISH or language.of_session(texts) == "english":
        return []
    cause = "the text does not look like English; `auto` or `basic` suits any language"
    return [Problem("warning", "not_english", cause, file)]


def _rules(reference: Transcripts, settings: Settings) -> Rules:
    if reference.batch.rules:  # Another reading of its alternatives must not choose anew.
        return Rules(settings.normalizer, settings.replacements, reference.batch.rules)
    named = [(s.labels and s.labels.get("language")) or None for s in reference.segments]
    sessions = ((reference.texts[a:b], named[a:b]) for a, b in spans_of(reference.bounds))
    return settings.rules_for(sessions, reference.batch.sample)


def _normalized(transcripts: Transcripts, rules: Rules, settings: Settings) -> Transcripts:
    joins = text.joins_turns(settings.normalizer, settings.replacements)
    spans, segments = list(spans_of(transcripts.bounds)), transcripts.segments
    marked = any(s.is_word or s.word_times for s in segments)
    found = [_turns(segments[a:b], transcripts.texts[a:b], marked, joins) for a, b in spans]
    step = rules.reference if transcripts.batch.side.is_reference else rules.hypothesis
    if not any(found):
        side = Side([s.speaker for s in segments], transcripts.texts, spans)
        return replace(transcripts, texts=step(side))

    speakers, raw, sizes = list[str | None](), list[str](), []
    for (a, b), own in zip(spans, found, strict=True):
        if own:
            said = [s.text or "" for s in own.segments]
            speakers += [own.segments[group[0]].speaker for group in own.groups]
            raw += [" ".join(map(said.__getitem__, group)) for group in own.groups]
        else:
            speakers += [s.speaker for s in segments[a:b]]
            raw += transcripts.texts[a:b]
        sizes.append(len(own.groups) if own else b - a)
    side = Side(speakers, raw, list(spans_of(bounds_of(sizes))))
    done = step(side)

    result, texts, sizes, turn_numbers = Segments(), list[str](), [], count(1)
    normalize_word = cache(lambda name: cache(rules.function(name)))
    for at, ((a, b), own, (c, d)) in enumerate(zip(spans, found, side.spans, strict=True)):
        shares = segments[a:b], done[c:d]
        if own:
            shares = _shared_out(own, done[c:d], turn_numbers, normalize_word(rules.name(at)))
        result += shares[0]
        texts += shares[1]
        sizes.append(len(shares[0]))
    return replace(transcripts, segments=result, texts=texts, bounds=bounds_of(sizes))


def _turns(
    segments: Sequence[Segment], texts: Sequence[str], marked: bool, joins: bool
) -> _Turns | None:
    """How a session's segments go together; None if each stands alone."""
    if not marked and (len(texts) < 2 or (not joins and " " in texts[0][:100].strip())):
        return None
    # A format of segments may hold word-level output too.
    single = [len(one.split(None, 1)) < 2 for one in texts]
    if len(texts) > 1 and all(single):
        groups = turns(segments)
        return _Turns(segments, groups, [True] * len(groups))
    words = [s.is_word for s in segments]
    loose = _mostly_single_words(segments, single) if joins and sum(single) > 1 else []
    if not loose and not any(s.is_word or s.word_times for s in segments):
        return None

    at_word = list(compress(count(), words))
    joined = [[at_word[at] for at in turn] for turn in turns(list(compress(segments, words)))]
    # Among long segments, a few short ones are normalized together and yet remain segments.
    word_level = bool(loose) and 2 * sum(single) > sum(len(one.split()) for one in texts)
    found = [(turn, True) for turn in joined] + [(turn, word_level) for turn in loose]
    taken = {at for turn, _ in found for at in turn}
    found += [([at], bool(s.word_times)) for at, s in enumerate(segments) if at not in taken]
    found.sort()
    groups = [turn for turn, _ in found]
    if any(s.word_times for s in segments):
        split = [[s] if s.is_word else s.words() for s in segments]
        starts = bounds_of(list(map(len, split))).tolist()
        groups = [[at for s in turn for at in range(starts[s], starts[s + 1])] for turn in groups]
        segments = list(chain.from_iterable(split))
    return _Turns(segments, groups, [of_words for _, of_words in found])


def _mostly_single_words(segments: Sequence[Segment], single: list[bool]) -> list[list[int]]:
    """The turns in which most segments are one word, though their format does not say so."""
    plain = [at for at, s in enumerate(segments) if not (s.is_word or s.word_times)]
    found = []
    for turn in turns([segments[at] for at in plain]):
        if len(turn) > 1:
            turn = [plain[at] for at in turn]
            for is_short, part in groupby(turn, lambda at: _is_short(segments[at])):
                short = list(part)
                if is_short and 2 * sum(single[at] for at in short) > len(short) > 1:
                    found.append(short)
    return found


def _is_short(segment: Segment) -> bool:
    return len((segment.text or "").split(None, 3)) <= 3


def _shared_out(
    session: _Turns, texts: list[str], turn_numbers: Iterator[int], normalize_word: text.Normalizer
) -> tuple[list[Segment], list[str]]:
    """A session's segments and their texts, given the text of each group."""
    segments, shares = list(session.segments), [""] * len(session.segments)
    for group, of_words, together in zip(session.groups, session.of_words, texts, strict=True):
        if len(group) == 1 and not of_words:
            shares[group[0]] = together
            continue
        number = next(turn_numbers) if of_words else 0
        words, own = _share_turn(
            [segments[at] for at in group], together.split(), number, normalize_word
        )
        for at, word, share in zip(group, words, own, strict=True):
            segments[at], shares[at] = word, " ".join(share)
    return segments, shares


def _share_turn(
    words: Sequence[Segment], together: list[str], turn_number: int, normalize_word: text.Normalizer
) -> tuple[list[Segment], list[list[str]]]:
    """The words, and each one's share of what they all became as one text."""
    texts = [word.text or "" for word in words]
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
        Segment(
            w.speaker,
            w.text,
            w.start,
            end,
            labels=w.labels,
            line=w.line,
            turn=turn_number,
            fields=w.fields,
        )
        for w, end in zip(words, ends, strict=True)
    ], shares
