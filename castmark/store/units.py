"""Units of work: what is due, who holds it, and how often it was tried."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cached_property
from typing import Any
from uuid import UUID, uuid4

from sqlalchemy import ColumnElement, case, delete, func, select, update
from sqlalchemy.dialects.postgresql import insert

from castmark.recipe import key_of
from castmark.store.database import Session, lapse_time
from castmark.store.tables import Unit

MAX_ATTEMPTS = 3
# A message can be lost between commit and broker. Sending twice is harmless, so this is only
# long enough that a backlog does not fill with copies.
RESEND_AFTER = timedelta(minutes=10)
# A chord can fail to call back; its callback is sent by itself this long after it became ready.
CALL_BACK_AFTER = timedelta(seconds=15)


class LeaseLostError(Exception):
    """The unit was given to another worker, or its title was submitted again."""


@dataclass(frozen=True)
class Order:
    """A unit that a title needs, whether or not it is in the table yet."""

    owner: UUID
    stage: str
    key: dict[str, Any]
    """What tells it from the others of its owner and stage."""
    arguments: dict[str, Any]
    seconds: float = 0

    @cached_property
    def id(self) -> UUID:
        return key_of(self.owner, self.stage, self.key)


def place(session: Session, orders: Sequence[tuple[Order, Sequence[Order]]]) -> dict[UUID, Unit]:
    """The units of these orders, each given with the orders that must be done before it."""
    ids = [order.id for order, _ in orders]
    known = set(session.scalars(select(Unit.id).where(Unit.id.in_(ids))))
    new = [
        {
            "id": order.id,
            "owner": order.owner,
            "stage": order.stage,
            "arguments": order.arguments,
            "seconds": order.seconds,
            "needs": [need.id for need in needs],
        }
        for order, needs in orders
        if order.id not in known
    ]
    if new:
        session.execute(insert(Unit).on_conflict_do_nothing(), new)
    lapsed = Unit.id.in_(ids) & (Unit.state == "running") & (Unit.touched_at < lapse_time())
    _give_back(session, lapsed, "its worker died or froze")
    rows = select(Unit).where(Unit.id.in_(ids)).execution_options(populate_existing=True)
    return {unit.id: unit for unit in session.scalars(rows)}


def now(session: Session) -> datetime:
    moment: datetime = session.execute(select(func.now())).scalar_one()
    return moment


def is_due(unit: Unit, needs: Sequence[Unit], broker: str, moment: datetime) -> bool:
    """Whether a unit could start now, and no message for it can be counted on."""
    if unit.state != "waiting" or any(need.state != "done" for need in needs):
        return False
    if unit.sent_to != broker or unit.sent_at is None or unit.sent_at < moment - RESEND_AFTER:
        return True
    ready_at = max((need.touched_at for need in needs), default=unit.sent_at)
    return unit.sent_at < ready_at < moment - CALL_BACK_AFTER


def mark_sent(session: Session, units: Iterable[Unit], broker: str) -> None:
    waiting = Unit.id.in_([unit.id for unit in units]) & (Unit.state == "waiting")
    _update(session, waiting, sent_to=broker, sent_at=func.now())


def claim(session: Session, unit_id: UUID) -> tuple[Unit, list[Unit]] | None:
    """Leases a unit and gives it with its needs; None if it is done, held, gone or not ready."""
    waiting = select(Unit).where(Unit.id == unit_id, Unit.state == "waiting").with_for_update()
    unit = session.scalar(waiting)
    if unit is None:
        return None
    done = select(Unit).where(Unit.id.in_(unit.needs), Unit.state == "done")
    needs = {need.id: need for need in session.scalars(done)} if unit.needs else {}
    if len(needs) < len(unit.needs):
        unit.sent_to = None
        return None
    unit.state, unit.lease, unit.touched_at = "running", uuid4(), now(session)
    unit.attempts += 1
    return unit, [needs[need] for need in unit.needs]


def renew(session: Session, unit: Unit) -> None:
    _update(session, _held(unit), touched_at=func.now())


def finish(session: Session, unit: Unit, output: list[str]) -> None:
    """Marks a unit done in the transaction that stores its results, or refuses them."""
    values = {"state": "done", "lease": None, "error": None, "output": output}
    if not _update(session, _held(unit), touched_at=func.now(), **values):
        raise LeaseLostError


def fail(session: Session, unit: Unit, error: str) -> None:
    _update(session, _held(unit), state="failed", lease=None, error=error)


def retry(session: Session, unit: Unit, error: str) -> None:
    _give_back(session, _held(unit), error)


def forgive(session: Session, owner: UUID) -> None:
    """Gives unfinished units all their attempts again."""
    unfinished = (Unit.owner == owner) & (Unit.state != "done")
    state = case((Unit.state == "failed", "waiting"), else_=Unit.state)
    _update(session, unfinished, attempts=0, error=None, state=state, sent_to=None)


def drop(session: Session, owner: UUID) -> None:
    """Removes an owner's units, so that whoever still works on one is refused."""
    session.execute(delete(Unit).where(Unit.owner == owner))


def _held(unit: Unit) -> ColumnElement[bool]:
    return (Unit.id == unit.id) & (Unit.lease == unit.lease)


def _give_back(session: Session, which: ColumnElement[bool], error: str) -> None:
    spent = Unit.attempts >= MAX_ATTEMPTS
    _update(
        session,
        which,
        state=case((spent, "failed"), else_="waiting"),
        error=func.concat(Unit.stage, " failed ", Unit.attempts, " times: ", error),
        lease=None,
        sent_to=None,
    )


def _update(session: Session, which: ColumnElement[bool], **values: Any) -> int:
    return session.connection().execute(update(Unit).where(which).values(**values)).rowcount
