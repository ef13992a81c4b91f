"""Giving a run's errors back the quotations that its tables leave out, for the terminal."""

from collections.abc import Iterable, Iterator, Sequence

from whosaid import files
from whosaid.formats.document import UnfinishedError
from whosaid.model.problems import LEFT_OUT, InputError
from whosaid.results.schema import Row
from whosaid.scoring import reading
from whosaid.scoring.plan import Corpus

_MOST_FILES = 20


def retold(problems: Iterable[Row], corpora: Sequence[Corpus]) -> Iterator[Row]:
    """The same rows. The first local file with each such error is read again, to hear it whole."""
    by_name, seen = {corpus.name: corpus for corpus in corpora}, set[str]()
    for row in problems:
        is_cut = row["severity"] == "error" and LEFT_OUT in row["cause"]
        if is_cut and row["cause"] not in seen and len(seen) < _MOST_FILES:
            seen.add(row["cause"])
            row = row | {"cause": _whole(row, by_name[row["corpus"]]) or row["cause"]}
        yield row


def _whole(row: Row, corpus: Corpus) -> str | None:
    source = corpus.systems.get(row["system"], corpus.reference)
    try:
        if row["file"] and files.is_local(row["file"]):
            input = reading.Input(files.File(row["file"]), source)
            reading.read(input, is_reference=row["system"] is None)
    except UnfinishedError:
        pass  # A provider's reason may hold a key, and a run's output goes to logs.
    except InputError as error:
        if error.problem.as_stored().cause == row["cause"]:
            return error.problem.cause
    return None
