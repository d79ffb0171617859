"""How far titles have come."""

from dataclasses import dataclass
from uuid import UUID

from sqlalchemy import case, func, select

from castmark.store.database import Session
from castmark.store.tables import Title, TitleState, Unit, Version

# Each stage's usual share of the time that a title takes.
_SHARES = {"decode": 0.35, "detect": 0.5, "embed": 0.15}


@dataclass(frozen=True)
class Progress:
    state: TitleState
    error: str | None
    done: float
    """From 0 to 1."""


def of_holder(session: Session, holder: UUID) -> dict[UUID, Progress]:
    """By title, for those that a run holds."""
    seconds = (
        select(func.sum(Unit.seconds * case(_SHARES, value=Unit.stage, else_=0)))
        .where(Unit.owner == Version.analysis, Unit.state == "done")
        .scalar_subquery()
    )
    query = (
        select(Title.id, Title.state, Title.error, seconds / Version.probe["duration"].as_float())
        .outerjoin(Version, (Version.id == Title.version_id) & Title.probed)
        .where(Title.holder == holder)
    )
    rows = session.execute(query)
    return {key: Progress(state, error, done or 0) for key, state, error, done in rows}
