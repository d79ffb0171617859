"""Sees a batch of titles through: admits them a few at a time, and reconciles until they end."""

import time
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from uuid import UUID, uuid4

from castmark.store import progress, searches, titles, units
from castmark.store.heartbeat import heartbeat
from castmark.store.progress import Progress
from castmark.store.titles import Submission
from tasks.flow import Flow

POLL_SECONDS = 0.2
RECONCILE_SECONDS = 2.0


class Attendant:
    """Holds each title from its submission until its result is read, so no other run changes it."""

    def __init__(self, flow: Flow, submissions: Sequence[Submission], in_flight: int) -> None:
        """`in_flight` bounds the titles under way, and with them the scratch space."""
        self._flow, self._database = flow, flow.library.database
        self._waiting = deque(submissions)
        self._in_flight = in_flight
        self._holder = uuid4()
        self._refused = False
        self._held: dict[UUID, Submission] = {}

    @contextmanager
    def holding(self) -> Iterator[None]:
        with heartbeat(self._database, lambda session: titles.renew(session, self._holder)):
            try:
                yield
            finally:
                for title_id in list(self._held):
                    self._release(title_id)
                self._clear_searches()

    def watch(self) -> Iterator[dict[UUID, Progress]]:
        """The titles' progress, again and again. One that has ended is given once."""
        reconciled = time.monotonic()
        while self._waiting or self._held:
            with self._database.transaction() as session:
                seen = progress.of_holder(session, self._holder)
            # A run that was suspended for long may have lost titles to another.
            self._waiting.extend(self._held.pop(lost) for lost in self._held.keys() - seen.keys())
            running = [key for key, title in seen.items() if title.state == "running"]
            self._admit(self._in_flight - len(running))
            if time.monotonic() - reconciled > RECONCILE_SECONDS:
                in_season = [key for key, title in seen.items() if title.state in titles.IN_SEASON]
                seasons = {self._held[key].series or key: key for key in in_season}
                for title_id in [*running, *seasons.values()]:
                    self._flow.advance(title_id)
                reconciled = time.monotonic()
            yield seen
            ended = [key for key, title in seen.items() if title.state not in titles.UNFINISHED]
            for title_id in ended:
                self._release(title_id)
            if not ended:
                time.sleep(POLL_SECONDS)

    @property
    def kept_waiting(self) -> bool:
        """All that is left is held by other runs."""
        return self._refused and not self._held

    def _admit(self, room: int) -> None:
        admitted: list[UUID] = []
        self._refused = False
        for _ in range(len(self._waiting)):
            if len(admitted) >= room:
                break
            submission = self._waiting.popleft()
            with self._database.transaction() as session:
                if titles.submit(session, submission, self._holder):
                    self._held[submission.title_id] = submission
                    admitted.append(submission.title_id)
                else:
                    self._waiting.append(submission)
                    self._refused = True
        for title_id in admitted:
            self._flow.advance(title_id)

    def _release(self, title_id: UUID) -> None:
        with self._database.transaction() as session:
            titles.release(session, title_id, self._holder)
        del self._held[title_id]

    def _clear_searches(self) -> None:
        with self._database.transaction() as session:
            runs = searches.clear(session, self._holder)
            for run in runs:
                units.drop(session, run)
        for run in runs:
            self._flow.library.sweep(run)
