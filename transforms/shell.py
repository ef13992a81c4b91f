"""What every transform here has in common."""

import os
from dataclasses import dataclass

import apache_beam as beam

from whosaid import files


@dataclass(eq=False)
class Transform(beam.PTransform):  # type: ignore[type-arg]
    """A PTransform whose arguments are the fields of a dataclass."""

    def __post_init__(self) -> None:
        super().__init__()


def from_anywhere(location: str) -> str:
    """A location that means the same to a worker, which starts in another folder."""
    return os.path.abspath(files.local_path(location)) if files.is_local(location) else location
