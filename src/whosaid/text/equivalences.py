"""Applying the user's replacements to normalized words."""

from collections.abc import Callable, Iterable

from whosaid.model.problems import InputError

Phrase = tuple[str, ...]


def replacer(
    normalize: Callable[[str], str], replacements: Iterable[tuple[str, str]]
) -> Callable[[str], str]:
    """A function that replaces whole words and phrases of normalized text, the longest first.

    >>> replacer(str.lower, [("Who Said", "whosaid")])("who said who")
    'whosaid who'
    """
    table = resolved(
        (tuple(normalize(old).split()), tuple(normalize(new).split()), None)
        for old, new in replacements
    )
    lengths = _lengths(table)
    direct = dict(table)
    for old, new in direct.items():
        # A new phrase may contain an old one, which is replaced in turn. One that contains its
        # own old phrase ("york" to "new york") gets an entry too, so that it does not grow.
        table[old] = tuple(_replaced(new, direct, lengths, unless=new))
        if _replaced(new, direct, lengths) != list(table[old]):
            table[new] = table[old]
    lengths = _lengths(table)
    untouched = lengths.keys().isdisjoint

    def replace(text: str) -> str:
        words = text.split()
        return text if untouched(words) else " ".join(_replaced(tuple(words), table, lengths))

    return replace


def resolved(
    entries: Iterable[tuple[Phrase, Phrase, int | None]], file: str | None = None
) -> dict[Phrase, Phrase]:
    """What each phrase becomes at the end of its chain. An entry's last item is its line."""
    entries = [entry for entry in entries if entry[0] and entry[0] != entry[1]]
    table = {old: new for old, new, _ in reversed(entries)}
    lines = {old: line for old, _, line in reversed(entries)}
    for old in reversed(table):
        chain = {old: None}
        while (end := table[next(reversed(chain))]) in table:
            if end in chain:
                cause = f"the replacements lead from {_quoted(end)} back to it; remove one of them"
                raise InputError(cause, file, max(lines[link] or 0 for link in chain) or None)
            chain[end] = None
        table.update(dict.fromkeys(chain, end))
    for old, new, line in entries:
        if table.get(new, new) != table[old]:
            where = f"on line {lines[old]}" if lines[old] else "once normalized"
            cause = f"{_quoted(old)} is replaced by {_quoted(new)}, but by {_quoted(table[old])}"
            raise InputError(
                f"{cause} {where}; put variants left and their one form right", file, line
            )
    return table


def _quoted(phrase: Phrase) -> str:
    return f'"{" ".join(phrase)[:60]}"'


def _lengths(table: dict[Phrase, Phrase]) -> dict[str, list[int]]:
    """For each first word, the lengths of the phrases to try."""
    found: dict[str, set[int]] = {}
    for phrase in table:
        found.setdefault(phrase[0], set()).add(len(phrase))
    return {word: sorted(sizes, reverse=True) for word, sizes in found.items()}


def _replaced(
    words: Phrase,
    table: dict[Phrase, Phrase],
    lengths: dict[str, list[int]],
    unless: Phrase | None = None,
) -> list[str]:
    result: list[str] = []
    at = 0
    while at < len(words):
        for length in lengths.get(words[at], ()):
            new = table.get(words[at : at + length], unless)
            if new is not None and new != unless:
                result += new
                at += length
                break
        else:
            result.append(words[at])
            at += 1
    return result
