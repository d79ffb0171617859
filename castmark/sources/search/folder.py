"""A folder that stands for a search engine: `DIR/NAME/*` in file-name order."""

import hashlib
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path

from castmark.addresses import printable
from castmark.sources.folders import existing_folder
from castmark.sources.photos import MAX_BYTES, SUFFIXES, picture_files
from castmark.sources.search.query import fold
from castmark.sources.search.results import TOP, Found
from castmark.sources.web import SourceError

# File systems stamp changes this coarsely, so a listing made sooner after one is made again.
SETTLING_SECONDS = 2


class FolderSearch:
    may_keep = True

    def __init__(self, folder: str) -> None:
        self._folder = existing_folder(folder, "folder of search results")
        self.spec = f"folder:{self._folder}"

    def key(self, name: str, outside_ids: Mapping[str, str]) -> str:
        with self._reading():
            files = [(str(path), path.stat()) for path in self._files(name)]
        state = [(path, stat.st_size, stat.st_mtime_ns) for path, stat in files]
        return (
            f"folder:{hashlib.sha256(ascii((self.spec, fold(name), state)).encode()).hexdigest()}"
        )

    def pictures(self, name: str, outside_ids: Mapping[str, str]) -> Iterator[Found]:
        with self._reading():
            for rank, path in enumerate(self._files(name)):
                if path.stat().st_size <= MAX_BYTES:
                    yield Found(rank, path.read_bytes(), printable(path.relative_to(self._folder)))

    def _files(self, name: str) -> list[Path]:
        def fail(error: OSError) -> None:
            raise error

        stat = self._folder.stat()
        settled = abs(time.time() - stat.st_mtime) > SETTLING_SECONDS
        # A name only picks from what the folder lists; it never becomes part of a path.
        listing = _listing(self._folder, (stat.st_ino, stat.st_mtime_ns, stat.st_nlink, settled))
        return [
            path
            for entry in listing.get(fold(name), [])
            for path in picture_files(entry, fail)
            if path.suffix.lower() in SUFFIXES
        ][:TOP]

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            place = Path(error.filename or self._folder)
            raise SourceError(
                f"{printable(place)}: {error.strerror}", lasting=place == self._folder
            ) from None


@lru_cache(maxsize=4)
def _listing(folder: Path, stamp: tuple[int, ...]) -> dict[str, list[Path]]:
    """Shared by all searches of this process, since each task opens its own."""
    listing: dict[str, list[Path]] = {}
    for entry in sorted(folder.iterdir()):
        if entry.is_dir():
            listing.setdefault(fold(entry.name), []).append(entry)
    return listing
