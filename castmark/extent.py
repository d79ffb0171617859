"""A place in blob storage."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Extent:
    """One of many small values that share a blob, since stores charge by the request."""

    blob: str
    offset: int
    length: int
