"""Pinned files from the Hugging Face hub, through the user's own hub cache."""

import threading
from concurrent.futures import Future
from contextlib import suppress
from pathlib import Path

from huggingface_hub import get_session, hf_hub_download, hf_hub_url, try_to_load_from_cache
from huggingface_hub.errors import OfflineModeIsEnabled
from huggingface_hub.utils import build_hf_headers, httpx  # type: ignore[attr-defined]

from castmark.models.hashes import file_hash
from castmark.models.origin import HubFile

# Enough for a redirect and two handshakes on a slow link; short enough not to look like a hang.
ANSWER_SECONDS = 4.0


class DownloadError(Exception):
    """Says in a few words why a file did not arrive."""


def cached(file: HubFile) -> Path | None:
    """The cache's copy, if it has the pinned bytes. Uses no network."""
    with suppress(OSError):
        found = try_to_load_from_cache(file.repository, file.path, revision=file.revision)
        if isinstance(found, str) and file_hash(Path(found)) == file.sha256:
            return Path(found)
    return None


def download(file: HubFile) -> Path:
    """Puts the file into the cache, over any damaged copy there."""
    try:
        _await_answer(hf_hub_url(file.repository, file.path, revision=file.revision))
        path = Path(
            hf_hub_download(file.repository, file.path, revision=file.revision, force_download=True)
        )
    except OfflineModeIsEnabled as error:
        raise DownloadError("HF_HUB_OFFLINE is set") from error
    except httpx.HTTPStatusError as error:
        raise DownloadError(f"HTTP {error.response.status_code}") from error
    except (TimeoutError, httpx.TimeoutException) as error:
        raise DownloadError("no answer") from error
    except (OSError, ValueError, RuntimeError, httpx.HTTPError) as error:
        raise DownloadError(str(error).partition("\n")[0]) from error
    if (found := file_hash(path)) != file.sha256:
        path.unlink(missing_ok=True)  # or the cache would answer with these bytes for ever
        raise DownloadError(f"its sha256 is {found}, not the pinned {file.sha256}")
    return path


def _await_answer(url: str) -> None:
    """Raises unless the file's first byte can be had at once.

    The hub's client retries for minutes, and no socket timeout covers a name look-up, hence a
    thread that can be left behind. Redirects are followed, since a firewall that lets the hub
    through may still block the host that stores its files.
    """
    answer: Future[None] = Future()

    def ask() -> None:
        try:
            headers = build_hf_headers() | {"Range": "bytes=0-0"}
            with get_session().stream("GET", url, headers=headers, timeout=ANSWER_SECONDS) as reply:
                reply.raise_for_status()
        except Exception as error:
            answer.set_exception(error)
        else:
            answer.set_result(None)

    threading.Thread(target=ask, daemon=True).start()
    answer.result(ANSWER_SECONDS)
