"""Settings that a library remembers."""

from sqlalchemy.dialects.postgresql import insert

from castmark.models.packs import DEFAULT_PACK
from castmark.store.database import Session
from castmark.store.tables import Preference


def pack(session: Session) -> str:
    """The face pack last asked for, so that a forgotten flag never changes the licence."""
    row = session.get(Preference, "pack")
    return row.value if row else DEFAULT_PACK


def set_pack(session: Session, name: str) -> None:
    new = insert(Preference).values(name="pack", value=name)
    session.execute(new.on_conflict_do_update(index_elements=["name"], set_={"value": name}))
