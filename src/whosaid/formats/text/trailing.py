"""Names that end a turn, as in `It left at nine. [Bo]`."""

import re
from collections import Counter
from collections.abc import Sequence

from whosaid.formats import names

_NAME = r"[^\W_][\w .'’-]{0,40}"
_LAST = re.compile(rf"\s(?:\[({_NAME})\]|\(({_NAME})\)|<({_NAME})>|(?:[-–—|]|--) ?({_NAME}))$")


def names_first(texts: Sequence[str]) -> list[str] | None:
    """The lines with each name before its turn; None unless ending in a name is their habit.

    >>> names_first(["Did it", "ship? [Ana]", "Yes. [Bo]", "Good. [Ana]", "Bye. [Bo]"])[:3]
    ['**Ana:** Did it', 'ship?', '**Bo:** Yes.']
    >>> names_first(["Welcome. [Applause]", "Thank you. [Laughter]"])
    """
    if not texts or not _LAST.search(texts[-1][-50:]):
        return None
    found = {at: m for at, text in enumerate(texts) if (m := _LAST.search(text, len(text) - 50))}
    labels = {at: match[match.lastindex or 0].strip() for at, match in found.items()}
    counts = Counter(labels.values())
    speakers = {name for name in counts if name[-1] != "." and names.could_speak(name)}
    labels = {at: name for at, name in labels.items() if name in speakers}
    recur = 3 * sum(counts[name] for name in speakers if counts[name] > 1) >= 2 * len(labels)
    everywhere = len(labels) == len(texts) and all(m.lastindex != 4 for m in found.values())
    is_habit = len(speakers) > 1 and (everywhere or (recur and 2 * len(labels) >= len(texts)))
    if not (is_habit or (speakers and all(map(names.NUMBERED.fullmatch, speakers)))):
        return None
    result, first = list(texts), 0
    for at, name in labels.items():
        result[at] = texts[at][: found[at].start()].rstrip()
        result[first] = f"**{name}:** {result[first]}"
        first = at + 1
    return result
