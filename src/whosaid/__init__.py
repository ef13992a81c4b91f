"""Score who-said-what transcripts.

>>> import whosaid
>>> whosaid.cpwer({"A": "did it ship"}, {"spk_1": "did it slip"}).errors
1
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

__version__ = "0.1.0"

if TYPE_CHECKING:
    from whosaid.api.cpwer import cpwer as cpwer
    from whosaid.api.cpwer_result import CpWER as CpWER
    from whosaid.api.der import DER as DER
    from whosaid.api.der import der as der
    from whosaid.api.evaluate import Results as Results
    from whosaid.api.evaluate import evaluate as evaluate
    from whosaid.api.show import show as show
    from whosaid.api.sweep import sweep as sweep
    from whosaid.model.problems import WhosaidError as WhosaidError
    from whosaid.results.accepting import accept as accept
    from whosaid.results.comparison import compare as compare
    from whosaid.results.gate import Limits as Limits
    from whosaid.results.gate import check as check
    from whosaid.results.history import History as History
    from whosaid.results.run import Run as Run
    from whosaid.scoring.plan import Corpus as Corpus
    from whosaid.scoring.plan import Source as Source
    from whosaid.settings import Settings as Settings

# Imported on first use, so that `whosaid --help` and a worker's start stay quick.
_PUBLIC = {
    "cpwer": "api.cpwer",
    "CpWER": "api.cpwer_result",
    "der": "api.der",
    "DER": "api.der",
    "evaluate": "api.evaluate",
    "Results": "api.evaluate",
    "show": "api.show",
    "sweep": "api.sweep",
    "WhosaidError": "model.problems",
    "accept": "results.accepting",
    "compare": "results.comparison",
    "check": "results.gate",
    "Limits": "results.gate",
    "History": "results.history",
    "Run": "results.run",
    "Corpus": "scoring.plan",
    "Source": "scoring.plan",
    "Settings": "settings",
}
__all__ = list(_PUBLIC)


def __getattr__(name: str) -> Any:
    if name not in _PUBLIC:
        raise AttributeError(f"module 'whosaid' has no attribute {name!r}")
    value = globals()[name] = getattr(import_module(f"whosaid.{_PUBLIC[name]}"), name)
    return value


def __dir__() -> list[str]:
    return sorted({*globals(), *_PUBLIC})
