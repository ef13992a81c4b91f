"""Score who-said-what transcripts.

>>> import whosaid
>>> whosaid.cpwer({"A": "did it ship"}, {"spk_1": "did it slip"}).errors
1
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

__version__ = "0.1.0"

if TYPE_CHECKING:
    from whosaid.api.cpwer import CpWER as CpWER
    from whosaid.api.cpwer import cpwer as cpwer
    from whosaid.api.der import der as der
    from whosaid.api.evaluate import evaluate as evaluate
    from whosaid.api.show import show as show
    from whosaid.api.sweep import sweep as sweep
    from whosaid.model.problems import WhosaidError as WhosaidError
    from whosaid.results.tables import Results as Results

# Imported on first use, so that `whosaid --help` and a worker's start stay quick.
_PUBLIC = {
    "CpWER": "api.cpwer",
    "Results": "results.tables",
    "WhosaidError": "model.problems",
    "cpwer": "api.cpwer",
    "der": "api.der",
    "evaluate": "api.evaluate",
    "show": "api.show",
    "sweep": "api.sweep",
}
__all__ = list(_PUBLIC)


def __getattr__(name: str) -> Any:
    if name not in _PUBLIC:
        raise AttributeError(f"module 'whosaid' has no attribute {name!r}")
    value = globals()[name] = getattr(import_module(f"whosaid.{_PUBLIC[name]}"), name)
    return value


def __dir__() -> list[str]:
    return sorted({*globals(), *_PUBLIC})
