"""TVmaze: a show's regulars and a season's guests."""

import logging

from pydantic import BaseModel, RootModel

from castmark.naming.cast import CastMember
from castmark.sources.casts.credits import merge_credits
from castmark.sources.casts.programme import Programme, Wanted, choose, unknown
from castmark.sources.web.pace import Limit, Pace
from castmark.sources.web.service import Absent, Service

log = logging.getLogger(__name__)

API = "https://api.tvmaze.com"
# It allows 20 calls in 10 s.
LIMIT = Limit("tvmaze", 0.55)


class _Named(BaseModel):
    name: str | None = None


class _Entry(_Named):
    id: int
    number: int | None = None


class _Show(_Entry):
    premiered: str | None = None
    network: _Named | None = None
    webChannel: _Named | None = None


class _Match(BaseModel):
    show: _Show


class _Credit(BaseModel):
    person: _Entry
    character: _Named | None = None
    self: bool | None = None


_Matches = RootModel[list[_Match]]
_Entries = RootModel[list[_Entry]]
_Credits = RootModel[list[_Credit]]


def tvmaze_cast(wanted: Wanted, season: int | None, pace: Pace) -> list[CastMember]:
    tvmaze = Service("TVmaze", API, pace, LIMIT)
    show = _show_id(tvmaze, wanted)
    episodes = [] if season is None else _episode_ids(tvmaze, show, season)
    paths = [f"/shows/{show}/cast", *(f"/episodes/{episode}/guestcast" for episode in episodes)]
    credits = (credit for path in paths for credit in tvmaze.get(_Credits, {}, path).root)
    return merge_credits("tvmaze", map(_member, credits))


def _show_id(tvmaze: Service, wanted: Wanted) -> int:
    if wanted.id is None:
        matches = tvmaze.get(_Matches, {"q": wanted.name}, "/search/shows").root
        return int(choose("tvmaze", wanted, [_programme(match.show) for match in matches]).id)
    try:
        if wanted.id.isdecimal():
            return tvmaze.get(_Show, {}, f"/shows/{wanted.id}").id
        return tvmaze.get(_Show, {"imdb": wanted.id}, "/lookup/shows").id
    except Absent:
        raise unknown("tvmaze", wanted) from None


def _episode_ids(tvmaze: Service, show: int, season: int) -> list[int]:
    for entry in tvmaze.get(_Entries, {}, f"/shows/{show}/seasons").root:
        if entry.number == season:
            episodes = tvmaze.get(_Entries, {}, f"/seasons/{entry.id}/episodes").root
            return [episode.id for episode in episodes]
    log.warning("tvmaze:%d has no season %d, so the cast list holds no guests", show, season)
    return []


def _programme(show: _Show) -> Programme:
    year = (show.premiered or "")[:4]
    channel = show.network or show.webChannel or _Named()
    return Programme(
        str(show.id),
        (show.name or "",),
        int(year) if year.isdecimal() else None,
        channel.name or "",
    )


def _member(credit: _Credit) -> CastMember:
    character = credit.character.name if credit.character and not credit.self else None
    return CastMember(
        credit.person.name or "", {"tvmaze": str(credit.person.id)}, (character or "",)
    )
