"""One input as the readers see it: bytes, text or JSON, each decoded at most once."""

import json
import re
from collections import Counter
from functools import cached_property
from typing import Any, TypeVar

import msgspec

from whosaid.files import decode
from whosaid.formats import binary
from whosaid.model.problems import InputError, Problem, quoted

_JSON_START = re.compile(r"""\s*+(\{\s*+["'“}]|\[\s*+[\[{"\]]|[\[{]\s*+\Z)""")
_LINE_ENDS = re.compile(r"\r\r?\n|\r")
# Padding, terminal colours, and the byte-order marks that joining files leaves.
_RESIDUE = re.compile(r"[\0\x1a]|\x1b\[[\d;]*+m|^\ufeff", re.MULTILINE)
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

            return word_documents.text_of(self.data, self.name)
        text = decode(self.data, self.name)
        text = _LINE_ENDS.sub("\n", text) if "\r" in text else text
        if any(mark in text for mark in "\0\x1a\x1b\ufeff"):
            text = _RESIDUE.sub("", text)
        if fence := _FENCE.match(text):  # As copied from a chat or a page of docs.
            text = "\n" * fence[0].count("\n") + text[fence.end() :].rstrip().removesuffix("```")
        if (comments := _COMMENTS.match(text)) and _JSON_START.match(text, comments.end()):
            text = "\n" * comments[0].count("\n") + text[comments.end() :]
        if _JSON_IN_STRING.match(text):  # What `json.dump(response.to_json(), file)` writes.
            text = self._parse_slowly(text, 1)
        return text

    @cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")

    @cached_property
    def head(self) -> list[str]:
        """The opening lines, which tell text formats apart; none for JSON."""
        if self.binary or self.json is not None:
            return []
        return [line[:2000] for line in self.text[:200_000].split("\n") if line.strip()][:200]

    @cached_property
    def json(self) -> Any:
        """The JSON value, the list of values of JSON Lines, or None for any other content."""
        if self.binary or not _JSON_START.match(self.text):
            return None
        try:
            return self._parse()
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

    def _unwrapped(self, envelopes: tuple[str, ...]) -> tuple[Any, str]:
        value, path = self.json, ""
        for key in envelopes:
            if isinstance(value, dict) and isinstance(value.get(key), dict | list):
                value, path = value[key], f"{path}.{key}"
        return value, path

    def _parse(self) -> Any:
        try:
            if self._is_lines:
                return msgspec.json.Decoder().decode_lines(self.text)
            return msgspec.json.decode(self.text)
        except msgspec.DecodeError:
            # The standard parser is slower, but it knows lines, and the NaN that Python writes.
            if not self._is_lines:
                return self._parse_slowly(self.text, self._first_line)
            lines = enumerate(self.lines, self._first_line)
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
    def _is_lines(self) -> bool:
        return re.match(r"\s*+\{.*\}[ \t]*+\n\s*+\{", self.text) is not None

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
