"""A source's address is a file URL, which can spell any file name, in any encoding."""

import os
from pathlib import Path
from urllib.parse import unquote_to_bytes, urlsplit


def address_of(path: Path) -> str:
    return Path(os.path.realpath(path)).as_uri()


def path_of(address: str) -> Path:
    return Path(os.fsdecode(unquote_to_bytes(urlsplit(address).path)))


def printable(text: str | Path) -> str:
    """Text from a file name, on one line, with stray bytes and control codes spelt out."""
    decoded = os.fsencode(text).decode(errors="backslashreplace")
    return "".join(
        repr(letter)[1:-1] if letter < " " or "\x7f" <= letter <= "\x9f" else letter
        for letter in decoded
    )
