"""Values that lie inside a row."""

from dataclasses import dataclass
from uuid import UUID

from castmark.naming.candidates import Candidate


@dataclass(frozen=True)
class Sources:
    """Where a title's names may come from, beside the title itself."""

    gallery: UUID | None = None
    cast: UUID | None = None
    search: str | None = None
    skip: tuple[str, ...] = ()
    """Any of `fusion` and `expansion`."""


@dataclass(frozen=True)
class Lookup:
    candidate: Candidate
    key: UUID
    """Of its row among the searches."""
    known: bool
    """The library already had its results, so no task looks it up."""
