"""Runs a task under its unit's lease. Its writes count once, or not at all."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any
from uuid import UUID

from celery import Task, shared_task

from castmark.addresses import printable
from castmark.errors import CastmarkError, InputError
from castmark.library import Library
from castmark.memory import give_back_memory
from castmark.store import titles, units, versions
from castmark.store.database import Session
from castmark.store.heartbeat import heartbeat
from castmark.store.tables import Title, Unit, Version
from tasks.flow import Flow
from workers import node
from workers.app import task_name

log = logging.getLogger(__name__)


@dataclass
class Work:
    library: Library
    unit: Unit
    needs: list[Unit]
    """The units that it waited for, in the order that they were asked for."""
    output: list[str] = field(default_factory=list)

    def blob(self, folder: str) -> str:
        """A name for a new blob. It holds the lease, so that no two attempts share a blob."""
        self.output.append(f"{folder}/{self.unit.lease}.{len(self.output)}")
        return self.output[-1]

    def discard_blobs(self) -> None:
        while self.output:
            self.library.blobs.remove(self.output.pop())

    def title(self, title_id: str) -> Title:
        with self.library.database.transaction() as session:
            return titles.load(session, UUID(title_id))

    def version(self, title_id: str) -> Version:
        with self.library.database.transaction() as session:
            return versions.current(session, titles.load(session, UUID(title_id)))

    def finish(self) -> None:
        """Ends a unit whose only results are its blobs."""
        with self.commit():
            pass

    @contextmanager
    def commit(self, *title_ids: str) -> Iterator[Session]:
        """Stores the results and ends the unit, together. Locks the titles that it will change."""
        with self.library.database.transaction() as session:
            for title_id in sorted(title_ids):
                titles.locked(session, UUID(title_id))
            units.finish(session, self.unit, self.output)
            yield session


Stage = Callable[..., None]


def stage(function: Stage) -> Stage:
    """Makes a Celery task of a function that takes a `Work` and its unit's arguments."""

    def task(self: Task, unit_id: str, advance: str | None = None) -> None:
        library = node.library()
        perform(library, UUID(unit_id), function)
        give_back_memory()
        if advance:
            Flow(library, self.app).advance(UUID(advance))

    shared_task(name=task_name(function.__name__), bind=True)(task)
    return function


def perform(library: Library, unit_id: UUID, function: Stage) -> None:
    """Records a failure instead of raising it, which would keep the chord from calling back."""
    with library.database.transaction() as session:
        claimed = units.claim(session, unit_id)
    if claimed is None:
        return
    work = Work(library, *claimed)
    try:
        with heartbeat(library.database, lambda session: units.renew(session, work.unit)):
            function(work, **work.unit.arguments)
    except units.LeaseLostError:
        log.info("unit %s is no longer this worker's", unit_id)
        work.discard_blobs()
    except CastmarkError as error:
        _record(work, units.fail, error.cause if isinstance(error, InputError) else str(error))
    except Exception as error:
        log.exception("unit %s failed", unit_id)
        cause = str(error).strip().partition("\n")[0]
        _record(work, units.retry, f"{type(error).__name__}: {cause}")


def _record(work: Work, outcome: Callable[[Session, Unit, str], Any], cause: str) -> None:
    log.warning("%s failed: %s", work.unit.stage, cause)
    with work.library.database.transaction() as session:
        outcome(session, work.unit, printable(cause))
