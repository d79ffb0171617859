"""Postgres refuses to run as root. Two ways to run it as somebody else, with no user added."""

import os
import pwd
import subprocess
from pathlib import Path

from castmark.errors import SetupError

# In its own user namespace the server takes itself for `nobody`. To the rest of the machine it is
# still root, less root's capabilities, so its files stay root's.
_IN_NAMESPACE = ("unshare", "--user", "--map-user=nobody")

# Most containers allow no such namespace. There the server really is `nobody`, and keeps the one
# capability that lets it into root's folders. Without the secure bit, access(2) would ignore that.
_AS_NOBODY = (
    "setpriv",
    "--reuid=nobody",
    "--regid=65534",
    "--clear-groups",
    "--inh-caps=+dac_override",
    "--ambient-caps=+dac_override",
    "--securebits=+no_setuid_fixup",
    "--no-new-privs",
)


def unprivileged(data: Path) -> tuple[str, ...]:
    """The words to put before a Postgres command. Gives `data` to the user that they run it as."""
    if os.geteuid() != 0:
        return ()
    if _works(_IN_NAMESPACE):
        _hand_over(data, 0, os.getegid())
        return _IN_NAMESPACE
    if not _works(_AS_NOBODY):
        raise SetupError(
            "Postgres cannot run as root, and neither unshare nor setpriv works here; "
            "run castmark as an ordinary user, or set CASTMARK_DATABASE_URL"
        )
    # Other programs run as `nobody` too, and only the library's own mode keeps them out.
    library = data.parent.stat()
    if library.st_uid != 0 or library.st_mode & 0o011:
        raise SetupError(
            f"{data.parent}: other users can enter this folder; "
            "make it root's with mode 700, or use another library"
        )
    nobody = pwd.getpwnam("nobody")
    _hand_over(data, nobody.pw_uid, nobody.pw_gid)
    return _AS_NOBODY


def _works(words: tuple[str, ...]) -> bool:
    try:
        return subprocess.run([*words, "/bin/sh", "-c", ":"], capture_output=True).returncode == 0
    except OSError:
        return False


def _hand_over(data: Path, user: int, group: int) -> None:
    """For a library that moves between a container and its host. The top goes last, as the mark."""
    if data.exists() and data.stat().st_uid != user:
        for path in [*data.rglob("*"), data.resolve()]:
            os.lchown(path, user, group)
