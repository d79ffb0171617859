from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

from sqlalchemy import func, select

from castmark.store.database import Database
from castmark.store.pace import SharedPace


def clock(database):
    with database.transaction() as session:
        return session.scalar(select(func.clock_timestamp()))


def test_workers_take_turns_and_a_deferral_holds_them_all(database, database_url):
    began = clock(database)
    SharedPace(database).defer("service", 0.2)

    def call(_):
        own = Database(database_url)
        SharedPace(own).wait("service", 0.1)
        own.close()
        return clock(database)

    with ThreadPoolExecutor(4) as workers:
        turns = sorted(workers.map(call, range(4)))
    for place, turn in enumerate(turns):
        assert turn - began >= timedelta(seconds=0.2 + 0.1 * place)
