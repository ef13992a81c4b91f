"""`whosaid.der`: DER of one session, straight from speaker turns."""

from collections.abc import Hashable, Sequence
from typing import Any, NamedTuple

from whosaid.metrics.der import seconds
from whosaid.metrics.timeline import overlay
from whosaid.model import limits
from whosaid.model.problems import InputError, UsageError
from whosaid.model.speech import Regions, Speech
from whosaid.settings import Settings

Turns = Sequence[tuple[Hashable, float, float]]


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


def der(reference: Turns, hypothesis: Turns, uem: Regions | None = None, **options: Any) -> DER:
    """Score (speaker, start, end) tuples within (start, end) regions. For files, use `evaluate`.

    >>> score = der([("A", 0, 6), ("B", 6, 10)], [("x", 0, 7), ("y", 7, 9)])
    >>> score.rate, score.missed, score.confusion, score.mapping
    (0.2, 1.0, 1.0, {'A': 'x', 'B': 'y'})
    """
    if "collar" in options:
        raise UsageError("use der_collar: the seconds on each side, half of pyannote's collar")
    settings = Settings.of(**options)
    ref, hyp = _speech(reference, "reference"), _speech(hypothesis, "hypothesis")
    if uem is not None:
        if isinstance(uem, str) or not all(isinstance(r, Sequence) and len(r) == 2 for r in uem):
            raise InputError("must be a list of (start, end)", "uem")
        _speech([(None, *region) for region in uem], "uem")
    time = overlay(ref, hyp, uem, settings)
    counts = seconds(time)
    errors, missed, false_alarm, confusion, total = (counts[f"der_{x}"] for x in DER._fields[1:6])
    mapping = dict.fromkeys(ref.speakers) | {
        ref.speakers[r]: hyp.speakers[h] for r, h in time.pairs
    }
    rate = errors / total if total else None
    return DER(rate, errors, missed, false_alarm, confusion, total, mapping, settings.signature)


def _speech(turns: Turns, side: str) -> Speech:
    try:
        names, starts, ends = zip(*turns, strict=True) if len(turns) else ((), (), ())
        speech = Speech.of_columns(names, starts, ends)
    except (TypeError, ValueError):
        raise InputError("must be a list of (speaker, start, end)", side) from None
    _, start, end = speech.spans
    valid = (start > -limits.SECONDS) & (start <= end) & (end < limits.SECONDS)
    if not valid.all():
        raise InputError(f"item {valid.argmin() + 1} needs finite times, the start first", side)
    return speech
