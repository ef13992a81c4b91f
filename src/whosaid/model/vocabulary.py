"""From texts to word ids, without making a Python string of every word."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from whosaid.model.ragged import ranges

# A word of up to 8 bytes is its own 64-bit key, padded with 0xFF, which UTF-8 never uses.
_PADDING = np.array([2**64 - 256**size for size in range(9)], np.uint64)
_SCATTER = np.uint64(0x9E3779B97F4A7C15)


class Encoded(NamedTuple):
    ids: NDArray[np.uint32]
    """Every word's id. The commonest get the lowest, which rapidfuzz looks up fastest."""
    sizes: NDArray[np.intp]
    """The number of words in each text."""
    vocabulary: list[str]


def encode(texts: Sequence[str]) -> Encoded:
    """Split texts as `str.split` does, and number their words.

    >>> encoded = encode(["to be", "", "or\\tnot to"])
    >>> encoded.sizes.tolist(), [encoded.vocabulary[id] for id in encoded.ids]
    ([2, 0, 3], ['to', 'be', 'or', 'not', 'to'])
    """
    joined = " ".join(texts)
    if not only_plain_spaces(joined):
        texts = [" ".join(text.split()) for text in texts]
        joined = " ".join(texts)
    data = f" {joined}        ".encode(errors="surrogatepass")
    spelled = texts if joined.isascii() else [t.encode(errors="surrogatepass") for t in texts]
    text_ends = (np.fromiter(map(len, spelled), np.intp, len(texts)) + 1).cumsum()

    octets = np.frombuffer(data, np.uint8)
    spaces = (octets == ord(" ")).nonzero()[0]
    starts, ends = spaces[:-1] + 1, spaces[1:]
    filled = starts < ends
    starts, ends = starts[filled], ends[filled]
    lengths = ends - starts
    eights = np.ndarray(len(data) - 7, "<u8", data, strides=(1,))
    keys = eights[starts] | _PADDING.take(lengths, mode="clip")

    # Through a hash table, each word finds one place where a word of its spelling stands.
    bits = min(len(keys).bit_length() + 2, 18)
    slots = (keys * _SCATTER >> np.uint64(64 - bits)).view(np.int64)
    table = np.empty(1 << bits, np.intp)
    table[slots] = np.arange(len(keys))
    places = table.take(slots)
    # The few that are long, or lost their slot to another word, go through a dict.
    long = lengths > 8
    rest = (long | long.take(places) | (keys.take(places) != keys)).nonzero()[0]
    seen: dict[bytes, int] = {}
    others = zip(rest.tolist(), starts[rest].tolist(), ends[rest].tolist(), strict=True)
    places[rest] = [seen.setdefault(data[a:b], place) for place, a, b in others]

    counts = np.bincount(places)
    distinct = (counts > 0).nonzero()[0]
    distinct = distinct[(-counts[distinct]).argsort()]
    ids = np.empty(len(counts), np.uint32)
    ids[distinct] = np.arange(len(distinct))
    sizes = starts.searchsorted(text_ends)
    sizes[1:] -= sizes[:-1].copy()
    spelled_out = octets.take(ranges(starts[distinct], lengths[distinct] + 1)).tobytes()
    return Encoded(ids.take(places), sizes, str(spelled_out, errors="surrogatepass").split())


def only_plain_spaces(text: str) -> bool:
    """True only if a text has no other whitespace than U+0020, the one that is printable."""
    if len(text) > 2_000 and text.isascii():
        return bool(np.frombuffer(text.encode(), np.uint8).min() >= ord(" "))
    return text.isprintable()


def content_order(texts: Sequence[str]) -> list[int]:
    """The texts' positions in the order of their words; equal ones stay as they come.

    >>> content_order(["b", " a  c", "a b"])
    [2, 1, 0]
    """
    keys = [text.split(None, 16)[:16] for text in texts]
    if len(set(map(tuple, keys))) < len(keys):
        keys = [text.split() for text in texts]
    return sorted(range(len(texts)), key=keys.__getitem__)
