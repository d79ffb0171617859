"""The process that owns a library's Postgres, and stops it when its last user has gone.

Each user holds a shared lock on one file, which the kernel releases however the user ends.
"""

import fcntl
import os
import signal
import sys
import threading
from collections.abc import Callable, Sequence
from pathlib import Path

from orchestrator.stack.children import child
from orchestrator.stack.sockets import socket_folder

# Time for the last checkpoint. A server that is killed after it recovers at its next start.
GRACE_SECONDS = 60


def keep(server: Sequence[str], users: int, running: int, log: Path) -> None:
    """`users` and `running` are open lock files. The server's processes hold `running` too."""
    os.ftruncate(running, 0)
    os.write(running, b"%d" % os.getpid())
    over = threading.Event()

    def end_after(wait: Callable[[], object]) -> None:
        wait()
        over.set()

    with (
        socket_folder() as folder,
        child(
            [*server, "-k", folder],
            log=log,
            stop_signal=signal.SIGINT,  # Postgres's fast shutdown
            grace=GRACE_SECONDS,
            scratch=folder,
            pass_fds=[running],
        ) as process,
    ):
        # The exclusive lock is kept to the end, so nobody joins a server that is stopping.
        for wait in (process.wait, lambda: fcntl.flock(users, fcntl.LOCK_EX)):
            threading.Thread(target=end_after, args=[wait], daemon=True).start()
        over.wait()


if __name__ == "__main__":
    # A shell's background job ignores SIGINT, and a starting server would inherit that.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: sys.exit())
    keep(sys.argv[4:], users=int(sys.argv[1]), running=int(sys.argv[2]), log=Path(sys.argv[3]))
