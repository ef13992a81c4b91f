"""tcORC-WER: ORC-WER under tcpWER's rule about time."""

from whosaid.metrics import orc

METRIC = orc.metric("tcORC-WER", "tcorc", moves_reference=True, timed=True)
