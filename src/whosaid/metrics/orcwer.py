"""ORC-WER: each reference segment goes to the hypothesis stream that suits it best."""

from whosaid.metrics import orc

METRIC = orc.metric("ORC-WER", "orc", moves_reference=True, timed=False)
