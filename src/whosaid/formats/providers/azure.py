"""Azure Speech: batch transcription (times in ticks) and fast transcription (in milliseconds)."""

from msgspec import Struct

from whosaid.formats.document import Document
from whosaid.formats.providers import Speaker, Time, channels, has, jobs, scaled
from whosaid.formats.rows import label, plain
from whosaid.formats.words import complete, word
from whosaid.model.segments import Segment

_NO_SPEECH = {"NoMatch", "InitialSilenceTimeout", "BabbleTimeout", "EndOfDictation"}


class Timed(Struct, rename="camel", kw_only=True):
    offset_in_ticks: Time = None
    duration_in_ticks: Time = None
    offset_milliseconds: Time = None
    duration_milliseconds: Time = None
    offset: str | float | None = None
    duration: str | float | None = None


class Word(Timed):
    word: str | None = None
    display_text: str | None = None
    text: str | None = None


class Alternative(Struct, rename="camel"):
    display: str
    words: list[Word] | None = None
    display_words: list[Word] | None = None


class Phrase(Timed):
    speaker: Speaker = None
    channel: Speaker = None
    recognition_status: str | None = None
    n_best: list[Alternative] | None = None
    text: str | None = None
    words: list[Word] | None = None


class Result(Struct, rename="camel"):
    recognized_phrases: list[Phrase] | None = None
    phrases: list[Phrase] | None = None


def detect(document: Document) -> bool:
    reply = document.json
    return has(reply, "recognizedPhrases") or has(reply, "combinedPhrases", "phrases")


def read(document: Document) -> list[Segment]:
    result = document.parse(Result)
    if result == Result() and not detect(document):
        raise document.error("is not a transcription result from Azure")
    phrases = result.recognized_phrases or result.phrases or []
    heard = [phrase for phrase in phrases if phrase.n_best or phrase.text or phrase.words]
    statuses = [phrase.recognition_status for phrase in phrases if not phrase.n_best]
    if failures := [status for status in statuses if status not in {"Success", None, *_NO_SPEECH}]:
        if not heard:
            raise jobs.failed(document, failures[0])
        document.warn("failed_phrases", f"Azure failed on {len(failures)} phrases")
    return channels.merge(document, ((phrase.channel, _segments(phrase)) for phrase in heard))


def _segments(phrase: Phrase) -> list[Segment]:
    best = phrase.n_best[0] if phrase.n_best else Alternative(phrase.text or "", None, phrase.words)
    if best.display_words:
        words = [
            word(phrase.speaker, w.display_text or w.text, *_span(w)) for w in best.display_words
        ]
    elif best.words:
        words = _displayed(phrase.speaker, best.display.split(), best.words)
    else:
        return [Segment(label(phrase.speaker), best.display, *_span(phrase))]
    return complete(words, best.display, *_span(phrase))


def _displayed(speaker: Speaker, texts: list[str], lexical: list[Word]) -> list[Segment]:
    """The display text's words ("14,"), timed by the lexical ones ("fourteen")."""
    from rapidfuzz.distance import Levenshtein

    words = [word(speaker, text, None, None) for text in texts]
    spoken = [plain(item.word) for item in lexical]
    for block in Levenshtein.opcodes(list(map(plain, texts)), spoken, score_hint=1):
        if block.tag == "equal":
            same = lexical[block.dest_start : block.dest_end]
            for shown, said in zip(words[block.src_start : block.src_end], same, strict=True):
                shown.start, shown.end = _span(said)
    return words


def _span(item: Timed) -> tuple[Time, Time]:
    for offset, duration, per_second in (
        (item.offset_in_ticks, item.duration_in_ticks, 1e7),
        (item.offset_milliseconds, item.duration_milliseconds, 1000),
        (item.offset, item.duration, 1000),  # The fast API's preview; batch has ISO strings here.
    ):
        if isinstance(offset, int | float) and isinstance(duration, int | float):
            return scaled(offset, per_second), scaled(offset + duration, per_second)
    return None, None
