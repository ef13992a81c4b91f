"""The job file: checked whole, before any work."""

import os
import re
import tomllib
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from typing import Any

from whosaid import files, settings
from whosaid.model.problems import UsageError, WhosaidError, unknown
from whosaid.results.run import Run
from whosaid.scoring.plan import Corpus, Source
from whosaid.settings import Settings

_SOURCE_KEYS = ("path", "format", "session_pattern", "columns")
_COLUMNS = ("columns", "reference_columns")
_CORPUS_KEYS = ("reference", "uem", "format", "session_pattern", "group_pattern", *_COLUMNS)
_JOB_KEYS = ("output", "report", "format", "session_pattern", "group_pattern", *_COLUMNS)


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


@dataclass(frozen=True)
class _Parser:
    location: str
    run: Run

    def job(self, table: dict[str, Any]) -> Job:
        known = (*_JOB_KEYS, *settings.NAMES, "corpora", "systems")
        for key in sorted(table.keys() & {"reference", "uem"}):
            raise UsageError(f'"{key}" belongs under [corpora.NAME]')
        _check_keys(table, known, "", texts=(*_JOB_KEYS, "replacements"))
        corpora = _section(table, "corpora", '[corpora.NAME] with reference = "PATH"')
        systems = _section(table, "systems", '[systems] with NAME = "PATH"')
        for name, system in systems.items():
            if name in (*_JOB_KEYS, *settings.NAMES):
                raise UsageError(f'"{name}" is a setting: move it above the first [section]')
            if not isinstance(system, str | dict) or not system:
                raise UsageError(f"systems.{name} must be a path in quotes, or a table of paths")
            if isinstance(system, dict):
                _check_keys(system, (*corpora, *_SOURCE_KEYS), f"systems.{name}", _SOURCE_KEYS)
                if "path" not in system and not system.keys() & corpora.keys():
                    raise UsageError(f"systems.{name} has no path")

        given = {name: table.get(name) for name in settings.NAMES}
        given["replacements"] = self._optional_path(table, "replacements")
        listed = [self._corpus(name, corpus, systems, table) for name, corpus in corpora.items()]
        return Job(
            tuple(corpus for corpus in listed if corpus.systems),
            replace(Settings.of(**given), extras=("breakdown",)),
            self._path(table.get("output", "results")),
            self._optional_path(table, "report"),
        )

    def _corpus(
        self, name: str, table: Any, systems: dict[str, Any], job: dict[str, Any]
    ) -> Corpus:
        where = f"corpora.{name}"
        if isinstance(table, dict):
            for key in table.keys() & {*settings.NAMES, "output"}:
                raise UsageError(f'"{key}" holds for the whole job: move it above [{where}]')
            _check_keys(table, _CORPUS_KEYS, where, texts=_CORPUS_KEYS)
        if not isinstance(table, dict) or "reference" not in table:
            raise UsageError(f'[{where}] needs reference = "PATH"')
        pattern = table.get("session_pattern", job.get("session_pattern"))
        sources = {}
        for system, entry in systems.items():
            # The nearest value wins: for this corpus, for this system, for the corpus, for the job.
            keys = {key: job.get(key) for key in ("format", "columns")}
            keys |= {"session_pattern": pattern} | _as_table(entry)
            if name in keys and name not in _SOURCE_KEYS:
                own = _as_table(keys[name])
                _check_keys(own, _SOURCE_KEYS, f"systems.{system}.{name}", texts=_SOURCE_KEYS)
                keys |= own
                if "path" not in keys:
                    raise UsageError(f"systems.{system}.{name} has no path")
            if "path" in keys:
                path = self._path(str(keys["path"]), corpus=name, system=system)
                sources[system] = Source(
                    path, keys["format"], keys["session_pattern"], keys["columns"]
                )
        columns = table.get("reference_columns", table.get("columns", job.get("reference_columns")))
        return Corpus(
            name,
            Source(
                self._path(table["reference"], corpus=name), table.get("format"), pattern, columns
            ),
            sources,
            self._optional_path(table, "uem", corpus=name),
            table.get("group_pattern", job.get("group_pattern")),
        )

    def _optional_path(self, table: Mapping[str, Any], key: str, **names: str) -> str | None:
        return self._path(table[key], **names) if key in table else None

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


def _as_table(entry: Any) -> dict[str, Any]:
    return entry if isinstance(entry, dict) else {"path": entry}


def _section(table: Mapping[str, Any], key: str, example: str) -> dict[str, Any]:
    section = table.get(key)
    if not isinstance(section, dict) or not section:
        raise UsageError(f"has no {key}; add {example}")
    if "" in section:
        raise UsageError(f"one of the {key} has an empty name")
    return section


def _check_keys(
    table: Mapping[str, Any], known: Collection[str], where: str, texts: Collection[str]
) -> None:
    place = f"in [{where}]: " if where else ""
    for key, value in table.items():
        if key not in known:
            dotted = ' (a name with a dot needs "quotes")' * bool(where and re.search(r"\d", key))
            raise UsageError(place + unknown("key", key, known) + dotted)
        if key in texts and key not in _COLUMNS and not (isinstance(value, str) and value):
            raise UsageError(f"{place}{key} must be text in quotes, and not empty")
