"""DI-tcpWER: the tcpWER that the best label for each hypothesis segment would give."""

from whosaid.metrics import orc

METRIC = orc.metric("DI-tcpWER", "ditcp", moves_reference=False, timed=True)
