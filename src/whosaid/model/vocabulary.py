"""From texts to word ids, without making a Python string of every word."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from whosaid.model.ragged import Ints, Mask, bounds_of, ranges

# A word of under 8 bytes is its own 64-bit key, padded with 0xFF, which UTF-8 never uses.
_PADDING = np.array([2**64 - 256**size for size in range(9)], np.uint64)
_SCATTER = np.uint64(0x9E3779B97F4A7C15)

# Once it has freed a block this large, glibc keeps freed memory for reuse. Until then it hands each
# batch's arrays back to the system, and faulting them in again takes a third of the time.
np.empty(2**24, np.uint8)


@dataclass(frozen=True)
class Encoded:
    ids: NDArray[np.uint32]
    """Every word's id. The commonest get the lowest, which rapidfuzz looks up fastest."""
    bounds: Ints
    """Of each text's words."""
    data: bytes
    starts: Ints
    lengths: Ints
    """Where in `data` each id is spelled."""

    @cached_property
    def vocabulary(self) -> list[str]:
        spelled = np.frombuffer(self.data, np.uint8).take(ranges(self.starts, self.lengths + 1))
        return str(spelled.tobytes(), errors="surrogatepass").split()


def encode(texts: Sequence[str]) -> Encoded:
    """Split texts as `str.split` does, and number their words.

    >>> encoded = encode(["to be", "", "or\\tnot to"])
    >>> encoded.bounds.tolist(), [encoded.vocabulary[id] for id in encoded.ids]
    ([0, 2, 2, 5], ['to', 'be', 'or', 'not', 'to'])
    """
    joined = " ".join(["", *texts, " " * 15])  # So that 16 bytes can be read at any word.
    if not only_plain_spaces(joined):
        texts = [" ".join(text.split()) for text in texts]
        joined = " ".join(["", *texts, " " * 15])
    data = joined.encode(errors="surrogatepass")
    spelled = texts if joined.isascii() else [t.encode(errors="surrogatepass") for t in texts]
    text_bounds = bounds_of(np.fromiter(map(len, spelled), np.intp, len(texts)) + 1)

    spaces = (np.frombuffer(data, np.uint8, len(data) - 15) == ord(" ")).nonzero()[0]
    starts = spaces[:-1] + 1
    lengths = spaces[1:] - starts
    if not lengths.all():
        filled = lengths > 0
        starts, lengths = starts[filled], lengths[filled]

    places = _one_place_for_each_spelling(data, starts, lengths)
    distinct = (places == np.arange(len(places))).nonzero()[0]
    distinct = distinct[(-np.bincount(places)[distinct]).argsort()]
    ids = np.empty(len(places), np.uint32)
    ids[distinct] = np.arange(len(distinct))
    bounds = starts.searchsorted(text_bounds)
    return Encoded(ids.take(places), bounds, data, starts[distinct], lengths[distinct])


def _one_place_for_each_spelling(data: bytes, starts: Ints, lengths: Ints) -> Ints:
    """For each word, the position of a word that all words of its spelling agree on."""
    eights = np.ndarray(len(data) - 7, "<u8", data, strides=(1,))
    heads = eights[starts] | _PADDING.take(lengths, mode="clip")
    places = _slot_holders(heads)
    rest = ((lengths >= 8) | (heads.take(places) != heads)).nonzero()[0]

    # Words of up to 16 bytes, and those that lost their slot to another, try a second table.
    heads, lengths = heads[rest], lengths[rest]
    tails = eights[starts[rest] + 8] | _PADDING.take(lengths - 8, mode="clip")
    again = _slot_holders(heads ^ tails * _SCATTER)
    places[rest] = rest[again]
    lost: Mask = (lengths >= 16) | (heads[again] != heads) | (tails[again] != tails)

    seen: dict[bytes, int] = {}
    rest = rest[lost]
    last = zip(rest.tolist(), starts[rest].tolist(), lengths[lost].tolist(), strict=True)
    places[rest] = [seen.setdefault(data[at : at + size], place) for place, at, size in last]
    return places


def _slot_holders(keys: NDArray[np.uint64]) -> Ints:
    """For each key, the position of the one that holds its slot in a hash table."""
    bits = min(len(keys).bit_length() + 3, 17)
    slots = (keys * _SCATTER >> np.uint64(64 - bits)).view(np.int64)
    table = np.empty(1 << bits, np.intp)
    table[slots] = np.arange(len(keys))
    return table.take(slots)


def only_plain_spaces(text: str) -> bool:
    """True only if a text has no other whitespace than U+0020, the one that is printable."""
    if len(text) > 1_000 and text.isascii():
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
