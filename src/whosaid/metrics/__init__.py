"""The metrics. Each is counts that add up over sessions, and a rate that divides two of them.

A metric is a module that declares a `METRIC`, and its name here. Its flags, job keys, columns,
sums and part of the signature all follow from that declaration.
"""

from importlib import import_module

from whosaid.metrics.metric import Metric

_MODULES = (
    *("cpwer", "tcpwer", "dawer", "sawer"),
    *("orcwer", "tcorcwer", "dicpwer", "ditcpwer"),
    *("wer", "wder", "term_error_rate", "der", "jer", "breakdown"),
)

METRICS: dict[str, Metric] = {name: import_module(f"{__name__}.{name}").METRIC for name in _MODULES}

SETTINGS = {setting.name: setting for metric in METRICS.values() for setting in metric.settings}
"""The settings that the metrics declare."""

RATES = {"speaker_count_error": ("speaker_count_difference", "sessions")} | {
    name: metric.rate for name, metric in METRICS.items() if metric.rate
}
"""Every rate's numerator and denominator."""
