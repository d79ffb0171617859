"""Tells contents apart without reading all of a large master."""

import hashlib
import stat
from pathlib import Path

from castmark.errors import InputError
from castmark.media.container import reading

# Containers keep their index at one end, and nearly any new encode changes the index.
END_BYTES = 8 << 20
# Constant-size codecs keep their index through an edit. This many blocks put one in every 2.6 s
# of a three-hour master.
BLOCKS = 4096
BLOCK_BYTES = 8 << 10


def fingerprint(path: Path) -> str:
    """Hashes the size, both ends and evenly spread blocks: every byte of a file up to 48 MiB."""
    with reading(path), path.open("rb", buffering=0) as file:
        size = path.stat().st_size
        digest = hashlib.sha256(f"{size}:".encode() + file.read(END_BYTES))
        tail = max(END_BYTES, size - END_BYTES)
        for offset in range(END_BYTES, tail, max(BLOCK_BYTES, (tail - END_BYTES) // BLOCKS)):
            file.seek(offset)
            digest.update(file.read(BLOCK_BYTES))
        file.seek(tail)
        digest.update(file.read(END_BYTES))
    return digest.hexdigest()


def stamp(path: Path) -> str:
    """Changes with any write to the file, so that an equal stamp saves a second fingerprint."""
    with reading(path):
        status = path.stat()
    if stat.S_ISDIR(status.st_mode):
        raise InputError(path, "is a folder; give the video files in it")
    if not stat.S_ISREG(status.st_mode):
        raise InputError(path, "is a pipe or a device; save the video to a file first")
    if not status.st_size:
        raise InputError(path, "is empty; copy it again")
    return f"{status.st_size}:{status.st_mtime_ns}:{status.st_ctime_ns}"
