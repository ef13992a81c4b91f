"""UEM: the regions of each session to score, as lines of `session channel start end`."""

from whosaid.formats import nist
from whosaid.formats.document import Document

Regions = list[tuple[float, float]]


def read(document: Document) -> dict[str, Regions]:
    regions: dict[str, Regions] = {}
    for line, fields in nist.records(document.each_line()):
        if len(fields) != 4:
            cause = f"a UEM line is `session channel start end`; this has {len(fields)} fields"
            raise document.error(cause, line)
        start = nist.time(document, "start time", fields[2], line)
        end = nist.time(document, "end time", fields[3], line)
        regions.setdefault(fields[0], []).append(nist.region(document, start, end, line))
    return regions
