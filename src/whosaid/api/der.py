"""`whosaid.der`: DER of one session, straight from speaker turns."""

from collections.abc import Hashable, Sequence
from typing import Any, NamedTuple, Unpack

from whosaid.api.evaluate import warn
from whosaid.api.options import TimeOptions, refuse_metrics, with_keywords
from whosaid.formats.document import Document
from whosaid.formats.rows import label
from whosaid.formats.times import check_times
from whosaid.metrics.der import seconds
from whosaid.metrics.timeline import overlay
from whosaid.model import limits
from whosaid.model.problems import InputError, Problem, UsageError
from whosaid.model.segments import Segment
from whosaid.model.speech import Regions, Speech
from whosaid.settings import Settings

Turns = Sequence[tuple[Hashable, float, float]]

_DEFAULTS = Settings()


class DER(NamedTuple):
    """A diarization error rate, and its parts in seconds."""

    rate: float | None
    errors: float
    missed: float
    false_alarm: float
    confusion: float
    total: float
    mapping: dict[Any, Any]
    signature: str


@with_keywords(list(TimeOptions.__annotations__))
def der(
    reference: Turns, hypothesis: Turns, uem: Regions | None = None, **options: Unpack[TimeOptions]
) -> DER:
    """Score (speaker, start, end) tuples within (start, end) regions. For files, use `evaluate`.

    >>> score = der([("A", 0, 6), ("B", 6, 10)], [("x", 0, 7), ("y", 7, 9)])
    >>> score.rate, score.missed, score.confusion, score.mapping
    (0.2, 1.0, 1.0, {'A': 'x', 'B': 'y'})
    """
    if "collar" in options:
        raise UsageError("use der_collar: the seconds on each side, half of pyannote's collar")
    refuse_metrics(options, "der")
    settings = Settings.of(**options) if options else _DEFAULTS
    problems: list[Problem] = []
    ref, hyp = (
        _speech(reference, "reference", problems),
        _speech(hypothesis, "hypothesis", problems),
    )
    if excess := limits.too_many_pairs(len(ref.speakers), len(hyp.speakers)):
        raise InputError(excess, "hypothesis")
    if uem is not None:
        if isinstance(uem, str) or not all(isinstance(r, Sequence) and len(r) == 2 for r in uem):
            raise InputError("must be a list of (start, end)", "uem")
        _, start, end = _speech([(None, *region) for region in uem], "uem", problems).spans
        uem = list(zip(start.tolist(), end.tolist(), strict=True))
    if problems:
        warn(problems)
    time = overlay(ref, hyp, uem, settings.values)
    counts = seconds(time)
    errors, missed, false_alarm, confusion, total = (counts[f"der_{x}"] for x in DER._fields[1:6])
    mapping = dict.fromkeys(ref.speakers) | {
        ref.speakers[r]: hyp.speakers[h] for r, h in time.pairs
    }
    rate = errors / total if total else None
    return DER(rate, errors, missed, false_alarm, confusion, total, mapping, settings.signature)


def _speech(turns: Turns, side: str, problems: list[Problem]) -> Speech:
    """What reading these turns as segments would give, under the caller's own labels."""
    try:
        names, starts, ends = zip(*turns, strict=True) if len(turns) else ((), (), ())
        speech = Speech.of_columns(names, starts, ends)
        given = {label(name): name for name in reversed(speech.speakers)}
    except (TypeError, ValueError):
        raise InputError("must be a list of (speaker, start, end)", side) from None
    if excess := limits.exceeded(side == "reference", speakers=len(given), segments=len(names)):
        raise InputError(excess, side)
    _, start, end = speech.spans
    in_order = (start > -limits.SECONDS) & (start <= end) & (end < limits.SECONDS)
    if in_order.all() and len(given) == len(speech.speakers):
        return speech  # There is nothing to refuse, repair or merge.
    speakers = [given[label(name)] for name in names]
    segments = list(map(Segment, speakers, [None] * len(names), start.tolist(), end.tolist()))
    check_times(document := Document(side), segments)
    problems += document.problems
    return Speech.of(segments)
