"""How far titles have come."""

from dataclasses import dataclass
from uuid import UUID

from sqlalchemy import case, func, select

from castmark.store.database import Session
from castmark.store.tables import Title, TitleState, Unit, Version

# What a second of video usually costs in each stage, in thousandths of a CPU-second.
_COSTS = {"decode": 25, "detect": 30, "embed": 10, "read_text": 60, "transcribe": 110}


@dataclass(frozen=True)
class Progress:
    state: TitleState
    error: str | None
    done: float
    """From 0 to 1."""


def of_holder(session: Session, holder: UUID) -> dict[UUID, Progress]:
    """By title, for those that a run holds."""
    seconds = (
        select(func.sum(Unit.seconds * case(_COSTS, value=Unit.stage, else_=0)))
        .where(Unit.owner == Version.analysis, Unit.state == "done")
        .scalar_subquery()
    )
    skipped = sum(
        case((Version.recipe[part].as_string().is_(None), _COSTS[stage]), else_=0)
        for part, stage in (("text", "read_text"), ("speech", "transcribe"))
    )
    whole = Version.probe["duration"].as_float() * (sum(_COSTS.values()) - skipped)
    query = (
        select(Title.id, Title.state, Title.error, seconds / whole)
        .outerjoin(Version, (Version.id == Title.version_id) & Title.probed)
        .where(Title.holder == holder)
    )
    rows = session.execute(query)
    return {key: Progress(state, error, done or 0) for key, state, error, done in rows}
