"""Rate limits that hold across all workers."""

import time
from dataclasses import dataclass
from datetime import timedelta

from sqlalchemy import func, select
from sqlalchemy.dialects.postgresql import insert

from castmark.store.database import Database
from castmark.store.tables import Pace


@dataclass(frozen=True)
class SharedPace:
    database: Database

    def wait(self, key: str, seconds: float) -> None:
        """Takes a turn only once it has come, so that a `defer` also holds those who wait."""
        now = func.clock_timestamp()
        next_at = now + timedelta(seconds=seconds)
        take = insert(Pace).values(key=key, next_at=next_at)
        take = take.on_conflict_do_update(
            index_elements=["key"], set_={"next_at": next_at}, where=Pace.next_at <= now
        )
        while True:
            with self.database.transaction() as session:
                if session.scalar(take.returning(Pace.key)):
                    return
                until = select(func.extract("epoch", Pace.next_at - now)).where(Pace.key == key)
                left = float(session.execute(until).scalar_one())
            time.sleep(max(0, left))

    def defer(self, key: str, seconds: float) -> None:
        next_at = func.clock_timestamp() + timedelta(seconds=seconds)
        later = {"next_at": func.greatest(Pace.next_at, next_at)}
        with self.database.transaction() as session:
            new = insert(Pace).values(key=key, next_at=next_at)
            session.execute(new.on_conflict_do_update(index_elements=["key"], set_=later))
