"""Limits on input, far above real use. Past one, whosaid refuses rather than hangs."""

FILE_BYTES = 512 * 2**20
"""One file, unpacked."""

SESSION_WORDS = 1_000_000
"""One side of one session. Aligning takes time in the square of this."""

REFERENCE_SPEAKERS = 1_000
HYPOTHESIS_SPEAKERS = 20_000
"""Labels in one session. Every pair of a speaker and a label has a cell in memory."""

TERMS = 100_000
TERM_CHARACTERS = 200
"""A list of terms, and one of them. A longer one is a transcript, which must not be stored."""

SECONDS = 1e10
"""The size of a time. Epoch seconds fit."""


def exceeded(words: int, speakers: int, is_reference: bool) -> str | None:
    """What one side of a session has too much of, if anything."""
    most = REFERENCE_SPEAKERS if is_reference else HYPOTHESIS_SPEAKERS
    for size, limit, what in ((words, SESSION_WORDS, "words"), (speakers, most, "speakers")):
        if size > limit:
            return f"has over {limit:,} {what}, which is the limit"
    return None
