"""Step 4: normalize a transcript's text, segment by segment or, for single words, turn by turn."""

from collections.abc import Iterable, Sequence
from functools import cache
from itertools import chain

from rapidfuzz.distance import Levenshtein

from whosaid import text
from whosaid.metrics import METRICS
from whosaid.model.problems import Problem
from whosaid.model.segments import Segment, Segments, turns
from whosaid.scoring.gathering import Transcript
from whosaid.settings import Settings


def normalize(transcript: Transcript, settings: Settings) -> tuple[Transcript, list[Problem]]:
    segments, brief = transcript.segments, transcript.brief
    if not any(METRICS[metric].words for metric in (brief.headline, *brief.metrics)):
        # The times are in `speech`, so all that the streams need is who is there.
        silent = [Segment(name, "") for name in dict.fromkeys([s.speaker for s in segments])]
        return transcript._replace(segments=Segments(silent)), []

    sample = (segment.text or "" for segment in segments[:500])
    problems = language_doubts(sample, settings, transcript.file) if brief.is_reference else []
    return transcript._replace(segments=_normalized(segments, settings.normalize)), problems


def language_doubts(texts: Iterable[str], settings: Settings, file: str | None) -> list[Problem]:
    if settings.normalizer != "english" or not text.english_doubt(" ".join(texts)):
        return []
    cause = 'the text does not look like English; the normalizer "basic" suits any language'
    return [Problem("warning", "not_english", cause, file)]


def _normalized(segments: Segments, normalize: text.Normalizer) -> Segments:
    # A format of segments may hold word-level output too.
    all_words = len(segments) > 1 and all(len((s.text or "").split()) < 2 for s in segments)
    words = segments if all_words else [s for s in segments if s.is_word]
    if normalize is text.unchanged and not words and not any(s.word_times for s in segments):
        return segments
    normalize_word = cache(normalize)
    done: dict[int, Segment] = {}
    turn_number = 0
    for turn_number, turn in enumerate(turns(words), 1):
        spoken = [words[at] for at in turn]
        pieces = _normalize_turn(spoken, turn_number, normalize, normalize_word)
        done.update(zip(turn, pieces, strict=True))

    result = Segments()
    next_word = map(done.__getitem__, range(len(words)))
    for s in segments:
        if all_words or s.is_word:
            result.append(next(next_word))
        elif s.word_times:
            turn_number += 1
            result += _normalize_turn(s.words(), turn_number, normalize, normalize_word)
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
