"""The sha256 of model files, which are too large to read again in every process."""

import hashlib
import os
import time
from contextlib import suppress
from pathlib import Path

import platformdirs

from castmark.disk import sha256, staged

# A file this fresh could change again and keep its times: some file systems count in whole seconds.
SETTLED_SECONDS = 2.0


def file_hash(path: Path) -> str:
    """Remembered in the user's cache until the file changes. The cache need not be writable."""
    with path.open("rb") as stream:
        status = os.fstat(stream.fileno())
    state = f"{status.st_ino} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns} "
    note = platformdirs.user_cache_path("castmark") / "hashes" / text_hash(str(path.resolve()))
    with suppress(OSError, ValueError):
        if (noted := note.read_text())[:-64] == state:
            return noted[-64:]
    settled = time.time() - status.st_ctime > SETTLED_SECONDS
    found = sha256(path)
    if settled:
        with suppress(OSError), staged(note) as draft:
            draft.write_text(state + found)
    return found


def folder_hash(folder: Path) -> str:
    """That of `sha256sum *`'s output, so it is the same wherever the folder lies."""
    files = sorted(path for path in folder.iterdir() if path.is_file() and path.name[0] != ".")
    return text_hash("".join(f"{file_hash(path)}  {path.name}\n" for path in files))


def text_hash(text: str) -> str:
    return hashlib.sha256(os.fsencode(text)).hexdigest()
