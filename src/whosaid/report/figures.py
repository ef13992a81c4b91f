"""Writing a metric's name, its rate and a change of it."""

from collections.abc import Mapping, Sequence

from whosaid.metrics import METRICS
from whosaid.model.problems import some
from whosaid.report.escapes import printable
from whosaid.report.table import percent


def title(metric: str) -> str:
    return METRICS[metric].title if metric in METRICS else metric.replace("_", " ")


def figure(metric: str, rate: float | None) -> str:
    """
    >>> figure("cpwer", 0.125), figure("speaker_count_error", 0.125)
    ('12.50%', '0.12')
    """
    return percent(rate) if metric in METRICS or rate is None else f"{rate:.2f}"


def change(metric: str, difference: float | None) -> str:
    """In percentage points, or in speakers.

    >>> change("cpwer", 0.005)
    '+0.50'
    """
    return "-" if difference is None else f"{difference * (100 if metric in METRICS else 1):+z.2f}"


def p_value(p: float) -> str:
    return "<0.001" if p < 0.001 else f"{p:.3f}"


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def by_cause(metric: str, causes: Mapping[str, float]) -> str:
    """
    >>> by_cause("cpwer", {"wrong speaker": 0.0, "wrong words": 0.04})
    'wrong words +4.00, wrong speaker +0.00'
    """
    ranked = sorted(causes.items(), key=lambda item: -item[1])
    return ", ".join(f"{cause} {change(metric, part)}" for cause, part in ranked)


def run_name(run_id: str, tags: Mapping[str, str]) -> str:
    """
    >>> run_name("n2", {"model": "v7"}), run_name("n2", {})
    ('n2 (model=v7)', 'n2')
    """
    listed = ", ".join(f"{name}={value}" for name, value in tags.items())
    return f"{run_id} ({listed})" if tags else run_id


def mean_title(corpora: Sequence[str], partial: bool, differing: Sequence[str]) -> str:
    """
    >>> mean_title(["calls", "talks"], False, ["normalizer"])
    'Mean of the corpus rates of calls, talks (they differ in normalizer)'
    """
    doubts = ["partial: not the challenge's set of corpora"] * partial
    doubts += [f"they differ in {' and '.join(differing)}"] * bool(differing)
    return f"Mean of the corpus rates of {', '.join(corpora)}" + f" ({'; '.join(doubts)})" * any(
        doubts
    )


def unproved_notes(systems: Sequence[str]) -> list[str]:
    note = f"not proved, so the exact rate may be lower: {printable(some(systems))}"
    return [note] if systems else []
