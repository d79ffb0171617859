"""The folder that a spec such as `folder:DIR` names."""

import os
from pathlib import Path

from castmark.addresses import printable
from castmark.errors import SetupError


def existing_folder(text: str, what: str) -> Path:
    # A shell leaves `~` alone after a colon. `Path.expanduser` raises for an unknown user.
    folder = Path(os.path.realpath(os.path.expanduser(text)))  # noqa: PTH111
    if not os.access(folder, os.R_OK | os.X_OK) or not folder.is_dir():
        raise SetupError(f"{printable(text)}: no such {what}, or it cannot be read")
    return folder
