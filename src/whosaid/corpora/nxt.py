"""AMI's annotations in NXT XML, read with errors that name the file."""

import math
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree
from xml.parsers.expat import ErrorString

from whosaid.files import explained
from whosaid.model.problems import InputError

MEETINGS = Path("corpusResources", "meetings.xml")


class Sound(NamedTuple):
    """A word or a punctuation mark (tag `w`), or a laugh, a cough and the like (`vocalsound`)."""

    tag: str
    start: float
    end: float
    end_written_first: bool = False


def parse(path: Path) -> ElementTree.Element:
    with explained(str(path)):
        try:
            return ElementTree.parse(path).getroot()
        except ElementTree.ParseError as error:
            cause = f"the XML is cut off or malformed: {ErrorString(error.code)}"
            raise InputError(cause, str(path), error.position[0]) from None


def attribute(element: ElementTree.Element, name: str, path: Path) -> str:
    if name not in element.attrib:
        raise InputError(f"{_place(element)} has no {name}", str(path))
    return element.attrib[name]


def number(element: ElementTree.Element, name: str, path: Path) -> float:
    written = attribute(element, name, path)
    try:
        if math.isfinite(value := float(written)):
            return value
    except ValueError:
        pass
    raise InputError(f'the {name} "{written:.20}" of {_place(element)} is not a number', str(path))


def read_sounds(path: Path) -> list[Sound]:
    """One speaker's timed words and vocal sounds, in the file's order."""
    sounds = []
    for element in parse(path):
        timed = "starttime" in element.attrib
        if element.tag == "w" and timed and element.text is None:
            raise InputError(f"{_place(element)} has no text", str(path))
        if timed and (
            element.tag == "w" or (element.tag == "vocalsound" and element.get("endtime"))
        ):
            start, end = number(element, "starttime", path), number(element, "endtime", path)
            names = list(element.attrib)
            end_first = names.index("endtime") < names.index("starttime")
            sounds.append(Sound(element.tag, start, end, end_first))
    return sounds


def check_segments(path: Path) -> None:
    for segment in parse(path).findall("segment"):
        number(segment, "transcriber_start", path)
        number(segment, "transcriber_end", path)


def _place(element: ElementTree.Element) -> str:
    name = element.get("{http://nite.sourceforge.net/}id")
    return f"<{element.tag}> {name}" if name else f"a <{element.tag}>"
