"""Stored results rely on the digests, so here is their definition, written out plainly."""

import hashlib
import struct

from hypothesis import given
from hypothesis import strategies as st
from transcripts import figures, row

TEXTS = st.lists(st.text("ab  \t\n¶|é\u3000", max_size=6), min_size=1, max_size=5)


@given(st.lists(TEXTS, min_size=1, max_size=3))
def test_a_digest_is_of_speakers_words_and_times_whatever_the_spacing(sessions):
    rows, whole = [], b""
    for number, texts in enumerate(sessions):
        rows += [row("A  B", text, at, at + 0.5, f"s{number}") for at, text in enumerate(texts)]
        content = " ".join(" ¶ ".join(["A B"] * len(texts) + texts).split())
        starts = [at * 1_000_000 for at in range(len(texts))]
        times = [*starts, *(start + 500_000 for start in starts), -1]
        own = hashlib.sha256(content.encode() + struct.pack(f"<{len(times)}q", *times))
        whole += f"s{number}\0".encode() + own.digest()
    assert figures(rows, rows)["reference_digest"] == hashlib.sha256(whole).hexdigest()[:16]
