"""Telling binary files from text, and saying what they are."""

import io
import json
import re

from whosaid.files import explained
from whosaid.model import limits
from whosaid.model.problems import InputError

PARQUET = b"PAR1"
ZIP = b"PK\x03\x04"
WORD, EXCEL = "a Word document", "an Excel workbook"

_KINDS = {
    PARQUET: "a Parquet file",
    b"\x1f\x8b": "compressed with gzip, so its name must end in .gz",
    b"\x28\xb5\x2f\xfd": "compressed with Zstandard, so its name must end in .zst",
    b"\xfd7zXZ": "compressed with xz, so its name must end in .xz",
    b"\xd0\xcf\x11\xe0": "an old or locked Office document, to be saved as .docx or .xlsx",
    **dict.fromkeys(
        (b"<!DOCTYPE html", b"<!doctype html", b"<html"), "a web page or an error page"
    ),
    b"<?xml": "XML, to be exported as TextGrid, captions or a table",
    b"%PDF": "a PDF document, to be saved as text",
    b"{\\rtf": "a rich text document, to be saved as plain text",
}
_CONTROLS = re.compile("[\x00-\x08\x0e-\x19]")


def describe(data: bytes, name: str = "") -> str | None:
    """What a file is if it is not text in some encoding.

    >>> describe(b"RIFF\\x24\\x08\\x00\\x00WAVE"), describe("café".encode("cp1252"))
    ('binary data', None)
    """
    if data.startswith(ZIP):
        return _zipped(data, name)
    for opening, kind in _KINDS.items():
        if data[:100].removeprefix(b"\xef\xbb\xbf").lstrip().startswith(opening):
            return kind
    encoding = json.detect_encoding(data)
    sample = data[:4096].decode(encoding, "replace")
    damaged = "8" not in encoding and "\ufffd" in sample[:-1]
    controls = len(_CONTROLS.findall(sample))
    return "binary data" if damaged or controls > 2 + len(sample) // 100 else None


def xml_sizes(data: bytes, name: str) -> tuple[int, int]:
    """The bytes and the elements of an Office document's XML, counted without holding it."""
    import zipfile

    size = elements = 0
    with explained(name), zipfile.ZipFile(io.BytesIO(data)) as archive:
        for member in archive.infolist():
            with archive.open(member) as stream:
                chunk = stream.read(2**22)
                while chunk and "/media/" not in member.filename:
                    size += len(chunk)
                    elements += chunk.count(b"<") - chunk.count(b"</")
                    chunk = stream.read(2**22)
    return size, elements


def _zipped(data: bytes, name: str) -> str:
    import zipfile

    if not zipfile.is_zipfile(io.BytesIO(data)):
        return "a zip archive or an Office document that is cut off"
    with explained(name), zipfile.ZipFile(io.BytesIO(data)) as archive:
        sizes = {member.filename: member.file_size for member in archive.infolist()}
    if sum(sizes.values()) > limits.FILE_BYTES:
        raise InputError(f"is over the limit of {limits.FILE_BYTES >> 20} MiB unpacked", name)
    if any(member.startswith("word/document") for member in sizes):
        return WORD
    return EXCEL if "xl/workbook.xml" in sizes else "a zip archive, so its name must end in .zip"
