"""Returns freed memory to the system."""

import ctypes


def give_back_memory() -> None:
    """The C library keeps what one stage or thread has freed, where the next cannot use it."""
    ctypes.CDLL(None).malloc_trim(0)
