"""Small histories of real runs: transcripts are written, scored and stored, without Beam."""

import json
from datetime import UTC, datetime, timedelta

from whosaid.api.options import plan
from whosaid.results import store
from whosaid.results.run import Run
from whosaid.scoring import flow, tabulating

WORDS = 50
"""For each of a session's two speakers, so that one error is 1% of the session."""
BROKEN = object()
"""In place of a system's errors: its file is cut off."""


def segments(errors, labels=("A", "B"), words=True, times=True):
    """SegLST with some wrong words in each session, which a list names s0, s1 and so on.

    A session whose number of errors is None is left out.
    """
    named = errors if isinstance(errors, dict) else {f"s{n}": e for n, e in enumerate(errors)}
    found = []
    for session, wrong in named.items():
        for turn, label in enumerate(labels if wrong is not None else ()):
            text = ["no" if not turn and n < wrong else f"w{turn}x{n}" for n in range(WORDS)]
            segment = {"session_id": session, "speaker": label}
            segment |= {"words": " ".join(text) if turn < 2 else "well"} if words else {}
            segment |= {"start_time": 30 * turn, "end_time": 30 * turn + 20} if times else {}
            found.append(segment)
    return found


class Nights:
    """A results folder, to which `add` adds the runs n1, n2 and so on, an hour apart."""

    def __init__(self, folder):
        self.folder, self.url, self.count = folder, str(folder / "results"), 0
        self.start = datetime.now(UTC) - timedelta(hours=48)

    def add(self, systems, *, references=None, finished=True, id=None, tags=None, **options):
        """`systems` maps a system, or a corpus and a system, to its errors or its segments."""
        self.count += 1
        at = self.start + timedelta(hours=self.count)
        run = Run(id or f"n{self.count}", f"attempt{self.count}", at, "test", tags or {})
        corpora = {}
        for key, errors in systems.items():
            corpus, system = key if isinstance(key, tuple) else ("calls", key)
            corpora.setdefault(corpus, {})[system] = errors
        scored = []
        for corpus, given in corpora.items():
            reference = (references or {}).get(corpus) or segments(_perfect(given))
            paths = {system: self._file(errors) for system, errors in given.items()}
            planned, settings = plan(
                self._file(reference), paths, {"normalizer": "basic", "corpus": corpus} | options
            )
            pairs = flow.paired(flow.gathered(planned, settings), settings)
            scored += tabulating.blocks(flow.totalled(pairs, settings), settings)
        store.write(self.url, run, run.stamped(scored, settings))
        if not finished:
            (self.folder / "results" / "corpora" / f"{run.id}.parquet").unlink()
        return self

    def _file(self, content):
        path = self.folder / f"input{len(list(self.folder.iterdir()))}.json"
        if content is BROKEN:
            path.write_text('[{"session_id": ')
        else:
            path.write_text(json.dumps(content if _is_seglst(content) else segments(content)))
        return str(path)


def _is_seglst(content):
    return isinstance(content, list) and isinstance(content[0], dict)


def _perfect(systems):
    given = next((errors for errors in systems.values() if errors is not BROKEN), [0] * 4)
    if _is_seglst(given):
        return {segment["session_id"]: 0 for segment in given}
    return dict.fromkeys(given, 0) if isinstance(given, dict) else [0] * len(given)
