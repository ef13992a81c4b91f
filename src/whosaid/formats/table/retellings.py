"""Tables that give the same speech in several rows: one for each system, run or annotator."""

from collections.abc import Sequence

from whosaid.formats.document import Document
from whosaid.formats.table.column import Column, likeness
from whosaid.formats.table.selection import Chosen, Selection, listed


def refuse_retold_clips(selection: Selection) -> None:
    """Stop if a clip without speakers has rows that say much the same, from the same start."""
    chosen = selection.chosen
    if "speaker" in chosen or not chosen.keys() >= {"session", "text"}:
        return
    clips: dict[tuple[str, str], list[int]] = {}
    for at, key in enumerate(
        zip(selection.cells("session"), selection.cells("start"), strict=True)
    ):
        clips.setdefault(key, []).append(at)
    texts = chosen["text"].cells

    def is_retold(rows: list[int]) -> bool:
        alike = sum(likeness([(texts[rows[0]], texts[at])]) > 0.6 for at in rows[1:20])
        return " " in texts[rows[0]] and 2 * alike >= len(rows[:20])

    several = [rows for rows in clips.values() if rows[1:]][:50]
    retold = list(filter(is_retold, several))
    if 2 * len(retold) > len(several):
        first, second = retold[0][:2]
        differing = [c for c in selection.free() if c.cells[first] != c.cells[second]]
        differing = [c for c in differing if not (c.is_number or c.is_prose)]
        which = f", told apart by {listed(differing)}" if differing else ""
        cause = f"gives the session {selection.cells('session')[first]} in several rows that say "
        raise selection.document.error(f"{cause}the same{which}; keep one system's and one run's")


def rows_to_drop(document: Document, chosen: Chosen, others: Sequence[Column]) -> set[int]:
    """The rows that repeat the one above, but for another code or annotator."""
    texts = chosen["text"].cells if "text" in chosen else []
    again = [at for at in range(1, len(texts)) if texts[at] and texts[at] == texts[at - 1]]
    again = [
        at
        for at in again
        if all(column.repeats(at) for column in chosen.values())
        and any(not (c.repeats(at) or c.is_nested or c.is_unique) for c in others)
    ]
    if again and "start" in chosen and chosen["start"].distinct[1:]:
        # A clock of whole seconds may well put "no" twice at one time.
        return {at for at in again if " " in texts[at] or 10 * len(again) > len(texts)}
    sentences = [at for at in again if texts[at].count(" ") > 2]
    if sentences[1:] and 10 * len(sentences) > len(texts):
        cause = "repeats many rows, as for each code or annotator; keep one row for each turn"
        raise document.error(cause)
    return set()
