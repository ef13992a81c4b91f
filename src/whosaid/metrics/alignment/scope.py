"""Aligning what was asked for: the overview of a corpus, one session, or one person."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from whosaid.metrics.alignment import summary
from whosaid.metrics.alignment.blind import without_speakers
from whosaid.metrics.alignment.errors import Error, errors
from whosaid.metrics.alignment.passages import Passage, passages, worst
from whosaid.metrics.alignment.summary import Row
from whosaid.metrics.alignment.turns import turns
from whosaid.metrics.comparison import Comparison
from whosaid.metrics.places import lacks_order
from whosaid.model.problems import UsageError, unknown

Comparisons = Mapping[tuple[str, str], Comparison]
"""By session and system. In an overview, each is a batch that starts with that session."""


class Alignment(NamedTuple):
    """One or two systems' errors, in some sessions or in one person's part of them."""

    metric: str
    """cpwer, or wer if speakers are ignored."""
    systems: Sequence[str]
    sessions: list[str]
    speaker: str | None
    is_overview: bool
    """Of several whole sessions there are only the sums, and no passages."""
    speaker_rows: list[Row]
    """The rows of `speakers` that it covers, each with its session's `missing`."""
    totals: dict[str, summary.Totals]
    errors: dict[str, list[Error]]
    """By system."""
    session_gaps: list[summary.Gap]
    speaker_gaps: list[summary.Gap]
    """Empty unless there are two systems."""
    passages: list[Passage]
    worst: list[Passage]
    lacks_order: bool
    """Whether some session is one text for each speaker, in which words that moved are missed."""


def align(
    comparisons: Comparisons,
    systems: Sequence[str],
    session_rows: Sequence[Row],
    speaker_rows: Sequence[Row],
    speaker: str | None,
    metric: str,
) -> Alignment:
    """The rows are the comparisons' own, of the tables `sessions` and `speakers`."""
    if blind := metric == "wer":
        comparisons = {key: without_speakers(one) for key, one in comparisons.items()}
        nobody = {"ref_speaker": None, "hyp_speaker": None, "cp_attribution_errors": 0}
        speaker_rows = [row | nobody | {"cp_errors": row["wer_errors"]} for row in session_rows]
    rows = speaker_rows if speaker is None else _rows_of(speaker, speaker_rows)
    sessions = sorted({row["session"] for row in (rows if speaker else session_rows)})
    missing = {(row["session"], row["system"]) for row in session_rows if row["missing"]}
    rows = [row | {"missing": (row["session"], row["system"]) in missing} for row in rows]
    by_system = {system: [row for row in rows if row["system"] == system] for system in systems}
    compared = rows if len(systems) == 2 else []

    is_overview = speaker is None and len(sessions) > 1
    is_true_speaker = any(row["ref_speaker"] == speaker for row in rows)
    found = passages(
        turn
        for session in ([] if is_overview else sessions)
        for turn in turns(session, [comparisons[session, system] for system in systems])
        if speaker is None or speaker == (turn.speaker if is_true_speaker else turn.labels[0])
    )
    return Alignment(
        metric=metric,
        systems=systems,
        sessions=sessions,
        speaker=speaker,
        is_overview=is_overview,
        speaker_rows=rows,
        totals={system: summary.totals(own) for system, own in by_system.items()},
        errors={
            system: _errors(comparisons, system, own if speaker else None, blind)
            for system, own in by_system.items()
        },
        session_gaps=summary.gaps(compared, systems, by_speaker=False),
        speaker_gaps=summary.gaps(compared, systems, by_speaker=True),
        passages=found,
        worst=worst(found),
        lacks_order=any(lacks_order(one).any() for one in comparisons.values()),
    )


def _rows_of(speaker: str, rows: Sequence[Row]) -> list[Row]:
    """The rows of `speakers` for a true speaker or, if there is none of that name, for a label."""
    names = sorted({row["ref_speaker"] for row in rows} - {None})
    labels = sorted({row["hyp_speaker"] for row in rows} - {None})
    if speaker in names:
        return [row for row in rows if row["ref_speaker"] == speaker]
    if speaker not in labels:
        raise UsageError(unknown("speaker", speaker, names or labels))
    if len({row["system"] for row in rows}) > 1:
        raise UsageError(f'"{speaker}" is a label; to compare two systems, name a true speaker')
    return [row for row in rows if row["hyp_speaker"] == speaker]


def _errors(
    comparisons: Comparisons, system: str, rows: Sequence[Row] | None, blind: bool
) -> list[Error]:
    """One system's: all, or those of some rows of `speakers`."""
    own = (one for (_, name), one in comparisons.items() if name == system)
    found = [error for one in own for error in errors(one, blind=blind)]
    if rows is None:
        return found
    wanted = {(row["session"], row["ref_speaker"], row["hyp_speaker"]) for row in rows}
    return [one for one in found if (one.session, one.speaker, one.label) in wanted]
