"""Wikidata: the cast, voices and presenters of a programme, its seasons and its episodes."""

import re

from pydantic import BaseModel

from castmark.naming.cast import CastMember
from castmark.sources.casts.credits import merge_credits
from castmark.sources.casts.programme import Programme, Wanted, choose, unknown
from castmark.sources.web.access import Access
from castmark.sources.web.pace import Pace
from castmark.sources.web.service import Service
from castmark.sources.web.wikidata import HUMAN, IMDB_ID, INSTANCE_OF, Item, Wikidata
from castmark.sources.web.wikimedia import identity, limit_for

SPARQL = "https://query.wikidata.org/sparql"
CAST, VOICE, PRESENTER = "P161", "P725", "P371"
DIRECTOR, BROADCASTER, EPISODE_COUNT = "P57", "P449", "P1113"
# Programmes have hundreds of classes, so they are known by what is said of them.
PROGRAMME_SIGNS = (CAST, VOICE, PRESENTER, DIRECTOR, BROADCASTER, EPISODE_COUNT)
EPISODE, SEASON = "Q21191270", "Q3464665"
STARTED, PUBLISHED = "P580", "P577"
IN_SERIES, IN_SEASON, HAS_PART, ORDINAL = "P179", "P4908", "P527", "P1545"
CHARACTER, CHARACTER_NAME = "P453", "P4633"


class _Cell(BaseModel):
    value: str


class _Row(BaseModel):
    person: _Cell
    name: _Cell | None = None
    character: _Cell | None = None
    alias: _Cell | None = None
    imdb: _Cell | None = None


class _Rows(BaseModel):
    bindings: list[_Row]


class _Answer(BaseModel):
    results: _Rows


def wikidata_cast(
    wanted: Wanted, season: int | None, access: Access, pace: Pace
) -> list[CastMember]:
    query = cast_query(_programme_id(Wikidata(access, pace), wanted), season)
    headers = identity(access) | {"Accept": "application/sparql-results+json"}
    service = Service("Wikidata's query service", SPARQL, pace, limit_for(access), headers)
    rows = service.get(_Answer, {"query": query}).results.bindings
    return merge_credits("wikidata", map(_member, rows))


def cast_query(item_id: str, season: int | None) -> str:
    """Only an id and a number go in, so no name can change the query."""
    credits = " UNION ".join(
        f"{{ ?work p:{role} ?credit . ?credit ps:{role} ?person }}"
        for role in (CAST, VOICE, PRESENTER)
    )
    return f"""SELECT DISTINCT ?person ?name ?character ?alias ?imdb WHERE {{
  {{ VALUES ?work {{ wd:{item_id} }} }} UNION {{ {_parts(item_id, season)} }}
  {credits}
  ?person wdt:{INSTANCE_OF} wd:{HUMAN} .
  FILTER NOT EXISTS {{ ?credit wikibase:rank wikibase:DeprecatedRank }}
  OPTIONAL {{ ?person rdfs:label ?english FILTER(LANG(?english) = "en") }}
  OPTIONAL {{ ?person rdfs:label ?default FILTER(LANG(?default) = "mul") }}
  BIND(COALESCE(?english, ?default) AS ?name)
  OPTIONAL {{ ?person skos:altLabel ?alias FILTER(LANG(?alias) IN ("en", "mul")) }}
  OPTIONAL {{ ?person wdt:{IMDB_ID} ?imdb }}
  OPTIONAL {{
    ?credit (pq:{CHARACTER}/rdfs:label)|pq:{CHARACTER_NAME} ?character
    FILTER(LANG(?character) IN ("en", "mul", ""))
  }}
}} ORDER BY ?name ?person ?character ?alias"""


def _parts(item_id: str, season: int | None) -> str:
    """A pattern that binds ?work to the season and its episodes, or to all of them."""
    if season is None:
        return f"?work wdt:{IN_SERIES} wd:{item_id}"
    number = f'pq:{ORDINAL} "{season:d}"'
    # An episode has an ordinal in its series too, hence the check of the class.
    return f"""
    {{ ?season p:{IN_SERIES} [ ps:{IN_SERIES} wd:{item_id} ; {number} ] }}
    UNION {{ wd:{item_id} p:{HAS_PART} [ ps:{HAS_PART} ?season ; {number} ] }}
    ?season wdt:{INSTANCE_OF} wd:{SEASON} .
    ?work wdt:{IN_SEASON}? ?season"""


def _programme_id(wikidata: Wikidata, wanted: Wanted) -> str:
    if wanted.id is None:
        items = filter(_is_programme, wikidata.search(wanted.name))
        return choose("wikidata", wanted, [_programme(item) for item in items]).id
    item = wikidata.item(wanted.id)
    if item is None or not _has_signs(item):
        raise unknown("wikidata", wanted)
    return item.id


def _has_signs(item: Item) -> bool:
    return any(sign in item.claims for sign in PROGRAMME_SIGNS)


def _is_programme(item: Item) -> bool:
    return _has_signs(item) and {EPISODE, SEASON}.isdisjoint(item.values(INSTANCE_OF))


def _programme(item: Item) -> Programme:
    times = item.values(STARTED) + item.values(PUBLISHED)
    years = [int(match[1]) for time in times if (match := re.match(r"\+([0-9]{4})-", time))]
    note = next((text.value for text in item.descriptions.values()), "")
    names = (*item.names, *item.other_names) or (item.id,)
    return Programme(item.id, names, min(years, default=None), note)


def _member(row: _Row) -> CastMember:
    name, character, alias, imdb = (
        cell.value if cell else "" for cell in (row.name, row.character, row.alias, row.imdb)
    )
    ids = {"wikidata": row.person.value.rpartition("/")[2]}
    if imdb.startswith("nm"):
        ids["imdb"] = imdb
    return CastMember(name, ids, (character,), (alias,))
