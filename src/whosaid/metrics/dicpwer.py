"""DI-cpWER: the cpWER that the best label for each hypothesis segment would give."""

from whosaid.metrics import orc

METRIC = orc.metric("DI-cpWER", "dicp", moves_reference=False, timed=False)
