"""Changes that someone has accepted: `OUTPUT/accepted/*.json`, one file for each time."""

import os
from collections.abc import Sequence
from datetime import UTC, datetime

import msgspec

from whosaid import files
from whosaid.model.problems import InputError
from whosaid.results import store


class Acceptance(msgspec.Struct, frozen=True):
    """From this run on, one system's earlier scores on one corpus no longer count."""

    run_id: str
    corpus: str
    system: str


def read(output: str) -> list[Acceptance]:
    found = []
    for name in store.names_in(output, "accepted", ".json"):
        url = _url(output, name)
        try:
            found += msgspec.json.decode(files.read_bytes(url), type=list[Acceptance])
        except (msgspec.MsgspecError, UnicodeError) as error:
            cause = f"is not a list of accepted changes ({error}); restore it or remove it"
            raise InputError(cause, url) from None
    return found


def write(output: str, accepted: Sequence[Acceptance]) -> str:
    """Add a file, and return its URL."""
    url = _url(output, f"{datetime.now(UTC):%Y%m%dT%H%M%SZ}-{os.urandom(4).hex()}")
    files.write_bytes(url, msgspec.json.format(msgspec.json.encode(accepted)) + b"\n")
    return url


def _url(output: str, name: str) -> str:
    return f"{output.rstrip('/')}/accepted/{name}.json"
