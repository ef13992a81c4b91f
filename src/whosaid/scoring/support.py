"""Which figures a reference and a hypothesis can support, and so which metrics to compute."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import NamedTuple

from whosaid.metrics import METRICS
from whosaid.model.names import is_real, name_of
from whosaid.model.problems import InputError, Problem
from whosaid.model.terms import TERM_RATE
from whosaid.scoring.holdings import Holding, Sessions, speakers_of_files
from whosaid.scoring.summaries import Order, PartSummary
from whosaid.settings import Settings

NEED_ORDER = [name for name, metric in METRICS.items() if metric.needs_order]
NEED_SPEAKERS = [name for name, metric in METRICS.items() if metric.needs_speakers]

SHORT_CLIP = 300
"""Characters. In so few, every word is near every other."""

FAR_APART = 2.5
"""Sides whose lengths differ by this factor can hardly be the same speech."""


class Support(NamedTuple):
    """What the two sides lack. Each file is the first one that shows it."""

    hypothesis: str
    wordless: str | None
    untimed: str | None
    unordered: str | None
    untraceable: bool
    """Whether neither side has an order, in sessions too long to find a moved word without."""
    unlabelled_reference: str | None
    several_speakers: bool
    """Whether the system gives more than one label in some session."""
    undiarized: bool
    """Whether it gives no label, or a single one where the reference has several."""
    length_ratio: float
    """The hypothesis's last times over the reference's; 1 without times."""
    shares_names: bool
    """Whether both sides use some speaker's name."""
    borrowed: dict[str, set[str]] | None
    """By session, the real names that the system gives there and the reference only elsewhere.

    None if the sides share no real name, so that none can be crossed.
    """
    unlabelled: bool
    """Whether the system gives no label at all."""


class Choice(NamedTuple):
    headline: str
    metrics: tuple[str, ...]
    """Those to compute. The headline is not among them if the input cannot support it."""
    problems: list[Problem]


def support_of(reference: Sessions, hypothesis: Sessions, location: str) -> Support:
    """Judge each side over the whole corpus. Both are keyed by the reference's ids."""
    sides = reference, hypothesis
    ref, hyp = ({id: whole(held) for id, held in side.items()} for side in sides)
    wordless = [
        _first_file(side)
        for side, parts in zip(sides, (ref, hyp), strict=True)
        if parts and not any(part.has_words for part in parts.values())
    ]
    untimed = (
        h.file.file for s in sides for held in s.values() for h in held if not h.part.has_times
    )
    unordered = [
        _first_file(side)
        for side, own, other in ((reference, ref, hyp), (hypothesis, hyp, ref))
        if _lacks_order(own, other)
    ]
    true, given = (max((len(p.speakers) for p in s.values()), default=0) for s in (ref, hyp))
    ends = [(ref[id].end, part.end) for id, part in hyp.items()]
    timed = [(theirs, ours) for ours, theirs in ends if ours and theirs and ours > 0]
    shared = _names(ref) & _names(hyp)
    return Support(
        location,
        next(iter(wordless), None),
        next(untimed, None),
        next(iter(unordered), None),
        len(unordered) > 1 and any(part.characters > SHORT_CLIP for part in ref.values()),
        None if true else _first_file(reference),
        given > 1,
        bool(hyp) and given < min(true, 2),
        sum(theirs for theirs, _ in timed) / sum(ours for _, ours in timed) if timed else 1.0,
        bool(shared),
        _borrowed(ref, hyp, set(filter(is_real, shared))),
        not given,
    )


def choose_metrics(
    settings: Settings, own: Support, everyone: Collection[Support], *, has_uem: bool
) -> Choice:
    """One system's metrics, given all systems' support. Lacking words or times is an error."""
    if any(one.wordless for one in everyone):
        settings = replace(settings, extras=(*settings.extras, "der"))  # One that all can share.
    metrics = settings.metrics_for(words=not own.wordless, times=not own.untimed)
    for metric in map(METRICS.__getitem__, metrics):
        if metric.words and own.wordless:
            raise InputError(f"has no words, which {metric.title} needs", own.wordless)
        if metric.times and own.untimed:
            cause = f"lacks start and end times, which {metric.title} needs"
            if own.wordless and not settings.metrics:
                cause += f", and {own.wordless} has no words"
            raise InputError(cause, own.untimed)

    problems = _clock_problems(own, has_uem, any(METRICS[name].times for name in metrics))
    if own.undiarized:
        cause = "does not tell speakers apart, so its cpWER counts their words as misplaced"
        problems.append(Problem("note", "undiarized", cause, own.hypothesis))
    headline = metrics[0]
    if not (settings.metrics or settings.protocol or own.wordless):
        rivals = [one for one in everyone if not one.wordless]
        speakerless = own.unlabelled_reference or all(one.undiarized for one in rivals)
        if speakerless and not any(one.unordered for one in rivals):
            headline = "wer"
        if own.unlabelled_reference and own.several_speakers:
            headline, metrics = "wer", tuple(m for m in metrics if m not in NEED_SPEAKERS)
            cause = "has no speakers, so a system that has several gets no cpWER"
            problems.append(Problem("warning", "no_cpwer", cause, own.unlabelled_reference))
    if own.unordered and set(NEED_ORDER) & set(metrics):
        metrics = tuple(name for name in metrics if name not in NEED_ORDER)
        cause = "has no order across speakers (each one's words come in one run), so it has no WER"
        problems.append(Problem("warning", "no_wer", cause, own.unordered))
    if "sawer" in metrics and not own.shares_names:
        metrics = tuple(name for name in metrics if name != "sawer")
        cause = "has no speaker's name in common with the reference, so it has no SA-WER"
        problems.append(Problem("warning", "no_sawer", cause, own.hypothesis))
    if TERM_RATE in metrics and (own.unlabelled_reference or own.unlabelled):
        cause = "has no speaker labels, so terms on the wrong speaker are not counted"
        file = own.unlabelled_reference or own.hypothesis
        problems.append(Problem("note", "no_term_speakers", cause, file))
    if own.untraceable and "breakdown" in metrics and not settings.metrics:
        metrics = tuple(name for name in metrics if name != "breakdown")
        cause = (
            "has no order across speakers, nor has the system, so words on the wrong speaker "
            "cannot be traced and there is no breakdown; give turns in spoken order"
        )
        problems.append(Problem("warning", "no_order", cause, own.unordered))
    return Choice(headline, metrics, problems)


def _names(side: dict[str, PartSummary]) -> set[str]:
    return {name_of(label, id) for id, part in side.items() for label in part.speakers}


def _borrowed(
    ref: dict[str, PartSummary], hyp: dict[str, PartSummary], shared: set[str]
) -> dict[str, set[str]] | None:
    if not shared:
        return None
    return {
        id: names
        for id in hyp
        if (names := (_names({id: hyp[id]}) & shared) - _names({id: ref[id]}))
    }


def _clock_problems(own: Support, has_uem: bool, scores_time: bool) -> list[Problem]:
    ratio = max(own.length_ratio, 1 / max(own.length_ratio, 1e-9))
    how = f"{ratio:,.1f} times as {'long' if own.length_ratio > 1 else 'short'} as the reference"
    if ratio > 500 and (scores_time or has_uem):
        cause = f"is {how}, so one side's times are not seconds; write them so"
        raise InputError(f"{cause}, or set columns to unit=ms or the like", own.hypothesis)
    if ratio > FAR_APART and not has_uem:
        cause = f"is {how}: one side may be an excerpt, cut off, or in another unit of time"
        return [Problem("warning", "other_length", cause, own.hypothesis)]
    return []


def _lacks_order(side: dict[str, PartSummary], other: dict[str, PartSummary]) -> bool:
    """Whether a side next to never shows turns, though its format or the other side has some."""
    orders = Counter(part.order for part in side.values())
    grouped = orders[Order.ABSENT] + sum(
        part.order is Order.UNCLEAR and id in other and other[id].order is Order.TURNS
        for id, part in side.items()
    )
    return grouped > 10 * orders[Order.TURNS]


def whole(held: Sequence[Holding]) -> PartSummary:
    """The summary of a session from those of its files."""
    if len(held) == 1:
        return held[0].part
    parts = {holding.file.file: holding.part for holding in held}
    session = None if held[0].file.stem else held[0].id
    labels = (label for part in parts.values() for label in part.speakers)
    speakers = tuple(dict.fromkeys(speakers_of_files(parts, session).values() or labels))
    order = max(part.order for part in parts.values())
    if speakers[1:] and order is Order.NO_DOUBT:
        order = Order.TURNS if all(p.start is not None for p in parts.values()) else Order.ABSENT
    if order is Order.UNCLEAR and sum(len(p.speakers) for p in parts.values()) > len(speakers):
        order = Order.TURNS  # Someone speaks again in a later part.
    ends = [part.end for part in parts.values() if part.end is not None]
    has_words = any(part.has_words for part in parts.values())
    characters = sum(part.characters for part in parts.values())
    return PartSummary(has_words, True, speakers, order, None, max(ends, default=None), characters)


def _first_file(side: Sessions) -> str:
    return next(iter(side.values()))[0].file.file
