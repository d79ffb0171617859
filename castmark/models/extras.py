"""Finds the models of speech, names and voices: in the user's folder, or by way of the hub."""

import errno
import os
import shutil
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import platformdirs
from filelock import FileLock

from castmark.disk import staged
from castmark.errors import SetupError
from castmark.models.hashes import folder_hash, text_hash
from castmark.models.origin import storing
from castmark.models.roles import EXTRAS, Extra, Role

__all__ = ["EXTRAS", "ExtraFiles", "Role", "fetch_extra", "install", "locate_extra"]

# Beside a prepared model, its digest at that time, by which the cache notices damage.
SEAL = ".sha256"


@dataclass(frozen=True)
class ExtraFiles:
    folder: Path
    digest: str
    """One sha256 over the folder's files."""


def locate_extra(role: Role, folder: Path | None) -> ExtraFiles:
    """A folder's files are used as they are. With no folder they come from the hub, once."""
    extra = _extra(role)
    if folder is None:
        return _from_cache(role, extra)
    target = folder / role
    with extra.origin.reading(folder, f"put {extra.kind} ({', '.join(extra.needs)}) in {target}"):
        digest = folder_hash(target)
        if lacking := _lacking(target, extra):
            raise OSError(errno.ENOENT, os.strerror(errno.ENOENT), target / lacking[0])
    return ExtraFiles(target, digest)


def fetch_extra(folder: Path, role: Role) -> ExtraFiles:
    """Adds the default model to a folder, unless it has one: that may be the user's own choice."""
    with storing(folder):
        install(folder / role, _extra(role))
    return locate_extra(role, folder)


def install(target: Path, extra: Extra) -> None:
    """Makes the whole of `target` or none of it, and overwrites nothing."""

    def is_whole() -> bool:
        lacking = _lacking(target, extra)
        if lacking and any(target.glob("*")):
            raise SetupError(
                f"{target}: holds files, but no {lacking[0]}; add that, or remove the folder"
            )
        return not lacking

    _prepare_unless(is_whole, target, extra)


def _from_cache(role: Role, extra: Extra) -> ExtraFiles:
    cache = platformdirs.user_cache_path("castmark") / "models"
    pins = " ".join(file.sha256 for file in extra.origin.files.values())
    target = cache / f"{role}-{text_hash(pins)[:12]}-{extra.edition}"

    def is_intact() -> bool:
        with suppress(OSError):
            return (target / SEAL).read_bytes() == folder_hash(target).encode()
        return False

    with storing(cache, "set XDG_CACHE_HOME to another folder, or pass --models DIR"):
        _prepare_unless(is_intact, target, extra)
        return ExtraFiles(target, (target / SEAL).read_text())


def _prepare_unless(is_ready: Callable[[], bool], target: Path, extra: Extra) -> None:
    if is_ready():
        return
    target.parent.mkdir(parents=True, exist_ok=True)
    # Workers start together, and one download is enough.
    with FileLock(target.with_name(f".{target.name}.lock")):
        if is_ready():
            return
        published = extra.origin.download(extra.origin.files)
        with staged(target) as draft:
            draft.mkdir()
            extra.prepare(published, draft)
            (draft / SEAL).write_text(folder_hash(draft))
            shutil.rmtree(target, ignore_errors=True)


def _lacking(target: Path, extra: Extra) -> list[str]:
    return [need for need in extra.needs if not any(map(Path.is_file, target.glob(need)))]


def _extra(role: Role) -> Extra:
    if role not in EXTRAS:
        raise SetupError(f"there is no model for {role!r}; choose one of {', '.join(EXTRAS)}")
    return EXTRAS[role]
