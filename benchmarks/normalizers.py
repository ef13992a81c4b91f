"""How long a normalizer takes on texts that it has not seen.

Run by itself, it times `english` against whisper-normalizer, and `auto` against `english`.
"""

import gzip
import time
from itertools import groupby

from workloads import DATA, REFERENCES, supervisions, system

import whosaid
from whosaid import text
from whosaid.text import cache
from whosaid.text.sessions import Rules, Side


def measure(texts: list[str], name: str) -> float:
    """CPU seconds to normalize each text by itself, from a cold cache. Imports are not counted."""
    normalize = text.load(name)
    return cold(lambda: list(map(normalize, texts)))


def cold(work) -> float:
    cache.clear()
    start = time.process_time()
    work()
    return time.process_time() - start


def earnings(name):
    """A provider's calls as rows, one for each sentence."""
    rows = []
    for path in sorted((DATA / "real" / "earnings21" / name).iterdir()):
        words = []
        for line in gzip.decompress(path.read_bytes()).decode().splitlines()[1:]:
            token, speaker, _, _, punctuation = line.split("|")[:5]
            words.append(token + punctuation)
            if punctuation in (".", "?"):
                rows.append({"session_id": path.name, "speaker": speaker, "words": " ".join(words)})
                words = []
    return rows


def side(rows):
    rows = sorted(rows, key=lambda row: (row["session_id"], row.get("start_time", 0)))
    spans, start = [], 0
    for _, session in groupby(rows, lambda row: row["session_id"]):
        spans.append((start, start := start + len(list(session))))
    return Side([row["speaker"] for row in rows], [row["words"] for row in rows], spans)


def race(corpus, reference, hypothesis):
    from whisper_normalizer.english import EnglishTextNormalizer

    said, written, whisper = side(reference), side(hypothesis), EnglishTextNormalizer()
    texts = said.texts + written.texts

    def respelled():
        rules = Rules("english", ())
        rules.reference(said), rules.hypothesis(written)

    def scored(name):
        return cold(lambda: whosaid.evaluate(reference, {"x": hypothesis}, normalizer=name))

    theirs = min(cold(lambda: list(map(whisper, texts))) for _ in range(2))
    alone = min(measure(texts, "english") for _ in range(7))
    whole = min(cold(respelled) for _ in range(7))
    auto, english = map(
        min, zip(*[map(scored, ("auto", "english")) for _ in range(7)], strict=True)
    )
    print(
        f"{corpus}: whisper-normalizer {theirs:.3f} s;"
        f" english {alone:.3f} s, {theirs / alone:.1f}x;"
        f" with respelling {whole:.3f} s, {theirs / whole:.1f}x;"
        f" auto adds {auto / english - 1:.1%} to {english:.3f} s of scoring"
    )


if __name__ == "__main__":
    race("AMI", supervisions(REFERENCES["ami-test"]), system("alpha", "ami-test"))
    race("Earnings-21", earnings("reference"), earnings("amazon"))
