"""What Wikimedia's services ask of every client."""

import re
import string
from urllib.parse import quote

from pydantic import BaseModel, ValidationError

from castmark.sources.web.access import Access
from castmark.sources.web.errors import Busy, SourceError
from castmark.sources.web.fetch import AGENT
from castmark.sources.web.pace import Limit, Pace
from castmark.sources.web.reply import Reply
from castmark.sources.web.service import Absent, Service

# One counter serves all their sites: 200 calls a minute with a contact, 10 without.
IDENTIFIED = Limit("wikimedia", 60 / 180)
ANONYMOUS = Limit("wikimedia", 60 / 9)
POLITE: dict[str, str | int] = {"format": "json", "maxlag": 5}


class _Error(BaseModel):
    code: str


class _Failure(BaseModel):
    error: _Error


def identity(access: Access) -> dict[str, str]:
    contact = quote(" ".join((access.contact or "").split()), safe=string.punctuation + " ")
    return {"User-Agent": f"{AGENT} ({contact})" if contact else AGENT}


def limit_for(access: Access) -> Limit:
    return IDENTIFIED if (access.contact or "").strip() else ANONYMOUS


def wiki(name: str, url: str, access: Access, pace: Pace) -> Service:
    return Service(name, url, pace, limit_for(access), identity(access), vet=_vet)


def _vet(reply: Reply) -> None:
    """MediaWiki reports errors inside an HTTP 200."""
    reply.raise_if_busy()
    try:
        code = _Failure.model_validate_json(reply.body).error.code
    except ValidationError:
        return
    if code in ("maxlag", "ratelimited"):
        raise Busy("is overloaded", lasting=True, after=reply.retry_after)
    kind = Absent if code == "no-such-entity" else SourceError
    raise kind("reported the error " + re.sub(r"[^\w-]", "", code)[:60])
