"""From a search engine's links to pictures."""

import time
from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from urllib.parse import urlsplit

from castmark.addresses import printable
from castmark.sources.search.results import TOP, Found
from castmark.sources.web.download import download_picture
from castmark.sources.web.errors import SourceError, Unusable
from castmark.sources.web.pace import Limit, Pace, in_turn

# Also the most pictures that wait in memory.
AT_ONCE = 4
# No download starts later than this into a look-up.
LOOK_UP_SECONDS = 600.0
# This many links with not one picture among them points to a block, not to dead links.
SUSPICIOUS = 5


@dataclass(frozen=True)
class Hit:
    links: tuple[str, ...]
    """Addresses of the same picture, best first."""
    origin: str
    licence: str | None = None


def hit(page: str | None, *links: str | None, licence: str | None = None) -> Hit | None:
    """Keeps web addresses only, as the origin may be shown as a link."""
    usable = tuple(address for link in links if (address := _web_address(link)))
    return Hit(usable, printable(_web_address(page) or usable[0]), licence) if usable else None


@dataclass
class Downloads:
    """One look-up's downloads."""

    source: str
    pace: Pace
    limit: Limit | None = None
    """For a source whose pictures are all its own. Otherwise each host has its own turns."""
    headers: Mapping[str, str] = field(default_factory=dict)
    _started: float = field(default_factory=time.monotonic)
    _given_up: dict[str, str] = field(default_factory=dict)

    def run(self, hits: Sequence[Hit]) -> Iterator[Found]:
        hits = hits[:TOP]
        got, passing, cause = 0, 0, ""
        for rank, download in enumerate(self._in_order(hits)):
            try:
                data = download.result()
            except SourceError as error:
                if not isinstance(error, Unusable):
                    passing, cause = passing + 1, str(error)
                cause = cause or str(error)
                if passing > len(hits) / 2:
                    break
            else:
                got += 1
                yield Found(rank, data, hits[rank].origin, hits[rank].licence)
        if passing > got or (not got and len(hits) >= SUSPICIOUS):
            raise SourceError(
                f"{self.source} listed {len(hits)} pictures, but only {got} could be "
                f"downloaded; one {cause}"
            )

    def _in_order(self, hits: Sequence[Hit]) -> Iterator[Future[bytes]]:
        running: deque[Future[bytes]] = deque()
        with ThreadPoolExecutor(AT_ONCE) as pool:
            for each in hits:
                running.append(pool.submit(self._any_link, each.links))
                if len(running) == AT_ONCE:
                    yield running.popleft()
            yield from running

    def _any_link(self, links: Sequence[str]) -> bytes:
        failures: list[SourceError] = []
        for link in links:
            try:
                return self._download(link)
            except SourceError as error:
                failures.append(error)
        raise min(failures, key=lambda error: isinstance(error, Unusable))

    def _download(self, link: str) -> bytes:
        limit = self.limit or _host_limit(link)
        if time.monotonic() - self._started > LOOK_UP_SECONDS:
            raise SourceError(f"was left out when the look-up passed {LOOK_UP_SECONDS:g} s")
        if limit.key in self._given_up:
            raise SourceError(self._given_up[limit.key])
        try:
            return in_turn(self.pace, limit, partial(download_picture, link, self.headers))
        except SourceError as error:
            if error.lasting:
                self._given_up[limit.key] = str(error)
            raise


def _host_limit(link: str) -> Limit:
    """A page of thumbnails asks more of a host than this; one that fails twice is passed by."""
    return Limit(f"pictures:{urlsplit(link).hostname}", seconds=0.05, attempts=2)


def _web_address(link: str | None) -> str | None:
    try:
        parts = urlsplit((link or "").strip(), scheme="https")
    except ValueError:
        return None
    host = parts.hostname or ""
    named = 0 < len(host) < 256 and host.isprintable()
    return parts.geturl() if named and parts.scheme in ("http", "https") else None
