"""Supervisions as the lines of a manifest, checked and written by Lhotse."""

import codecs
import logging
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from lhotse import SupervisionSegment, SupervisionSet, validate


def manifest_lines(supervisions: Sequence[SupervisionSegment]) -> str:
    manifest = SupervisionSet.from_segments(supervisions)
    with without_warnings():
        validate(manifest)
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "supervisions.jsonl")
        with path.open("wb") as file:
            # Given a path, Lhotse would write in the locale's encoding.
            manifest.to_jsonl(codecs.getwriter("utf-8")(file))
        return path.read_text("utf-8")


@contextmanager
def without_warnings() -> Iterator[None]:
    """Lhotse warns, on the root logger, of every comma in AMI."""
    before = logging.root.manager.disable
    logging.disable(logging.WARNING)
    try:
        yield
    finally:
        logging.disable(before)
