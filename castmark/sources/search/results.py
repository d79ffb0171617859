"""What every image search gives."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Protocol

# The paper judges fame by this many results.
TOP = 100


@dataclass(frozen=True)
class Found:
    rank: int
    """From 0. A picture that could not be had leaves a gap."""
    data: bytes = field(repr=False)
    origin: str
    """The page or file, to be shown."""
    licence: str | None = None


class Search(Protocol):
    spec: str
    may_keep: bool
    """Whether the source's terms let us store its results."""

    def key(self, name: str, outside_ids: Mapping[str, str]) -> str:
        """What this look-up is cached under. Uses no network."""

    def pictures(self, name: str, outside_ids: Mapping[str, str]) -> Iterator[Found]:
        """The top results in rank order. May raise SourceError after giving some."""
