"""Finds the servers' programs on the machine, or else installs them."""

import re
import shutil
import subprocess
from pathlib import Path

from castmark.programs import installed

OLDEST_POSTGRES = 14
# What a new library gets on a machine that has no Postgres.
DEFAULT_POSTGRES = 17
# Celery's Redis transport needs it.
OLDEST_REDIS = (6, 2)
# Debian keeps each major version's server off the PATH.
DEBIAN_POSTGRES = Path("/usr/lib/postgresql")


def postgres_folder(major: int | None) -> Path:
    """The folder with `postgres` and `initdb`: of that major version, or of any that will do."""
    on_path = shutil.which("postgres")
    debian = sorted(DEBIAN_POSTGRES.glob("*/bin/postgres"), reverse=True)
    for server in [Path(on_path).resolve(), *debian] if on_path else debian:
        found = _version(server)[0]
        suits = found == major if major else found >= OLDEST_POSTGRES
        if suits and server.with_name("initdb").exists():
            return server.parent
    wanted = major or DEFAULT_POSTGRES
    instead = (
        f"PostgreSQL {major}, which made this library (apt install postgresql-{major})"
        if major
        else f"PostgreSQL {OLDEST_POSTGRES} or later (apt install postgresql)"
    )
    return installed(f"postgresql-{wanted}", [f"postgresql {wanted}.*"], instead=instead) / "bin"


def redis_server() -> Path:
    on_path = shutil.which("redis-server")
    if on_path and _version(Path(on_path)) >= OLDEST_REDIS:
        return Path(on_path)
    oldest = ".".join(map(str, OLDEST_REDIS))
    instead = f"Redis {oldest} or later (apt install redis-server)"
    prefix = installed("redis-server", [f"redis-server >={oldest}"], instead=instead)
    return prefix / "bin" / "redis-server"


def _version(program: Path) -> tuple[int, int]:
    """(0, 0) for a program that does not run or is no release."""
    try:
        answer = subprocess.run([program, "--version"], capture_output=True).stdout
    except OSError:
        return 0, 0
    match = re.search(rb"(\d+)\.(\d+)", answer)
    return (int(match[1]), int(match[2])) if match else (0, 0)
