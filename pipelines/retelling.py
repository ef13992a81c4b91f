"""Giving a run's problems back the quotations that its tables leave out, for the terminal."""

from collections.abc import Iterable, Iterator, Sequence

from whosaid import files
from whosaid.formats.document import UnfinishedError
from whosaid.model.problems import LEFT_OUT, InputError, Problem
from whosaid.results.schema import Row
from whosaid.scoring import reading
from whosaid.scoring.plan import Corpus

_MOST_FILES = 20


def retold(problems: Iterable[Row], corpora: Sequence[Corpus]) -> Iterator[Row]:
    """The same rows. The first local file with each such cause is read again, to hear it whole."""
    by_name, seen = {corpus.name: corpus for corpus in corpora}, set[str]()
    for row in problems:
        # A provider's reason may hold a key, and a run's output goes to logs.
        is_cut = LEFT_OUT in row["cause"] and row["kind"] != "failed_job"
        if is_cut and row["cause"] not in seen and len(seen) < _MOST_FILES:
            seen.add(row["cause"])
            row = row | {"cause": _whole(row, by_name[row["corpus"]]) or row["cause"]}
        yield row


def _whole(row: Row, corpus: Corpus) -> str | None:
    source = corpus.systems.get(row["system"], corpus.reference)
    found: list[Problem] = []
    try:
        if row["file"] and files.is_local(row["file"]):
            input = reading.Input(files.File(row["file"]), source)
            found = reading.read(input, is_reference=row["system"] is None).problems
    except UnfinishedError:
        pass  # The same for a reference.
    except InputError as error:
        found = [error.problem]
    return next((one.cause for one in found if one.as_stored().cause == row["cause"]), None)
