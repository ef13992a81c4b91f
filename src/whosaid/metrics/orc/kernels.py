"""The inner loops. They count in whole numbers, so that every machine takes the same path."""

import numpy as np

from whosaid.metrics.compiling import compiled
from whosaid.metrics.orc.band import Band, Session, Table
from whosaid.model.ragged import Ints

UNIT = 256
"""What a substitution saves. Prices are finer than that."""

WIDEST = 1 << 12
"""The most states that a search can keep."""

_ONE = np.uint64(1)
_POSITIONS = 1 << 21
_RIVALS = 256
"""A state is checked against so many of the best, to see if one of them makes it needless."""


@compiled
def _align(session: Session, segment: int, row: Ints, first: int, last: int) -> None:
    """`row` has the most saved up to each position. Make it so with one more segment aligned."""
    ids, starts, ends = session.streams
    low = high = first
    for i in range(session.segments[segment], session.segments[segment + 1]):
        word, start, end = session.words.ids[i], session.words.start[i], session.words.end[i]
        # Only the words from `low` to `high` can overlap this one. Those beyond catch up later.
        while high < last and session.next_start[high] < end:
            row[high + 1] = max(row[high + 1], row[high])
            high += 1
        while low < high and ends[low] <= start:
            low += 1
        diagonal = left = row[low]
        # Unsigned, so that numba does not check each index for a negative one.
        for j in range(np.uint64(low), np.uint64(high)):
            gain = 2 * UNIT if ids[j] == word else UNIT
            if session.timed:
                gain *= (starts[j] < end) & (ends[j] > start)
            above = row[j + _ONE]
            left = max(left, max(above, diagonal + gain))
            row[j + _ONE] = left
            diagonal = above
    for j in range(high, last):
        row[j + 1] = max(row[j + 1], row[j])


@compiled
def sweep(session: Session, band: Band, prices: Ints, table: Table, reprice: bool) -> int:
    """Let every stream take any segment for its price. The result bounds the savings.

    `table` gets each stream's gain up to each position. To `reprice`, it must hold the gains from
    each position on: a segment's price then goes between what it is worth to the two streams that
    want it most, which never raises the bound.
    """
    low, high, offset = band.low, band.high, band.offset
    streams = low.shape[1]
    without = np.zeros(len(session.streams.ids) + 1, np.intp)
    taken = np.zeros(len(without), np.intp)
    for k in range(streams):
        for j in range(low[0, k], high[0, k] + 1):
            table[offset[0, k] + j] = 0
    bound = 0
    for s in range(len(prices)):
        best = second = 0
        for k in range(streams):
            for j in range(high[s, k], high[s + 1, k]):
                without[j + 1] = without[j]
            for j in range(np.uint64(low[s, k]), np.uint64(high[s + 1, k] + 1)):
                taken[j] = without[j]
            _align(session, s, taken, low[s, k], high[s + 1, k])
            if reprice:
                if_taken = if_not = 0
                for j in range(low[s + 1, k], high[s + 1, k] + 1):
                    ahead = table[offset[s + 1, k] + j]
                    if_taken = max(if_taken, taken[j] + ahead)
                    if_not = max(if_not, without[j] + ahead)
                second = max(second, min(best, if_taken - if_not))
                best = max(best, if_taken - if_not)
        if reprice:
            prices[s] = (best + second) // 2
        price = prices[s]
        bound += price
        for k in range(streams):
            for j in range(np.uint64(low[s + 1, k]), np.uint64(high[s + 1, k] + 1)):
                without[j] = max(without[j], taken[j] - price)
            if band.kept[s + 1]:
                for j in range(low[s + 1, k], high[s + 1, k] + 1):
                    table[offset[s + 1, k] + j] = without[j]
    for k in range(streams):
        bound += without[high[-1, k]]
    return bound


@compiled
def count_takers(session: Session, band: Band, ahead: Table, takers: Ints) -> None:
    """Add to each segment's count the streams that take it, given their gains from there on."""
    low, high, offset = band.low, band.high, band.offset
    row = np.zeros(len(session.streams.ids) + 1, np.intp)
    for k in range(low.shape[1]):
        at = low[0, k]
        for s in range(len(takers)):
            first, at, here = at, max(at, low[s + 1, k]), offset[s + 1, k]
            if ahead[offset[s, k] + first] > ahead[here + at]:
                takers[s] += 1
                for j in range(first, high[s + 1, k] + 1):
                    row[j] = 0
                _align(session, s, row, first, high[s + 1, k])
                for j in range(at, high[s + 1, k] + 1):
                    if row[j] + ahead[here + j] > row[at] + ahead[here + at]:
                        at = j


@compiled
def find_last_matches(session: Session, band: Band, last_match: Ints) -> None:
    """For each word of the streams, note the last segment that can match it."""
    ids, starts, ends = session.streams
    for s in range(len(session.segments) - 1):
        for i in range(session.segments[s], session.segments[s + 1]):
            word, start, end = session.words.ids[i], session.words.start[i], session.words.end[i]
            for k in range(band.low.shape[1]):
                for j in range(np.uint64(band.low[s, k]), np.uint64(band.high[s + 1, k])):
                    if ids[j] == word and starts[j] < end and ends[j] > start:
                        last_match[j] = s


@compiled
def _sink(heap: Ints, size: int, key: int) -> None:
    """Put a key in place of the least one of a heap."""
    at = 0
    while 2 * at + 1 < size:
        child = 2 * at + 1
        if child + 1 < size and heap[child + 1] < heap[child]:
            child += 1
        if heap[child] >= key:
            break
        heap[at] = heap[child]
        at = child
    heap[at] = key


@compiled
def _offer(heap: Ints, size: int, key: int) -> int:
    """Add a key to a heap. If that is full, the least key is lost: the result, or else 0."""
    if size == len(heap):
        lost = min(heap[0], key)
        if key > lost:
            _sink(heap, size, key)
        return int(lost)
    at = size
    while at and heap[(at - 1) // 2] > key:
        heap[at] = heap[(at - 1) // 2]
        at = (at - 1) // 2
    heap[at] = key
    return 0


@compiled
def search(
    session: Session,
    band: Band,
    prices: Ints,
    ahead: Table,
    last_match: Ints,
    goal: int,
    width: int,
    allowed: int,
    targets: Ints,
) -> tuple[int, int, int]:
    """Look for an assignment that saves at least `goal`, and put it into `targets`.

    A state is a position in each stream. Its promise is what it has saved, plus the bound on the
    rest. After each segment the `width` most promising states go on; only one does once the steps
    `allowed` are spent. It returns the savings or 0, the most that a state promised which was let
    go for lack of room, and the steps.
    """
    low, high, offset = band.low, band.high, band.offset
    segments, streams = len(prices), low.shape[1]
    positions = len(session.streams.ids) + 1
    state, new_state = np.zeros((width, streams), np.intp), np.zeros((width, streams), np.intp)
    saved, new_saved = np.zeros(width, np.intp), np.zeros(width, np.intp)
    idle = np.zeros(width, np.intp)  # A state's promise if the segment matches nothing.
    came_from = np.zeros((segments, width), np.int32)
    row, stream_of = np.zeros(positions, np.intp), np.zeros(positions, np.intp)
    stops, gains = np.zeros(positions, np.intp), np.zeros(positions, np.intp)
    worth = np.zeros(positions, np.intp)  # What later segments could save on the words before.
    # Lists of states, from 1: those at one position of a stream, and those with one hash.
    at_position, with_hash = np.zeros(positions, np.intp), np.zeros(4 * width, np.intp)
    link, hashes = np.zeros(width, np.intp), np.zeros(width, np.intp)
    # A candidate is one number: its promise, the state that it comes from, and its new position.
    heap = np.zeros(8 * width, np.intp)
    for k in range(streams):
        state[0, k] = low[0, k]
        for j in range(low[0, k], high[-1, k] + 1):
            stream_of[j] = k
    states, unpaid, lost, steps = 1, 0, 0, 0
    for s in range(segments):
        unpaid += prices[s]

    for s in range(segments):
        unpaid -= prices[s]
        size = 0
        for i in range(states):
            idle[i] = saved[i] + unpaid
            for k in range(streams):
                idle[i] += ahead[offset[s + 1, k] + max(state[i, k], low[s + 1, k])]

        for k in range(streams):
            here, last = offset[s + 1, k], high[s + 1, k]
            for j in range(low[s + 1, k], last):
                worth[j + 1] = worth[j] + (2 * UNIT if last_match[j] > s else UNIT)
            for i in range(states):
                link[i], at_position[state[i, k]] = at_position[state[i, k]], i + 1
            for i in range(states):
                first = state[i, k]
                member, at_position[first] = at_position[first], 0
                if not member or (k and first == last):
                    continue
                for j in range(first, last + 1):
                    row[j] = 0
                _align(session, s, row, first, last)
                steps += (last - first) * (session.segments[s + 1] - session.segments[s] + 2)
                nearest, options = max(first, low[s + 1, k]), 0
                for j in range(nearest, last + 1):
                    # Stop only where that saves more, and not before a word that is best used now.
                    rises = row[j] > row[j - 1] if j > nearest else row[j] > 0 or k == 0
                    if rises and (j == last or row[j + 1] - row[j] < worth[j + 1] - worth[j]):
                        stops[options] = j
                        gains[options] = row[j] + ahead[here + j] - ahead[here + nearest]
                        options += 1
                while member:
                    steps += options
                    for option in range(options):
                        promise = idle[member - 1] + gains[option]
                        if promise >= goal:
                            key = (promise * WIDEST + member - 1) * _POSITIONS + stops[option]
                            lost = max(lost, _offer(heap, size, key))
                            size = min(size + 1, len(heap))
                    member = link[member - 1]

        for end in range(size - 1, 0, -1):  # Sort, with the most promising first.
            least = heap[0]
            _sink(heap, end, heap[end])
            heap[end] = least
        steps += (states + size) * streams + 40 * size
        states, room = 0, width if steps < allowed else 1
        for candidate in range(size):
            key = heap[candidate]
            if states == room:
                lost = max(lost, key)
                break
            stop, parent = key % _POSITIONS, key // _POSITIONS % WIDEST
            total, mixed = key // _POSITIONS // WIDEST - unpaid, 0
            for k in range(streams):
                j = stop if k == stream_of[stop] else max(state[parent, k], low[s + 1, k])
                new_state[states, k] = j
                total -= ahead[offset[s + 1, k] + j]
                mixed = (mixed * 1_000_003 + j) & 0xFFFFFFFF
            mixed %= len(with_hash)

            # A rival makes it needless if it has saved as much, after paying for the further
            # words that it has used. The rivals are the states with its hash, then the best ones.
            member, best, needless = with_hash[mixed], 0, False
            while not needless and (member or best < min(states, _RIVALS)):
                if member:
                    rival, member = member - 1, link[member - 1]
                else:
                    rival, best = best, best + 1
                further = 0
                for k in range(streams):
                    further += max(0, worth[new_state[rival, k]] - worth[new_state[states, k]])
                needless = new_saved[rival] - further >= total
                steps += streams
            if not needless:
                new_saved[states], hashes[states] = total, mixed
                came_from[s, states] = stream_of[stop] * WIDEST + parent
                link[states], with_hash[mixed] = with_hash[mixed], states + 1
                states += 1
        for i in range(states):
            with_hash[hashes[i]] = 0
        state, new_state, saved, new_saved = new_state, state, new_saved, saved
        if not states:
            break

    at = 0
    for s in range(segments - 1 if states else -1, -1, -1):
        targets[s], at = came_from[s, at] // WIDEST, came_from[s, at] % WIDEST
    return saved[0] if states else 0, lost // _POSITIONS // WIDEST, steps
