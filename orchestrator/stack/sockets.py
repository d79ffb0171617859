"""Where the embedded servers listen."""

import re
import socket
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

# A socket's whole path may have 103 bytes, and it goes unescaped into URLs and servers' settings.
_FIT_FOR_SOCKETS = re.compile(r"[A-Za-z0-9_./-]{1,64}")


@contextmanager
def socket_folder() -> Iterator[Path]:
    """A new folder that other users can neither enter nor, its name being random, prepare."""
    usual = tempfile.gettempdir()
    parent = usual if _FIT_FOR_SOCKETS.fullmatch(usual) else "/tmp"
    with tempfile.TemporaryDirectory(prefix="castmark-", dir=parent) as folder:
        yield Path(folder)


def listens(path: Path) -> bool:
    with socket.socket(socket.AF_UNIX) as client:
        return client.connect_ex(str(path)) == 0
