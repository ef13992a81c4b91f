"""Preparing a corpus: read every session, then write each split's files and a job."""

import gzip
import os
import signal
import sys
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from importlib import import_module
from multiprocessing import get_context
from pathlib import Path
from shlex import quote
from typing import NamedTuple

from whosaid.corpora import archives
from whosaid.corpora.job import job_text
from whosaid.corpora.recipe import PreparedSession, Recipe
from whosaid.corpora.source import locate, not_found
from whosaid.files import explained, write_bytes
from whosaid.model.problems import InputError, OutputError, Problem, WhosaidError, some

MAX_WORKERS = 8
SESSIONS_PER_WORKER = 8
"""A worker imports Lhotse, and so torch: 2 s and 230 MB, which fewer sessions do not repay."""


class Prepared(NamedTuple):
    files: dict[Path, int]
    """Each file that was written, with its number of sessions."""
    job: Path
    problems: list[Problem]


def load_recipe(corpus: str) -> Recipe:
    try:
        recipe: Recipe = import_module(f"whosaid.corpora.{corpus}").RECIPE
    except ImportError as error:
        # The extra's own packages: `pip install whosaid[lhotse]` would look for whosaid on PyPI.
        raise WhosaidError(
            f"prepare needs the extra whosaid[lhotse] ({error}); install it with: "
            f'{quote(sys.executable)} -m pip install "lhotse>=1.33" "urllib3>=1.26"'
        ) from None
    return recipe


def prepare(
    recipe: Recipe,
    source: Path,
    out_dir: Path,
    splits: Sequence[str] = (),
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> Prepared:
    """Write the given splits, or all that the source has. Bad input leaves no file behind."""
    located = locate(recipe, source)
    if not isinstance(located, Path):
        return _prepare(recipe, source, located or {}, out_dir, splits, progress)

    with tempfile.TemporaryDirectory(prefix="whosaid-") as scratch:

        def in_archive(text: str) -> str:
            return text.replace(scratch, str(located))

        archives.unpack(located, Path(scratch))
        try:
            found = recipe.find(Path(scratch))
            prepared = _prepare(recipe, located, found, out_dir, splits, progress)
        except InputError as error:
            raise InputError(in_archive(str(error))) from None
        problems = [p._replace(file=p.file and in_archive(p.file)) for p in prepared.problems]
        return prepared._replace(problems=problems)


def _prepare(
    recipe: Recipe,
    source: Path,
    found: Mapping[str, Path],
    out_dir: Path,
    splits: Sequence[str],
    progress: Callable[[int, int], None],
) -> Prepared:
    split_of, problems = _choose(recipe, source, found, splits)
    if out_dir.is_file():
        raise OutputError("is a file, not a folder", str(out_dir))
    texts: dict[Path, list[str]] = {}
    sessions = _read(recipe, {name: found[name] for name in split_of})
    for done, (split, session) in enumerate(zip(split_of.values(), sessions, strict=True), 1):
        for name, lines in session.lines.items():
            texts.setdefault(out_dir / name.format(split=split), []).append(lines)
        problems += session.problems
        progress(done, len(split_of))

    for path, parts in texts.items():
        _write(path, "".join(parts))
    job = _write_job(recipe, out_dir, list(dict.fromkeys(split_of.values())), problems)
    return Prepared({path: len(parts) for path, parts in texts.items()}, job, problems)


def _choose(
    recipe: Recipe, source: Path, found: Mapping[str, Path], splits: Sequence[str]
) -> tuple[dict[str, str], list[Problem]]:
    """The split of each session to prepare, and a warning for each split that is incomplete."""
    if not any(found.keys() & set(sessions) for sessions in recipe.splits.values()):
        raise not_found(recipe, source)
    split_of: dict[str, str] = {}
    problems = []
    for split, sessions in recipe.splits.items():
        if splits and split not in splits:
            continue
        present = sorted(found.keys() & set(sessions))
        if splits and not present:
            raise InputError(f"has no session of {recipe.title}'s {split} split", str(source))
        if present and (absent := sorted(set(sessions) - found.keys())):
            cause = f"the {split} split lacks {some(absent)}, so its scores are not the corpus's"
            problems.append(Problem("warning", "incomplete_split", cause, str(source)))
        split_of |= dict.fromkeys(present, split)
    return split_of, problems


def _read(recipe: Recipe, sessions: Mapping[str, Path]) -> Iterator[PreparedSession]:
    workers = min(os.cpu_count() or 1, MAX_WORKERS, len(sessions) // SESSIONS_PER_WORKER)
    if not recipe.in_parallel or workers < 2:
        yield from map(recipe.read, sessions, sessions.values())
        return
    # Spawned, since a fork is unsafe beside torch's threads. Only this process reports Ctrl-C.
    ignore_ctrl_c = (signal.SIGINT, signal.SIG_IGN)
    pool = ProcessPoolExecutor(workers, get_context("spawn"), signal.signal, ignore_ctrl_c)
    try:
        yield from pool.map(recipe.read, sessions, sessions.values())
    except BrokenProcessPool:
        raise WhosaidError("a worker process was killed, perhaps for lack of memory") from None
    finally:
        pool.shutdown(cancel_futures=True)


def _write_job(
    recipe: Recipe, out_dir: Path, splits: Sequence[str], problems: list[Problem]
) -> Path:
    """A job file that is there may have been filled in, so it is never replaced."""
    text = job_text(recipe, splits)
    for path in (out_dir / "job.toml", out_dir / f"job.{recipe.name}.toml"):
        with explained(str(path), OutputError):
            if not path.exists() or path.read_bytes() == text.encode():
                _write(path, text)
                break
        problems.append(Problem("note", "job_kept", "is there already and was kept", str(path)))
    return path


def _write(path: Path, text: str) -> None:
    data = text.encode()
    # With no date in the header, equal manifests are equal bytes.
    write_bytes(str(path), gzip.compress(data, 6, mtime=0) if path.suffix == ".gz" else data)
