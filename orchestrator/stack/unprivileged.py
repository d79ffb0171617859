"""Postgres refuses to run as root."""

import os
import subprocess

from castmark.errors import SetupError

# In its own user namespace the server takes itself for `nobody`. To the rest of the machine it is
# still root, less root's capabilities, so its files stay root's and no permission has to change.
_IN_NAMESPACE = ("unshare", "--user", "--map-user=nobody")


def unprivileged() -> tuple[str, ...]:
    """The words to put before a Postgres command."""
    if os.geteuid() != 0:
        return ()
    if not _works(_IN_NAMESPACE):
        raise SetupError(
            "Postgres cannot run as root, and this machine allows no user namespace; "
            "run castmark as an ordinary user, or set CASTMARK_DATABASE_URL"
        )
    return _IN_NAMESPACE


def _works(words: tuple[str, ...]) -> bool:
    try:
        return subprocess.run([*words, "/bin/sh", "-c", ":"], capture_output=True).returncode == 0
    except OSError:
        return False
