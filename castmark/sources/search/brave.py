"""Brave's image search."""

import re
from collections.abc import Iterator, Mapping
from http import HTTPStatus
from itertools import chain, repeat
from typing import Literal

from pydantic import BaseModel, SecretStr

from castmark.errors import SetupError
from castmark.sources.search.hits import Downloads, hit
from castmark.sources.search.query import fold, plain_query
from castmark.sources.search.results import TOP, Found
from castmark.sources.web.access import Access
from castmark.sources.web.errors import Busy, SourceError
from castmark.sources.web.pace import Limit, Pace
from castmark.sources.web.reply import Reply
from castmark.sources.web.service import Service

API = "https://api.search.brave.com/res/v1/images/search"
# A fifth of what Brave allows, as the key may serve other programs too.
LIMIT = Limit("brave", 0.1)


class _Thumbnail(BaseModel):
    src: str | None = None


class _Original(BaseModel):
    url: str | None = None


class _Result(BaseModel):
    url: str | None = None
    thumbnail: _Thumbnail | None = None
    properties: _Original | None = None


class _Results(BaseModel):
    type: Literal["images"] | None = None
    results: list[_Result] | None = None


class BraveSearch:
    spec = "brave"
    may_keep = False

    def __init__(self, access: Access, pace: Pace) -> None:
        headers = {"X-Subscription-Token": _checked_key(access)}
        self._service = Service("Brave", API, pace, LIMIT, secret_headers=headers, vet=_vet)

    def key(self, name: str, outside_ids: Mapping[str, str]) -> str:
        return f"{self.spec}:{fold(plain_query(name))}"

    def pictures(self, name: str, outside_ids: Mapping[str, str]) -> Iterator[Found]:
        if not (query := plain_query(name)):
            return
        # Spell-checking would turn an unknown name into a famous one.
        reply = self._service.get(
            _Results, {"q": query, "count": TOP, "country": "ALL", "spellcheck": "false"}
        )
        if reply.type is None and reply.results is None:
            raise SourceError("Brave sent a reply that is not a list of images")
        # The thumbnail is large enough for a face, and tells no third party what we look for.
        hits = (
            hit(
                result.url,
                result.thumbnail.src if result.thumbnail else None,
                result.properties.url if result.properties else None,
            )
            for result in reply.results or []
        )
        unique = {each.links[-1]: each for each in hits if each}
        yield from Downloads("Brave", self._service.pace).run(list(unique.values()))


def _checked_key(access: Access) -> SecretStr:
    key = SecretStr(access.brave_key.get_secret_value().strip() if access.brave_key else "")
    if not key:
        raise SetupError("the brave search needs a key; set CASTMARK_BRAVE_KEY")
    if not re.fullmatch(r"[!-~]+", key.get_secret_value()):
        raise SetupError("CASTMARK_BRAVE_KEY holds characters that no key has; copy it again")
    return key


def _vet(reply: Reply) -> None:
    if reply.status != HTTPStatus.OK and b"SUBSCRIPTION_TOKEN_INVALID" in reply.body:
        raise SourceError("does not accept the key; check CASTMARK_BRAVE_KEY", lasting=True)
    if reply.status == HTTPStatus.TOO_MANY_REQUESTS:
        raise Busy("is limiting our calls", lasting=True, after=reply.retry_after or _reset(reply))


def _reset(reply: Reply) -> float | None:
    """When the last spent allowance returns. Each header lists the second's, then the month's."""
    left, resets, sizes = (
        [float(number) for number in re.findall(r"[0-9]+", reply.headers.get(name, ""))]
        for name in ("x-ratelimit-remaining", "x-ratelimit-reset", "x-ratelimit-limit")
    )
    # An allowance whose size is 0 is not enforced.
    windows = zip(left, resets, chain(sizes, repeat(1.0)), strict=False)
    return max((reset for calls, reset, size in windows if size and not calls), default=None)
