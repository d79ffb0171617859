"""Where a model comes from, and what to tell a user who does not have it."""

import logging
import shlex
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from castmark.errors import SetupError

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class HubFile:
    """A file on the Hugging Face hub."""

    repository: str
    path: str
    sha256: str
    revision: str = "main"
    """Where no commit is known, the sha256 alone pins the file."""


@dataclass(frozen=True)
class Origin:
    files: Mapping[str, HubFile]
    notice: str
    """Logged after a download."""
    fetch_options: tuple[str, ...] = ()
    skip: str | None = None
    """The value of --skip that does without the model."""

    def download(self, names: Iterable[str]) -> dict[str, Path]:
        """Paths in the hub's cache. Files that are already there need no network."""
        # The hub's client is slow to import, and a farm with a models folder never needs it.
        from castmark.models import hub

        cached = {name: hub.cached(self.files[name]) for name in names}
        paths = {}
        for name, path in cached.items():
            file = self.files[name]
            try:
                paths[name] = path or hub.download(file)
            except hub.DownloadError as error:
                raise self._error(
                    f"{file.repository}/{file.path}: cannot download it from the Hugging Face hub "
                    f"({error}). Run `{self._fetch_command('DIR')}` where the hub can be reached, "
                    "copy DIR here and pass --models DIR; or set HF_ENDPOINT to a mirror"
                ) from error
        if not all(cached.values()):
            log.warning(self.notice)
        return paths

    @contextmanager
    def reading(self, folder: Path, by_hand: str) -> Iterator[None]:
        """Around the reading of a models folder."""
        try:
            yield
        except OSError as error:
            raise self._error(
                f"{error.filename or folder}: cannot read the model ({error.strerror}). "
                f"Run `{self._fetch_command(str(folder))}` where the Hugging Face hub can be "
                f"reached, or {by_hand}, or leave out --models and CASTMARK_MODELS to download it"
            ) from error

    def _fetch_command(self, folder: str) -> str:
        return shlex.join(["castmark", "models", "fetch", folder, *self.fetch_options])

    def _error(self, message: str) -> SetupError:
        without = f"; or do without it: --skip {self.skip}" if self.skip else ""
        return SetupError(message + without)


@contextmanager
def storing(folder: Path, way_out: str = "choose another folder") -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise SetupError(
            f"{folder}: cannot store models here ({error.strerror}); {way_out}"
        ) from error
