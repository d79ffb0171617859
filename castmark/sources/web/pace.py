"""Taking turns with other workers, and trying again."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol, TypeVar

from castmark.sources.web.errors import Busy, SourceError

T = TypeVar("T")

# Doubled at each attempt, when the server names no time. TVmaze asks for about this much.
FIRST_BACKOFF = 2.0
# Waiting longer would hold a worker that has other things to do.
LONGEST_WAIT = 90.0


class Pace(Protocol):
    """Holds rate limits across workers. Downloads call it from several threads."""

    def wait(self, key: str, seconds: float) -> None:
        """Blocks until this caller's turn, and books the next one `seconds` later."""

    def defer(self, key: str, seconds: float) -> None:
        """Nobody's turn comes in the next `seconds`."""


@dataclass(frozen=True)
class Limit:
    key: str
    seconds: float
    """Between two calls."""
    attempts: int = 4


def in_turn(pace: Pace, limit: Limit, attempt: Callable[[], T]) -> T:
    """Calls `attempt` until it is no longer `Busy`, or the limit's attempts are spent."""
    made = 0
    while True:
        pace.wait(limit.key, limit.seconds)
        made += 1
        try:
            return attempt()
        except Busy as busy:
            if (busy.after or 0) > LONGEST_WAIT:
                # Deferring this long would put every other worker to sleep instead.
                raise SourceError(
                    f"{busy}, and asks for a pause of {busy.after:,.0f} s", lasting=True
                ) from None
            pace.defer(limit.key, busy.after or FIRST_BACKOFF * 2 ** (made - 1))
            if made == limit.attempts:
                raise SourceError(f"{busy} (tried {made} times)", busy.lasting) from None
