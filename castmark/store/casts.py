"""Cast lists, each stored once however many titles share it."""

from collections.abc import Sequence
from uuid import UUID

from sqlalchemy.dialects.postgresql import insert

from castmark.naming.cast import CastMember
from castmark.recipe import key_of
from castmark.store.database import Session
from castmark.store.tables import Cast


def add(session: Session, members: Sequence[CastMember]) -> UUID:
    key = key_of("cast", [vars(member) for member in members])
    session.execute(insert(Cast).values(id=key, members=list(members)).on_conflict_do_nothing())
    return key


def load(session: Session, cast_id: UUID | None) -> list[CastMember]:
    return session.get_one(Cast, cast_id).members if cast_id else []
