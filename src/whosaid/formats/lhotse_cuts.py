"""Lhotse's cut manifests. A session is a recording, or a mix of several under the mix's id."""

from collections.abc import Iterator

from whosaid.formats.document import Document
from whosaid.formats.lhotse_supervisions import read_supervisions
from whosaid.formats.rows import Row
from whosaid.model.segments import Segment


def detect(document: Document) -> bool:
    return bool(document.rows) and str(document.rows[0].get("type")).endswith("Cut")


def read(document: Document) -> list[Segment]:
    if not detect(document):
        raise document.error("is not a manifest of cuts")
    rows: list[Row] = []
    cut_of_row: list[int] = []
    first_cut: dict[tuple[str, str, float], int] = {}
    for index, cut in enumerate(document.rows):
        try:
            for row in _supervisions(cut):
                # A supervision that crosses a window's edge stands whole in both windows.
                identity = row["recording_id"], row["id"], round(row["start"], 3)
                if first_cut.setdefault(identity, index) == index:
                    rows.append(row | _about(cut) if document.slice_by else row)
                    cut_of_row.append(index)
        except (AttributeError, KeyError, OverflowError, TypeError, ValueError) as error:
            cause = f"has no {error}" if isinstance(error, KeyError) else "is malformed"
            raise document.error(f"the cut {cause}", document.line_of_row(index)) from None
    return read_supervisions(document, rows, lambda row: document.line_of_row(cut_of_row[row]))


def _about(cut: Row) -> Row:
    """What a cut says of all its supervisions. A padded one says it in its spoken track."""
    spoken = [part for part, _ in _tracks(cut, 0.0) if part.get("supervisions")]
    inner = spoken[0].get("custom") if len(spoken) == 1 else None
    return {"cut": {"custom": (inner or {}) | (cut.get("custom") or {})}}


def _supervisions(cut: Row) -> Iterator[Row]:
    """A cut's supervisions, with times counted from the start of their session."""
    if "tracks" not in cut:
        for row in cut.get("supervisions") or ():
            # Lhotse leaves an alignment in the recording's time.
            yield row | {"start": round(float(cut["start"]) + float(row["start"]), 9)}
        return
    spoken = [track for track in _tracks(cut, 0.0) if track[0].get("supervisions")]
    if len(spoken) == 1:  # Only padded, or mixed with noise.
        yield from _supervisions(spoken[0][0])
        return
    for part, offset in spoken:
        for row in part["supervisions"]:
            start = round(offset + float(row["start"]), 9)
            yield row | {"recording_id": cut["id"], "start": start, "alignment": None}


def _tracks(cut: Row, offset: float) -> Iterator[tuple[Row, float]]:
    if "tracks" not in cut:
        yield cut, offset
    for track in cut.get("tracks", ()):
        if not track.get("mute"):
            yield from _tracks(track["cut"], offset + float(track.get("offset", 0.0)))
