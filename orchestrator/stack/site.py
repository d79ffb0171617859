"""Where a command's work is done: on a configured farm, or on servers and workers of its own."""

import os
import signal
import subprocess
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from castmark.errors import SetupError
from castmark.programs import ensure_opencv_libraries
from castmark.settings import Settings
from orchestrator.stack.children import child, last_words
from orchestrator.stack.postgres import embedded_postgres
from orchestrator.stack.redis import embedded_redis
from workers.pool import check_device

_FOLDERS = ("blobs", "logs")


@dataclass(frozen=True)
class Site:
    settings: Settings
    """With the addresses of the database and the broker."""
    own_database: bool
    pool: subprocess.Popen[bytes] | None

    def check_pool(self) -> None:
        if self.pool and self.pool.poll() is not None:
            log = _log(self.settings)
            raise SetupError(f"the workers stopped ({last_words(log)}); see {log}")


@contextmanager
def open_site(settings: Settings) -> Iterator[Site]:
    """Starts what the settings do not name, and stops it at the end."""
    if not (settings.broker_url and settings.storage_url):
        make_private(settings.library)
    if settings.broker_url:
        if not settings.database_url:
            raise SetupError("CASTMARK_BROKER_URL names a farm; set its CASTMARK_DATABASE_URL too")
        yield Site(settings, own_database=False, pool=None)
        return
    ensure_opencv_libraries()
    check_device(settings)
    with ExitStack() as stack:
        database = settings.database_url or stack.enter_context(embedded_postgres(settings.library))
        addresses = {"database_url": database, "broker_url": stack.enter_context(embedded_redis())}
        running = settings.model_copy(update=addresses)
        # All that they have done is in Postgres, so the workers need no time to stop.
        pool = child(
            [sys.executable, "-P", "-m", "workers"],
            env=os.environ | running.as_environment(),
            log=_log(settings),
            stop_signal=signal.SIGKILL,
        )
        yield Site(running, not settings.database_url, stack.enter_context(pool))


def make_private(library: Path) -> None:
    """Makes a library's folder, for its owner alone. One that holds other things keeps its mode."""
    try:
        library.mkdir(mode=0o700, parents=True, exist_ok=True)
        if all(path.name.startswith((*_FOLDERS, "postgres")) for path in library.iterdir()):
            library.chmod(0o700)
        for name in _FOLDERS:
            (library / name).mkdir(mode=0o700, exist_ok=True)
            (library / name).chmod(0o700)
    except OSError as error:
        raise SetupError(f"{library}: {error.strerror}; choose another --library") from error


def _log(settings: Settings) -> Path:
    return settings.library / "logs" / "workers.log"
