"""Finds a face pack's files: in a folder that the user chose, or else by way of the hub."""

import shutil
from dataclasses import dataclass
from pathlib import Path

from castmark.disk import staged
from castmark.errors import SetupError
from castmark.models.hashes import file_hash
from castmark.models.origin import storing
from castmark.models.packs import PACKS, FacePack


@dataclass(frozen=True)
class PackFiles:
    pack: FacePack
    detector: Path
    recognizer: Path
    hashes: dict[str, str]
    """The sha256 of each role's file."""


def locate(pack_name: str, folder: Path | None) -> PackFiles:
    """A folder's files are used as they are. With no folder they come from the hub, once."""
    pack = _pack(pack_name)
    if folder is None:
        paths = pack.origin.download(pack.roles)
        hashes = {role: file.sha256 for role, file in pack.roles.items()}
    else:
        paths = {role: path_in(folder, pack.name, role) for role in pack.roles}
        hashes = {role: _hash_in_folder(folder, pack, role) for role in pack.roles}
    return PackFiles(pack, paths["detector"], paths["recognizer"], hashes)


def fetch(folder: Path, pack_name: str) -> PackFiles:
    """Fills a folder with the pinned files, replacing any others of the same names."""
    pack = _pack(pack_name)
    targets = {role: path_in(folder, pack.name, role) for role in pack.roles}
    with storing(folder):
        wanted = [
            role
            for role, target in targets.items()
            if not target.is_file() or file_hash(target) != pack.roles[role].sha256
        ]
        for role, source in pack.origin.download(wanted).items():
            with staged(targets[role]) as draft:
                shutil.copyfile(source, draft)
    return locate(pack_name, folder)


def path_in(folder: Path, pack_name: str, role: str) -> Path:
    return folder / pack_name / f"{role}.onnx"


def _pack(name: str) -> FacePack:
    if name not in PACKS:
        raise SetupError(f"there is no face pack {name!r}; choose one of {', '.join(PACKS)}")
    return PACKS[name]


def _hash_in_folder(folder: Path, pack: FacePack, role: str) -> str:
    path, file = path_in(folder, pack.name, role), pack.roles[role]
    with pack.origin.reading(folder, f"copy {file.path} of {file.repository} to that path"):
        return file_hash(path)
