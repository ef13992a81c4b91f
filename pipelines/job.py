"""The job file: checked whole, before any work."""

import os
import re
import tomllib
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from typing import Annotated, TypeVar

import msgspec

from whosaid import files, settings
from whosaid.model.problems import StorageError, UsageError, WhosaidError, unknown
from whosaid.model.terms import NUMBERS
from whosaid.results.run import Run
from whosaid.results.tags import checked
from whosaid.scoring.plan import Corpus, Source
from whosaid.settings import Settings

Text = Annotated[str, msgspec.Meta(min_length=1)]
Table = dict[str, object]


class _Reading(msgspec.Struct, kw_only=True):
    """How to read files. Every table takes these keys, and the nearest value wins."""

    format: Text | None = None
    session_pattern: Text | None = None
    columns: str | dict[str, str] | None = None


class _SystemTable(_Reading):
    path: Text | None = None
    tags: Table = {}


class _Defaults(_Reading):
    group_pattern: Text | None = None
    reference_columns: str | dict[str, str] | None = None
    replacements: Text | None = None
    terms: Text | None = None
    metadata: str | None = None
    slice_by: Text | list[Text] | None = None


class _CorpusTable(_Defaults):
    reference: Text | None = None
    uem: Text | None = None


class _JobTable(_Defaults):
    output: Text = "results"
    report: Text | None = None
    corpora: dict[Text, Table] = {}
    systems: dict[Text, object] = {}


Keys = TypeVar("Keys", bound=_Reading)

_MUST_BE = {
    "corpora": 'tables with names: [corpora.NAME] with reference = "PATH"',
    "systems": 'a table of names: [systems] with NAME = "PATH"',
    "slice_by": 'a list of fields, such as ["gender", "accent"]',
    "tags": 'a table, such as { model = "v2", price = 0.4 }',
} | dict.fromkeys(("columns", "reference_columns"), 'text such as "text=words", or a table of text')


@dataclass(frozen=True)
class Job:
    corpora: tuple[Corpus, ...]
    """Those for which some system has a path."""
    settings: Settings
    output: str
    report: str | None
    """Where to write the dashboard after the run."""


def load(location: str, run: Run) -> Job:
    try:
        table = tomllib.loads(files.read_text(location))
        return _Parser(location, run).job(table)
    except tomllib.TOMLDecodeError as error:
        cause, line = _toml_mistake(str(error))
        raise UsageError(cause, location, line) from None
    except RecursionError:
        raise UsageError("is nested too deeply", location) from None
    except StorageError:
        raise
    except WhosaidError as error:
        problem = error.problem
        raise UsageError(problem.cause, problem.file or location, problem.line) from None


def _toml_mistake(message: str) -> tuple[str, int | None]:
    line = re.search(r" \(at line (\d+), column \d+\)", message)
    cause = f"is not valid TOML: {message.replace(line[0], '') if line else message}"
    if re.search("Unescaped|Invalid hex|Unicode scalar", message):
        cause += "; put text with backslashes in 'single quotes'"
    elif "Invalid value" in message:
        cause += '; text needs straight "quotes" and plain spaces, and true is lower case'
    return cause, int(line[1]) if line else None


def _checked(table: Table, kind: type[Keys], where: str, also: Collection[str] = ()) -> Keys:
    """A table as its type. The keys in `also` are allowed, and are left to the caller."""
    place = f"in [{where}]: " if where else ""
    types = {field.name: field.type for field in msgspec.structs.fields(kind)}
    for key, value in table.items():
        if key not in types and key not in also:
            dotted = ' (a name with a dot needs "quotes")' * bool(where and re.search(r"\d", key))
            raise UsageError(place + unknown("key", key, [*types, *also]) + dotted)
        try:
            msgspec.convert(value, types.get(key, object))
        except msgspec.ValidationError:
            what = _MUST_BE.get(key, "text in quotes, and not empty")
            raise UsageError(f"{place}{key} must be {what}") from None
    return msgspec.convert(table, kind)


def _as_table(entry: object, where: str) -> Table:
    if not isinstance(entry, str | dict) or not entry:
        raise UsageError(f"{where} must be a path in quotes, or a table of paths")
    return entry if isinstance(entry, dict) else {"path": entry}


@dataclass(frozen=True)
class _Parser:
    location: str
    run: Run

    def job(self, table: Table) -> Job:
        for key in sorted(table.keys() & {"reference", "uem"}):
            raise UsageError(f'"{key}" belongs under [corpora.NAME]')
        job = _checked(table, _JobTable, "", settings.NAMES)
        for key, section in (("corpora", job.corpora), ("systems", job.systems)):
            if not section:
                raise UsageError(f"has no {key}; add {_MUST_BE[key].partition(': ')[2]}")
        for name in job.systems.keys() & {*_JobTable.__struct_fields__, *settings.NAMES}:
            raise UsageError(f'"{name}" is a setting: move it above the first [section]')
        general = self._given_settings(table, job)
        shared = _settings(general)
        corpora = [self._corpus(name, job, general) for name in job.corpora]
        corpora = self._with_metadata([corpus for corpus in corpora if corpus.systems], job)
        return Job(
            tuple(corpus.under(shared) for corpus in corpora),
            shared,
            self._path(job.output),
            job.report and self._path(job.report),
        )

    def _corpus(self, name: str, job: _JobTable, general: Table) -> Corpus:
        where, table = f"corpora.{name}", job.corpora[name]
        for key in sorted(table.keys() & {"output", "report"}):
            raise UsageError(f'"{key}" holds for the whole job: move it above [{where}]')
        corpus = _checked(table, _CorpusTable, where, settings.NAMES)
        if corpus.reference is None:
            raise UsageError(f'[{where}] needs reference = "PATH"')
        specific = self._given_settings(table, corpus, corpus=name)
        try:
            own = _settings(settings.overridden(general, specific)) if specific else None
        except UsageError as error:
            raise UsageError(f"in [{where}]: {error}") from None

        pattern = corpus.session_pattern or job.session_pattern
        columns = corpus.reference_columns or corpus.columns or job.reference_columns
        defaults = _SystemTable(format=job.format, session_pattern=pattern, columns=job.columns)
        sources = {system: self._source(system, name, job, defaults) for system in job.systems}
        return Corpus(
            name,
            Source(self._path(corpus.reference, corpus=name), corpus.format, pattern, columns),
            {system: source for system, source in sources.items() if source},
            corpus.uem and self._path(corpus.uem, corpus=name),
            corpus.group_pattern or job.group_pattern,
            own,
            slice_by=job.slice_by if corpus.slice_by is None else corpus.slice_by,
        )

    def _with_metadata(self, corpora: list[Corpus], job: _JobTable) -> list[Corpus]:
        """Each table is read once, and knows the corpora that share it. "" stands for none."""
        sharing: dict[str, list[str]] = {}
        for corpus in corpora:
            if path := job.corpora[corpus.name].get("metadata", job.metadata):
                sharing.setdefault(self._path(str(path), corpus=corpus.name), []).append(
                    corpus.name
                )
        tables: dict[str, object] = {}
        for path, names in sharing.items():
            from whosaid.scoring.slicing import metadata

            table = replace(metadata.read(path), corpora=names if names[1:] else ())
            tables |= dict.fromkeys(names, table)
        return [replace(corpus, metadata=tables.get(corpus.name)) for corpus in corpora]

    def _source(
        self, system: str, corpus: str, job: _JobTable, defaults: _SystemTable
    ) -> Source | None:
        """A system's hypothesis of a corpus, if it has one."""
        where = f"systems.{system}"
        table = _as_table(job.systems[system], where)
        nearest_first = [_checked(table, _SystemTable, where, job.corpora), defaults]
        names_it = corpus in table and corpus not in _SystemTable.__struct_fields__
        if names_it:
            where += f".{corpus}"
            nearest_first.insert(0, _checked(_as_table(table[corpus], where), _SystemTable, where))
        path, *how = (
            next(filter(None, (getattr(keys, key) for keys in nearest_first)), None)
            for key in ("path", "format", "session_pattern", "columns")
        )
        if not path and (names_it or table.keys().isdisjoint(job.corpora)):
            raise UsageError(f"{where} has no path")
        try:
            tags = checked({k: v for keys in nearest_first[::-1] for k, v in keys.tags.items()})
        except UsageError as error:
            raise UsageError(f"in [{where}]: {error}") from None
        location = path and self._path(path, corpus=corpus, system=system)
        return Source(location, *how, tags=tags) if location else None

    def _given_settings(self, table: Table, keys: _Defaults, **names: str) -> Table:
        given = {name: table[name] for name in settings.NAMES if name in table}
        if keys.replacements:
            given["replacements"] = self._path(keys.replacements, **names)
        if keys.terms and keys.terms != NUMBERS:
            given["terms"] = self._path(keys.terms, **names)
        return given

    def _path(self, template: str, **names: str) -> str:
        """A path with its placeholders filled. A relative one starts at the job file."""
        names |= {"date": f"{self.run.at:%Y-%m-%d}", "run_id": self.run.id}
        for name in re.findall(r"\{(\w*)\}", template):
            if name not in names:
                raise UsageError(f"in {template}: {unknown('placeholder', name, names)}")
        path = os.path.expanduser(re.sub(r"\{(\w+)\}", lambda found: names[found[1]], template))
        if files.is_url(path) or os.path.isabs(path):
            return path
        if files.is_url(self.location):
            return f"{self.location.rpartition('/')[0]}/{path.removeprefix('./')}"
        return os.path.join(os.path.dirname(self.location), path)


def _settings(given: Mapping[str, object]) -> Settings:
    return replace(Settings.of(**given), extras=("breakdown",))
