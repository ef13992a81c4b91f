"""Which of one side's session ids stands for which of the other's."""

import re
import unicodedata
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import takewhile

Path = tuple[str, ...]

_SEPARATORS = "_.- /"
_SPELLING = re.compile(r"(?<![\d.])0+(?=\d)|(?<=\d)\.0$|\.$")
_ONE_SEPARATOR = str.maketrans("- ", "__")


def pair(ours: Mapping[str, Path], theirs: Mapping[str, Path]) -> dict[str, str]:
    """From each of `theirs` to the one of `ours` that it stands for. Each id comes with its path.

    >>> def ids(*names): return {name: (name,) for name in names}
    >>> pair(ids("001", "Call-2"), ids("1", "call_2", "1-b"))
    {'1': '001', 'call_2': 'Call-2'}
    >>> pair(ids("a_truth", "b_truth"), ids("a_out", "b_out"))
    {'a_out': 'a_truth', 'b_out': 'b_truth'}
    """
    # Beside ids that match, a longer id is another session.
    return same(ours, theirs) or _by_ending(ours, theirs) or _by_folder(ours, theirs)


def same(ours: Mapping[str, Path], theirs: Mapping[str, Path]) -> dict[str, str]:
    """As `pair`, for the ids that differ at most in spelling or in their folders."""
    found = {id: id for id in theirs if id in ours}
    for rule in (_by_spelling, _by_path):
        if len(found) in (len(ours), len(theirs)):
            break
        taken = set(found.values())
        found |= rule(
            {id: path for id, path in ours.items() if id not in taken},
            {id: path for id, path in theirs.items() if id not in found},
        )
    return found


def fold(id: str) -> str:
    """An id without what spreadsheets and file systems change.

    >>> fold("Call-007"), fold("12.0"), fold("v1.05")
    ('call_7', '12', 'v1.05')
    """
    return _SPELLING.sub("", unicodedata.normalize("NFKC", id).casefold()).translate(_ONE_SEPARATOR)


def beginnings(id: str) -> Iterator[str]:
    """An id without each of its possible suffixes, the longest first.

    >>> list(beginnings("S02_U06.CH1"))
    ['S02_U06', 'S02']
    """
    return (id[:at] for at in range(len(id) - 1, 0, -1) if id[at] in _SEPARATORS)


def without_shared_ending(ids: Collection[str]) -> dict[str, str]:
    """Each id without the words with which all of them end. Numbers tell sessions apart.

    >>> without_shared_ending(["a_1_pure_text", "b_1_pure_text"])
    {'a_1_pure_text': 'a_1', 'b_1_pure_text': 'b_1'}
    """
    if len(ids) < 2:
        return {id: id for id in ids}
    shared = next(iter(ids))[::-1][: shared_length([id[::-1] for id in ids])][::-1]
    ending = re.search(rf"[{re.escape(_SEPARATORS)}][^\W\d_].*", shared)
    return {id: id.removesuffix(ending[0]) if ending else id for id in ids}


def shared_length(sequences: Collection[Sequence[str]]) -> int:
    """The length of the beginning that all of the sequences have."""
    pairs = zip(min(sequences, key=list), max(sequences, key=list), strict=False)
    return sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], pairs))


def _by_spelling(ours: Mapping[str, Path], theirs: Mapping[str, Path]) -> dict[str, str]:
    return _same_key({id: id for id in ours}, {id: id for id in theirs})


def _by_path(ours: Mapping[str, Path], theirs: Mapping[str, Path]) -> dict[str, str]:
    """Ids whose paths end alike, where one side needed its folders and the other did not."""
    found: dict[str, str] = {}
    paths = [{id: "/".join(p).split("/") for id, p in side.items()} for side in (ours, theirs)]
    for depth in range(min(max(map(len, side.values())) for side in paths), 0, -1):
        tails = ({id: "/".join(path[-depth:]) for id, path in side.items()} for side in paths)
        for id, session in _same_key(*tails).items():
            # "mon/call" is not "tue/call", though each may be the last "call" left.
            if depth > 1 or "/" not in id or "/" not in session:
                found.setdefault(id, session)
    return found


def _by_ending(ours: Collection[str], theirs: Collection[str]) -> dict[str, str]:
    """Their ids less a suffix, against ours as they are, or less the ending that ours share."""
    for names in ({id: id for id in ours}, without_shared_ending(ours)):
        known = _unique(names)
        cuts = {id: [cut for cut in (id, *beginnings(id)) if fold(cut) in known] for id in theirs}
        found = {id: fits[0] for id, fits in cuts.items() if fits}
        # One id with a number after it shows no habit of naming: "call-1-2" is not "call-1".
        if len(found) > 1 or any(not id[len(cut) + 1 :].isdigit() for id, cut in found.items()):
            return {id: known[fold(cut)] for id, cut in found.items()}
    return {}


def _by_folder(ours: Mapping[str, Path], theirs: Mapping[str, Path]) -> dict[str, str]:
    """A folder for each session, on either side."""
    names = [{id: id for id in side} for side in (ours, theirs)]
    folders = [{id: "".join(path[-2:-1]) for id, path in side.items()} for side in (ours, theirs)]
    return _same_key(names[0], folders[1]) or _same_key(folders[0], names[1])


def _same_key(ours: Mapping[str, str], theirs: Mapping[str, str]) -> dict[str, str]:
    known = _unique(ours)
    return {id: known[key] for key, id in _unique(theirs).items() if key in known}


def _unique(keys: Mapping[str, str]) -> dict[str, str]:
    """From each folded key to its id, without the ids that share theirs."""
    groups: dict[str, list[str]] = {}
    for id, key in keys.items():
        groups.setdefault(fold(key), []).append(id)
    return {key: group[0] for key, group in groups.items() if key and len(group) == 1}
