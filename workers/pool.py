"""Starts a pool of workers, once it is known to be fit for its queues."""

import os
import warnings
from collections.abc import Collection

from celery.exceptions import SecurityWarning
from celery.utils.nodenames import host_format

from castmark.errors import SetupError
from castmark.settings import Settings
from workers import ONE_THREAD
from workers.app import MODEL_QUEUES, QUEUES, create_app

# More would cost a short clip more to start than they save; `--workers` goes past it.
MAX_DEFAULT_WORKERS = 16


def pool_size(settings: Settings) -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return settings.workers or min(cores or 1, MAX_DEFAULT_WORKERS)


def check_device(settings: Settings, queues: Collection[str] = QUEUES) -> None:
    """Refuses a pool that was asked for CUDA and lacks it."""
    if settings.device == "cuda" and MODEL_QUEUES.intersection(queues):
        from castmark.perception.runtime import resolve_device

        resolve_device(settings.device)


def run_pool(settings: Settings, queues: Collection[str], *, embedded: bool) -> int:
    """Works until it is told to stop, and gives the exit status."""
    if not settings.broker_url:
        raise SetupError("no broker is configured; set CASTMARK_BROKER_URL")
    # The children find their settings here.
    os.environ.update(settings.as_environment() | ONE_THREAD)
    # The warning against root is about pickled messages, and ours are JSON.
    warnings.filterwarnings("ignore", category=SecurityWarning)
    # Celery looks in the working folder first, where a `tasks.py` would be taken for ours.
    os.chdir("/")
    worker = create_app(settings.broker_url).Worker(
        hostname=host_format(f"{'+'.join(queues)}.{os.getpid()}@%h"),
        queues=list(queues),
        concurrency=pool_size(settings),
        loglevel="WARNING" if embedded else "INFO",
        # CUDA does not survive a fork, and a farm's pool has tried it by now. An embedded one has
        # not, and is ended by SIGKILL, which would leave a spawned pool's semaphores behind.
        pool_start_method="fork" if embedded else "spawn",
        quiet=True,
        without_mingle=True,
        without_gossip=True,
    )
    worker.start()
    return int(worker.exitcode or 0)
