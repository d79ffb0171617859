"""A library: its database, its blobs, and where in them things lie."""

from dataclasses import dataclass
from uuid import UUID

from castmark.errors import SetupError
from castmark.settings import Settings
from castmark.store.blobs import Blobs
from castmark.store.database import Database


@dataclass(frozen=True)
class Library:
    database: Database
    blobs: Blobs

    @classmethod
    def open(cls, settings: Settings) -> "Library":
        if not settings.database_url:
            raise SetupError("no database is configured; set CASTMARK_DATABASE_URL")
        blobs = Blobs(settings.storage_url or settings.library / "blobs")
        return cls(Database(settings.database_url), blobs)

    def sweep(self, analysis: UUID, *, void: bool = False) -> None:
        """Removes an analysis' scratch, and if it is void, all its blobs."""
        self.blobs.remove(scratch_of(analysis))
        if void:
            self.blobs.remove(kept_of(analysis))


def scratch_of(analysis: UUID) -> str:
    return f"scratch/{analysis}"


def kept_of(analysis: UUID) -> str:
    return f"kept/{analysis}"
