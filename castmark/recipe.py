"""Everything but the video that decides which shots, tracks and clusters come out of it."""

import json
from dataclasses import dataclass
from typing import Any
from uuid import NAMESPACE_OID, UUID, uuid5

# Raise this when a change to the analysis should make libraries redo it.
METHOD = 1


@dataclass(frozen=True)
class Recipe:
    pack: str
    models: dict[str, str]
    """The sha256 of each network's file, by role."""
    samples_per_second: float
    method: int = METHOD

    @property
    def model(self) -> str:
        """Names the space that the embeddings lie in; those of two spaces are never compared."""
        return f"{self.pack}:{self.models['recognizer'][:16]}"


def key_of(*parts: Any) -> UUID:
    """An id that is the same whenever the parts are."""
    return uuid5(NAMESPACE_OID, json.dumps(parts, sort_keys=True, default=str))
