"""`advance`: the one place where work is sent. Postgres says what is missing."""

from collections.abc import Sequence
from dataclasses import dataclass
from uuid import UUID, uuid4

from celery import Celery, chain, chord
from celery.canvas import Signature

from castmark.library import Library
from castmark.recipe import key_of
from castmark.store import titles, units, versions
from castmark.store.database import Session, lock
from castmark.store.tables import Unit
from tasks.steps import Step, season_step, title_step
from workers.app import task_name

_LIFE_KEY = "castmark.life"


class _StepFailedError(Exception):
    pass


@dataclass(frozen=True)
class Flow:
    library: Library
    app: Celery

    def advance(self, title_id: UUID) -> None:
        """Sends whatever a title, or else its season, is missing. Safe at any time, and twice."""
        if self._advance_title(title_id):
            return
        with self.library.database.transaction() as session:
            title = titles.load(session, title_id)
            lock(session, key_of("season", titles.series_key(title)))
            season = titles.unfinished_in_season(session, title)
            if not season or any(member.state == "running" for member in season):
                return
            try:
                canvas = self._due(session, season_step(session, season), season[0].id)
            except _StepFailedError as error:
                titles.fail(session, season, str(error))
                return
        _send(canvas)

    def _advance_title(self, title_id: UUID) -> bool:
        """Whether the title still has steps of its own."""
        with self.library.database.transaction() as session:
            title = titles.locked(session, title_id)
            if title.state != "running":
                return False
            try:
                canvas, void = self._due(session, title_step(session, title), title_id), []
            except _StepFailedError as error:
                titles.fail(session, [title], str(error))
                canvas, void = None, versions.abandon(session, title)
        _send(canvas)
        for analysis in void:
            self.library.sweep(analysis, void=True)
        return title.state == "running"

    def _due(self, session: Session, step: Step, title_id: UUID) -> Signature | None:
        """The part of a step's chord that no worker has, marked as sent."""
        placed = units.place(session, list(step.orders()))
        for unit in placed.values():
            if unit.state == "failed" and step.optional and unit.id != step.callback.id:
                unit.state = "done"
            elif unit.state == "failed":
                raise _StepFailedError(unit.error)
        broker, now = self._broker_life(), units.now(session)
        header = [[placed[order.id] for order in chain] for chain in step.header]
        chains = [
            chain[place:]
            for chain in header
            for place, unit in enumerate(chain)
            if units.is_due(unit, chain[:place], broker, now)
        ]
        callback = placed[step.callback.id]
        if not chains and not units.is_due(callback, [c[-1] for c in header], broker, now):
            return None
        units.mark_sent(session, [callback, *(unit for chain in chains for unit in chain)], broker)
        last = self._signature(callback, advance=str(title_id))
        return chord([self._chain(chain) for chain in chains], last) if chains else last

    def _chain(self, links: Sequence[Unit]) -> Signature:
        signatures = [self._signature(unit) for unit in links]
        return chain(signatures, app=self.app) if len(links) > 1 else signatures[0]

    def _signature(self, unit: Unit, **options: str) -> Signature:
        return self.app.signature(task_name(unit.stage), [str(unit.id)], options, immutable=True)

    def _broker_life(self) -> str:
        """Changes when Redis has lost its data, and with it every message."""
        redis = self.app.backend.client
        redis.set(_LIFE_KEY, uuid4().hex, nx=True)
        return str(redis.get(_LIFE_KEY).decode())


def _send(canvas: Signature | None) -> None:
    """Called after commit, so that a worker finds the units that the messages name."""
    if canvas is not None:
        canvas.apply_async()
