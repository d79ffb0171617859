"""Lets a clean-up finish although the user presses Ctrl-C again."""

import signal
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager


@contextmanager
def signals_deferred() -> Iterator[list[int]]:
    """Yields the list of the signals that have arrived so far, and delivers them at the end."""
    arrived: list[int] = []
    try:
        with ExitStack() as handlers:
            if threading.current_thread() is threading.main_thread():
                for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
                    if signal.getsignal(number) not in (signal.SIG_IGN, None):
                        before = signal.signal(number, lambda which, _: arrived.append(which))
                        handlers.callback(signal.signal, number, before)
            yield arrived
    finally:
        for which in dict.fromkeys(arrived):
            signal.raise_signal(which)
