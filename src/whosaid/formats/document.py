"""One input as the readers see it: bytes, text or JSON, each decoded at most once."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from typing import Any, TypeVar

import msgspec

from whosaid.files import decode
from whosaid.formats import binary, load
from whosaid.model import limits
from whosaid.model.problems import InputError, Problem, quoted

_JSON_START = re.compile(r"""\s*+(\{\s*+["'“}]|\[\s*+[\[{"\]]|[\[{]\s*+\Z)""")
_IS_LINES = re.compile(r"\s*+\{.*\}[ \t\r]*+\n\s*+\{")
_PLAIN_JSON = re.compile(rb'\s*+(\{\s*+"|\[\s*+\{)')
_PLAIN_LINES = re.compile(_IS_LINES.pattern.encode())
_FILLED = re.compile(r"\S")
_PIECE = 2**20
"""Characters that are worked on at a time, where the whole would take much memory."""
# Terminal colours, and the byte-order marks that joining files leaves.
_RESIDUE = re.compile(r"\x1b\[[\d;]*+m|^\ufeff", re.MULTILINE)
_FENCE = re.compile(r"\s*+```\w*+ *+\n")
_COMMENTS = re.compile(r"(?:\s*+(?://|#).*+\n)++")
_JSON_IN_STRING = re.compile(r'"[\[{](?:\\n|[ {])*+\\"')
_SURROGATE = re.compile(r"\\ud[89a-f]", re.IGNORECASE)

Shape = TypeVar("Shape")


class UnfinishedError(InputError):
    """The file is a provider's failed or unfinished job: its session is missing."""


class UnknownFormatError(InputError):
    """The file is in no format that whosaid reads."""


class Document:
    def __init__(self, name: str, data: bytes = b"") -> None:
        self.name = name
        self.data = data
        self.is_reference = False
        self.is_format_given = False
        self.takes_options = True
        """Whether the user can set `columns` for it."""
        self.columns: dict[str, str] = {}
        """The user's choice of a table's column for each field."""
        self.slice_by: tuple[str, ...] = ()
        """The fields whose values its segments are to carry."""
        self.separator: str | None = None
        """What a protocol writes between one speaker's words and the next one's."""
        self.companions: dict[str, Document] = {}
        """The files beside it that belong to it, by their own names."""

        # What reading it has shown.
        self.format: str | None = None
        self.loose = False
        """Whether notes or settings could have this shape too."""
        self.grouped = False
        """Whether it lists what was said by speaker, with no order across speakers."""
        self.ids_are_paths = False
        self.used: dict[str, str] = {}
        """The column that each field was read from."""
        self.fields: dict[str, None] = {}
        """With `slice_by`, all the fields that its rows have."""
        self.left_out: Counter[tuple[str, str]] = Counter()
        """How much was not read, by the reason and the unit."""
        self.ignored: dict[str, list[tuple[float, float]]] = {}
        """By session, the time that it marks as not to be scored."""
        self.muted: list[tuple[str, str, float, float]] = []
        """The same for one channel alone: a session, the channel, a start and an end."""
        self.problems: list[Problem] = []
        self.load: Counter[load.Item] = Counter({load.BYTE: len(data)})
        """What it has been found to hold, towards the limit on reading."""
        self._first_line = 1

    @classmethod
    def of(cls, name: str, value: Any) -> "Document":
        """A document of plain lists and dicts that are already in memory."""
        document = cls(name)
        document.json = value
        return document

    def embedded(self, text: str, line: int) -> "Document":
        """The JSON that starts on one of this document's lines."""
        part = Document(self.name)
        part.text, part._first_line = text, line
        return part

    def expect(self, item: load.Item, count: int, *, more: bool = False) -> None:
        """Refuse the file if so many of a thing, or so many `more`, would take it past the limit.

        What a caller holds in memory already is not limited.
        """
        self.load[item] = self.load[item] * more + count
        if self.data and self.cost > limits.FILE_LOAD:
            most = max(self.load, key=lambda kind: kind.cost * self.load[kind])
            raise self.error(
                f"has {self.load[most]:,} {most.name}, which is over the limit of what can be "
                f"read in {limits.FILE_LOAD / 2**30:g} GiB; split it"
            )

    def expect_json(self, content: bytes | str) -> None:
        # An object takes two bytes at least, so a small file fits whatever it holds.
        if len(content) // 2 * load.OBJECT.cost > limits.FILE_LOAD:
            for item, count in load.of_json(content):
                self.expect(item, count)

    def expect_xml(self) -> None:
        size, elements = binary.xml_sizes(self.data, self.name)
        self.expect(load.BYTE, len(self.data) + 2 * size)
        self.expect(load.ELEMENT, elements)

    @property
    def cost(self) -> int:
        return sum([item.cost * count for item, count in self.load.items()])

    @cached_property
    def binary(self) -> str | None:
        """What the content is, if it is not text."""
        kind = binary.describe(self.data, self.name)
        return None if kind == binary.WORD else kind

    @cached_property
    def text(self) -> str:
        """The content, with every line ending in a line feed alone."""
        if self.binary:
            raise UnknownFormatError(f"is not text (it is {self.binary})", self.name)
        if self.data.startswith(binary.ZIP):
            from whosaid.formats import word_documents

            return word_documents.text_of(self)
        self.expect(load.LINE_END, self.data.count(b"\n"))
        self.expect(load.CHARACTER_BYTE, _decoded_size(self.data))
        text = decode(self.data, self.name)
        if "\r" in text:
            for end in ("\r\r\n", "\r\n", "\r"):
                text = text.replace(end, "\n")
        if any(mark in text for mark in "\0\x1a\x1b\ufeff"):
            self.expect(load.CELL, text.count("\x1b") + text.count("\ufeff"))
            text = _RESIDUE.sub("", text.replace("\0", "").replace("\x1a", ""))
        if fence := _FENCE.match(text):  # As copied from a chat or a page of docs.
            text = "\n" * fence[0].count("\n") + text[fence.end() :].rstrip().removesuffix("```")
        if (comments := _COMMENTS.match(text)) and _JSON_START.match(text, comments.end()):
            text = "\n" * comments[0].count("\n") + text[comments.end() :]
        if _JSON_IN_STRING.match(text):  # What `json.dump(response.to_json(), file)` writes.
            text = self._parse_slowly(text, 1)
        return text

    @cached_property
    def lines(self) -> list[str]:
        return list(self.each_line())

    def each_line(self) -> Iterator[str]:
        """The lines, of which only some are in memory at a time."""
        self.expect(load.LINE, self.text.count("\n") + 1)
        text, start, most = self.text, 0, 2 * limits.SESSION_CHARACTERS
        while start <= len(text):
            end = text.find("\n", start + _PIECE)
            end = len(text) if end < 0 else end
            if end - text.rfind("\n", 0, end) > most:
                cause = f"the line has over {most:,} characters, which is the limit"
                raise self.error(cause, text.count("\n", 0, end) + 1)
            yield from text[start:end].split("\n")
            start = end + 1

    @property
    def is_blank(self) -> bool:
        return self.json is None and not self.binary and (not self.text or self.text.isspace())

    @cached_property
    def head(self) -> list[str]:
        """The opening lines, which tell text formats apart; none for JSON."""
        if self.binary or self.json is not None:
            return []
        first = _FILLED.search(self.text)
        start = self.text.rfind("\n", 0, first.start()) + 1 if first else 0
        lines = self.text[start : start + 200_000].split("\n")
        return [line[:2000] for line in lines if line.strip()][:200]

    @cached_property
    def json(self) -> Any:
        """The JSON value, the list of values of JSON Lines, or None for any other content."""
        try:
            if _PLAIN_JSON.match(self.data):  # Most JSON need not be held as text as well.
                self.expect_json(self.data)
                with suppress(msgspec.DecodeError, UnicodeError):
                    return _decoded(self.data, bool(_PLAIN_LINES.match(self.data)))
            return None if self.binary or not _JSON_START.match(self.text) else self._parse()
        except RecursionError:
            raise self.too_deep() from None

    @cached_property
    def rows(self) -> list[dict[str, Any]]:
        """The objects of a JSON list or of JSON Lines; empty for any other content."""
        rows = self.json if isinstance(self.json, list) else [self.json]
        return rows if rows and isinstance(rows[0], dict) else []

    def inside(self, *envelopes: str) -> Any:
        """The JSON under those of the keys that are there: people save a response or its core."""
        return self._unwrapped(envelopes)[0]

    def parse(self, shape: type[Shape], *envelopes: str) -> Shape:
        """The JSON `inside` the envelopes as typed records, or an error that gives the place."""
        value, path = self._unwrapped(envelopes)
        try:
            return msgspec.convert(value, shape, strict=False)
        except msgspec.ValidationError as error:
            cause, _, place = str(error).partition(" - at `$")
            cause, quote, value = cause.partition("'")  # As in "Invalid enum value 'x'".
            cause += quote and quoted(value.removesuffix("'"))
            where = f"${path}{place.removesuffix('`')}"
            cause = f"the JSON has an unexpected shape at {where}: {cause[0].lower()}{cause[1:]}"
            raise self.error(cause, self._first_line if self._first_line > 1 else None) from None

    def line_of_row(self, index: int) -> int | None:
        """The line on which one of `rows` starts. Slow the first time, so only for messages."""
        lines = self._row_lines
        return lines[index] if index < len(lines) else None

    def error(self, cause: str, line: int | None = None) -> InputError:
        return InputError(cause, self.name, line)

    def too_deep(self) -> InputError:
        return self.error("is JSON nested over the limit of about 1,000 levels")

    def warn(self, kind: str, cause: str, line: int | None = None) -> None:
        self.problems.append(Problem("warning", kind, cause, self.name, line))

    def note(self, kind: str, cause: str) -> None:
        self.problems.append(Problem("note", kind, cause, self.name))

    def leave_out(self, reason: str, count: int, unit: str = "word") -> None:
        self.left_out[reason, unit] += count

    @property
    def option(self) -> str:
        """The name under which the user gives `columns` for this side."""
        return "reference_columns" if self.is_reference else "columns"

    @property
    def time_advice(self) -> str:
        """The end of a message on a bad time. Times order the segments, so none is just dropped."""
        if not self.takes_options or self.format not in ("table", "seglst", "lhotse"):
            return ""
        return f'; or set {self.option} to "start=,end=,duration=" to do without times'

    def _unwrapped(self, envelopes: tuple[str, ...]) -> tuple[Any, str]:
        value, path = self.json, ""
        for key in envelopes:
            if isinstance(value, dict) and isinstance(value.get(key), dict | list):
                value, path = value[key], f"{path}.{key}"
        return value, path

    def _parse(self) -> Any:
        self.expect_json(self.text)
        is_lines = bool(_IS_LINES.match(self.text))
        try:
            return _decoded(self.text, is_lines)
        except msgspec.DecodeError:
            # The standard parser is slower, but it knows lines, and the NaN that Python writes.
            if not is_lines:
                return self._parse_slowly(self.text, self._first_line)
            lines = enumerate(self.each_line(), self._first_line)
            return [self._parse_slowly(line, number) for number, line in lines if line.strip()]

    def _parse_slowly(self, text: str, first_line: int) -> Any:
        try:
            value = json.loads(text)
            if _SURROGATE.search(text):
                json.dumps(value, ensure_ascii=False).encode()
            return value
        except UnicodeEncodeError:
            raise self.error("the JSON holds half of a surrogate pair", first_line) from None
        except json.JSONDecodeError as error:
            ended = error.pos >= len(text.rstrip()) or error.msg.startswith("Unterminated")
            cause = "is cut off" if ended else f"is malformed at column {error.colno}: {error.msg}"
            raise self.error(f"the JSON {cause}", first_line + error.lineno - 1) from None
        except ValueError:
            raise self.error("the JSON holds a number that is too long", first_line) from None

    @cached_property
    def _row_lines(self) -> list[int]:
        decoder, lines, line, position = json.JSONDecoder(), [], 1, 0
        opening = re.match(r"\s*\[?", self.text)
        end = opening.end() if opening else 0
        while row := re.compile(r"[\s,]*+(?=[^\]])").match(self.text, end):
            line += self.text.count("\n", position, row.end())
            lines.append(line)
            position = row.end()
            end = decoder.raw_decode(self.text, position)[1]
        return lines


def _decoded(content: bytes | str, is_lines: bool) -> Any:
    decoder = msgspec.json.Decoder()
    return decoder.decode_lines(content) if is_lines else decoder.decode(content)


def _decoded_size(data: bytes) -> int:
    """Python stores every character of a text as wide as its widest, which UTF-8's leads show."""
    if len(data) < _PIECE or data.isascii():
        return len(data)
    return len(data) * (4 if any(lead in data for lead in range(0xF0, 0xF5)) else 2)
