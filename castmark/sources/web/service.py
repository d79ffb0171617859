"""Calls to a JSON service."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from http import HTTPStatus
from typing import TypeVar

import httpx2
from pydantic import BaseModel, SecretStr, ValidationError

from castmark.sources.web.errors import SourceError
from castmark.sources.web.fetch import Bounds, fetch_own
from castmark.sources.web.pace import Limit, Pace, in_turn
from castmark.sources.web.reply import Reply

Shape = TypeVar("Shape", bound=BaseModel)

# Wikidata gives the largest replies, and allows a query 60 s.
BOUNDS = Bounds(size=20_000_000, seconds=70)
REFUSALS = {HTTPStatus.UNAUTHORIZED, HTTPStatus.PAYMENT_REQUIRED, HTTPStatus.FORBIDDEN}
ABSENCES = {HTTPStatus.NOT_FOUND, HTTPStatus.GONE}


class Absent(SourceError):
    """The service has nothing at this path. Unless the path held an id, the service is gone."""


@dataclass(frozen=True)
class Service:
    name: str
    url: str
    pace: Pace
    limit: Limit
    headers: Mapping[str, str] = field(default_factory=dict)
    secret_headers: Mapping[str, SecretStr] = field(default_factory=dict)
    vet: Callable[[Reply], None] = Reply.raise_if_busy
    """Raises for the failures that this service reports in its own way."""

    def get(self, shape: type[Shape], params: Mapping[str, str | int], path: str = "") -> Shape:
        url = httpx2.URL(self.url + path, params=params)
        try:
            return in_turn(self.pace, self.limit, lambda: self._attempt(shape, url))
        except SourceError as error:
            raise type(error)(f"{self.name} {error}", error.lasting) from None

    def _attempt(self, shape: type[Shape], url: httpx2.URL) -> Shape:
        secrets = {name: value.get_secret_value() for name, value in self.secret_headers.items()}
        reply = fetch_own(url, {"Accept": "application/json", **self.headers, **secrets}, BOUNDS)
        self.vet(reply)
        reply.raise_if_busy()
        if reply.status != HTTPStatus.OK:
            kind = Absent if reply.status in ABSENCES else SourceError
            raise kind(f"answered HTTP {reply.status}", reply.status in REFUSALS | ABSENCES)
        try:
            return shape.model_validate_json(reply.body)
        except ValidationError:
            raise SourceError("sent a reply that is not of the form expected") from None
