"""Limits on input, far above real use. Past one, whosaid refuses rather than hangs.

Within them, reading a file or scoring a session takes under 3 GB and two minutes.
`benchmarks/limits.py` tries the worst cases.
"""

FILE_BYTES = 512 * 2**20
"""One file, unpacked."""

FILE_LOAD = 2 * 2**30
"""What reading one file may cost, in bytes of memory. A reader reckons it before it starts, from
the lines, values or cells: `formats/load.py`."""

COLUMNS = 1_000
"""Of a table."""

SESSION_WORDS = 500_000
"""One side of one session: two days of speech. Aligning takes time in the square of this."""

SESSION_SEGMENTS = 500_000
SESSION_CHARACTERS = 5_000_000

REFERENCE_SPEAKERS = 1_000
HYPOTHESIS_SPEAKERS = 20_000
"""Labels in one session."""

SPEAKER_PAIRS = 2_000_000
"""A session's speakers times its labels. Every pair has a cell in memory."""

OVERLAPS = 3_000_000
"""Of segments, in a session that is put together from several files or ids."""

MARKED_CHANNELS = 20
"""Those on which an STM marks time as not to be scored, in one session."""

WORD_PAIRS = 10**10
"""Those that a session compares one at a time: words that overlap in time, or alternatives."""

TERMS = 100_000
TERMS_BYTES = 16 * 2**20
TERM_CHARACTERS = 200
"""A list of terms, and one of them. A longer one is a transcript, which must not be stored."""

SECONDS = 1e10
"""The size of a time. Epoch seconds fit."""


class SessionTooLargeError(Exception):
    """Both sides of a session together are past a limit."""

    def __init__(self, session: int, excess: str) -> None:
        self.session, self.excess = session, excess
        """Its position in the batch, and what it has too much of."""


def exceeded(
    is_reference: bool, *, words: int = 0, speakers: int = 0, segments: int = 0, characters: int = 0
) -> str | None:
    """What one side of a session has too much of, if anything."""
    for size, limit, what in (
        (characters, SESSION_CHARACTERS, "characters"),
        (words, SESSION_WORDS, "words"),
        (segments, SESSION_SEGMENTS, "segments"),
        (speakers, REFERENCE_SPEAKERS if is_reference else HYPOTHESIS_SPEAKERS, "speakers"),
    ):
        if size > limit:
            return f"has over {limit:,} {what}, which is the limit; split it"
    return None


def too_many_pairs(speakers: int, labels: int) -> str | None:
    if speakers * labels <= SPEAKER_PAIRS:
        return None
    return (
        f"has {labels:,} labels for {speakers:,} speakers, which is over the limit of "
        f"{SPEAKER_PAIRS:,} pairs; split it"
    )
