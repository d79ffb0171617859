"""Programs and libraries that pip cannot supply, installed from conda-forge into the cache."""

import ctypes
import importlib.util
import logging
import shutil
from collections.abc import Sequence
from pathlib import Path

import platformdirs

from castmark.errors import SetupError

log = logging.getLogger(__name__)

CHANNEL = "conda-forge"
# For each request for the channel's index, which comes in small pieces. A firewall that drops
# packets would otherwise hold the command for minutes.
INDEX_TIMEOUT_SECONDS = 8
# For each package: the largest is about 15 MB.
DOWNLOAD_TIMEOUT_SECONDS = 600
# What opencv-python's wheel links to and does not bring.
OPENCV_LIBRARIES = ("libxcb.so.1", "libGL.so.1", "libglib-2.0.so.0", "libgthread-2.0.so.0")


def installed(name: str, specs: Sequence[str], *, instead: str) -> Path:
    """The folder that holds `specs` (in its `bin` and `lib`), filled on first use.

    `instead` tells a user who cannot reach the channel what to install.
    """
    prefix = platformdirs.user_cache_path("castmark") / "programs" / name
    complete = prefix / ".complete"
    try:
        if not complete.exists():
            from filelock import FileLock

            prefix.parent.mkdir(parents=True, exist_ok=True)
            with FileLock(prefix.with_name(f"{name}.lock")):
                if not complete.exists():
                    _install(specs, prefix, instead)
                    complete.touch()
    except OSError as error:
        raise SetupError(
            f"{prefix}: cannot install {name} here ({error.strerror}); "
            f"set XDG_CACHE_HOME to a folder that you can write to, or install {instead}"
        ) from error
    return prefix


def _install(specs: Sequence[str], prefix: Path, instead: str) -> None:
    import asyncio

    import rattler
    from rattler.exceptions import GatewayError, InstallerError, SolverError

    downloads = prefix / ".downloads"

    async def solve_and_install() -> None:
        records = await rattler.solve(
            [CHANNEL],
            specs,
            gateway=rattler.Gateway(
                downloads, client=rattler.Client(timeout=INDEX_TIMEOUT_SECONDS)
            ),
            virtual_packages=rattler.VirtualPackage.detect(),
            channel_relations="disabled",
        )
        await rattler.install(
            records,
            prefix,
            cache_dir=downloads,
            client=rattler.Client(timeout=DOWNLOAD_TIMEOUT_SECONDS),
            execute_link_scripts=False,
            show_progress=False,
        )

    log.info("Installing %s from %s into %s (once)", prefix.name, CHANNEL, prefix)
    # Packages have their folder's path written into them, so they cannot be built aside and moved.
    shutil.rmtree(prefix, ignore_errors=True)
    downloads.mkdir(parents=True)
    try:
        asyncio.run(solve_and_install())
    except (GatewayError, InstallerError, SolverError) as error:
        if isinstance(error, GatewayError):
            cause = f"{CHANNEL} cannot be reached"
        elif isinstance(error, SolverError):
            cause = f"{CHANNEL} has no build of it for this machine"
        else:
            cause = f"installing it from {CHANNEL} failed ({str(error).splitlines()[0]})"
        raise SetupError(f"{prefix.name} is missing, and {cause}; install {instead}") from error
    shutil.rmtree(downloads)


def ensure_opencv_libraries() -> None:
    """Makes `import cv2` work in this process on a machine that has no desktop libraries."""
    missing = [name for name in OPENCV_LIBRARIES if not _loads(name)]
    if not missing or _opencv_loads():
        return
    instead = "libGL and GLib (apt install libgl1 libglib2.0-0, or dnf install mesa-libGL glib2)"
    prefix = installed("libgl", ["libgl", "libglib", "libxcb"], instead=instead)
    for name in missing:
        # Once a library is in the process, the loader finds it by name for everything after it.
        if not _loads(prefix / "lib" / name):
            raise SetupError(
                f"{prefix}: {name} does not load; delete the folder, or install {instead}"
            )


def _opencv_loads() -> bool:
    """Headless builds need none of the libraries. A failed `import cv2` could not be repeated."""
    spec = importlib.util.find_spec("cv2")
    folders = (spec and spec.submodule_search_locations) or []
    return all(_loads(module) for folder in folders for module in Path(folder).glob("cv2*.so"))


def _loads(library: str | Path) -> bool:
    try:
        ctypes.CDLL(str(library))
    except OSError:
        return False
    return True
