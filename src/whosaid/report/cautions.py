"""What a reader should know beside a system's figures."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from whosaid.metrics import METRICS
from whosaid.model.problems import some
from whosaid.report.escapes import printable
from whosaid.report.figures import count
from whosaid.report.table import percent
from whosaid.results.pooling import official, unproved
from whosaid.results.schema import Row
from whosaid.results.tables import Results

FEW_WORDS = 1_000
"""Below this, one word moves a rate by over a tenth of a point."""

SOME_WORDS = 20
"""Fewer say nothing of whether two transcripts are of the same speech."""

_CAUTIONS = {
    "undiarized": "undiarized: one speaker label",
    "no_wer": "no WER: no order across speakers",
    "no_cpwer": "no cpWER: the reference has no speakers",
    "no_sawer": "no SA-WER: no name in common with the reference",
    "crossed_names": "names crossed: see the metric sawer",
    "other_length": "another length of time than the reference",
}
"""The kinds of problem that a ranking shows beside a system."""

Problems = Counter[tuple[str, str, str]]
"""How many a run has, by corpus, system and kind."""

_BEST_LABELS = {"ditcpwer": "tcpwer", "dicpwer": "cpwer"}


def by_corpus(results: Results) -> Iterator[tuple[list[Row], dict[str, list[str]]]]:
    """Each corpus's rows of `corpora`, and the cautions of each system."""
    corpora: dict[str, list[Row]] = {}
    for row in results.rows("corpora"):
        corpora.setdefault(row["corpus"], []).append(row)
    problems = counted(results.each_row("problems"))
    for rows in corpora.values():
        yield rows, {row["system"]: cautions(row, problems) for row in rows}


def counted(problems: Iterable[Row]) -> Problems:
    return Counter((row["corpus"], row["system"], row["kind"]) for row in problems)


def of_problems(corpus: str, system: str, problems: Problems) -> list[str]:
    """The cautions that a row of `corpora` does not show by itself."""
    return [text for kind, text in _CAUTIONS.items() if problems[corpus, system, kind]]


def cautions(row: Row, problems: Problems) -> list[str]:
    """Why one row of `corpora` should not be taken at face value, given its run's problems."""
    if row["status"] != "ok":
        return ["failed: could not be scored"]
    found = []
    if row["missing_sessions"]:
        found.append(f"{row['missing_sessions']} of {count(row['sessions'], 'session')} missing")
    if (unlabelled := row["unlabelled_words"]) and has_speakers(row):
        everything = unlabelled == row["hyp_words"]
        some = f"{count(unlabelled, 'word')} with no speaker label"
        found.append("no speaker labels" if everything else some)
    if lacking := problems[row["corpus"], row["system"], "left_out"]:
        found.append(f"lacks {count(lacking, 'session')}, left out for all")
    implied = _CAUTIONS["undiarized"] if "no speaker labels" in found else None
    found += [one for one in of_problems(row["corpus"], row["system"], problems) if one != implied]
    found += [
        f"{METRICS[name].title} not proved: at least {math.floor(least * 10_000) / 100:.2f}%"
        for name, least in unproved(row).items()
    ]
    return [*found, *_mismatch(row)]


def has_speakers(row: Row) -> bool:
    return bool(row["ref_speakers"] or row["hyp_speakers"])


def with_best_labels(row: Row) -> list[str]:
    """What a system would score if each of its segments had the label that suits it best."""
    found = []
    for best, own in _BEST_LABELS.items():
        if row.get(best) is not None:
            column, own_column = (official(name, row.get("protocol")) for name in (best, own))
            rate = "at most " * (best in unproved(row)) + percent(row[column])
            now = f", not {percent(row[own_column])}" if row.get(own) is not None else ""
            if now and row[column] == row[own_column] and best not in unproved(row):
                now = ", as its own do"
            found.append(f"the best labels would give a {METRICS[own].title} of {rate}{now}")
    return found


def overlap_notes(rows: Sequence[Row]) -> list[str]:
    """WER forgives wrong speakers, so only the order of overlapping speech puts it above cpWER."""
    inflated = [
        row["system"]
        for row in rows
        if None not in (row["wer"], row["cpwer"]) and row["wer"] > row["cpwer"]
    ]
    cause = (
        f"note: overlapping speech puts WER above cpWER for {printable(some(inflated))}; "
        "the metrics orcwer and tcorcwer ignore speakers without that, "
        "and dicpwer and ditcpwer show what the best labels would give"
    )
    return [cause] if inflated else []


def _mismatch(row: Row) -> list[str]:
    """The likely cause, if the two sides can hardly be the same speech."""
    said, written = row["ref_words"] or 0, row["hyp_words"] or 0
    if max(said, written) < SOME_WORDS or 2 * row["missing_sessions"] >= row["sessions"]:
        return []
    if written > 1.7 * said:
        return [f"{count(written, 'word')}: is speech repeated, or the reference an excerpt?"]
    if written < 0.5 * said:
        return [f"only {count(written, 'word')}: is it cut off, or the wrong column?"]
    errors = [row[name] for name in ("wer_errors", "cp_errors") if row[name] is not None]
    if errors and min(errors) > 0.85 * said:
        return ["nearly all wrong: is it another recording, language or column?"]
    if errors and (row["tcp_errors"] or 0) > max(0.9 * said, 2 * max(errors)):
        return ["right words at wrong times: do both sides count from one start?"]
    return []
