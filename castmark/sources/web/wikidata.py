"""Wikidata's items, found by name or by id."""

import re
from collections.abc import Sequence
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, StringConstraints

from castmark.sources.web.access import Access
from castmark.sources.web.errors import SourceError
from castmark.sources.web.pace import Pace
from castmark.sources.web.service import Absent
from castmark.sources.web.wikimedia import POLITE, wiki

API = "https://www.wikidata.org/w/api.php"
ITEM_ID = re.compile(r"Q[1-9][0-9]*")
# Many names are given only once, for all languages, as `mul`.
LANGUAGES = ("en", "mul")
# A well-known item can take half a megabyte.
MOST_MATCHES = 20
LONGEST_SEARCH = 250

INSTANCE_OF = "P31"
IMDB_ID = "P345"
HUMAN = "Q5"

ItemId = Annotated[str, StringConstraints(pattern=f"^{ITEM_ID.pattern}$")]
# PHP writes an empty map as an empty list.
_MAP = BeforeValidator(lambda value: value or {})


class _Text(BaseModel):
    value: str


class _Value(BaseModel):
    value: str | dict[str, Any]


class _Snak(BaseModel):
    datavalue: _Value | None = None


class _Claim(BaseModel):
    mainsnak: _Snak
    rank: str = "normal"


class Item(BaseModel):
    id: ItemId
    missing: str | None = None
    labels: Annotated[dict[str, _Text], _MAP] = {}
    descriptions: Annotated[dict[str, _Text], _MAP] = {}
    aliases: Annotated[dict[str, list[_Text]], _MAP] = {}
    claims: Annotated[dict[str, list[_Claim]], _MAP] = {}
    sitelinks: Annotated[dict[str, Any], _MAP] = {}

    @property
    def names(self) -> list[str]:
        return [self.labels[code].value for code in LANGUAGES if code in self.labels]

    @property
    def other_names(self) -> list[str]:
        return [alias.value for aliases in self.aliases.values() for alias in aliases]

    def values(self, prop: str) -> list[str]:
        """A property's texts, item ids or times, without those known to be wrong."""
        values = [
            claim.mainsnak.datavalue.value
            for claim in self.claims.get(prop, [])
            if claim.mainsnak.datavalue and claim.rank != "deprecated"
        ]
        return [
            value if isinstance(value, str) else str(value.get("id") or value.get("time"))
            for value in values
        ]


class _Match(BaseModel):
    id: ItemId


class _Matches(BaseModel):
    search: list[_Match]


class _Items(BaseModel):
    entities: dict[str, Item]


class Wikidata:
    def __init__(self, access: Access, pace: Pace) -> None:
        self._service = wiki("Wikidata", API, access, pace)

    def search(self, name: str) -> list[Item]:
        """Items whose label or alias starts so. This search knows no operators."""
        params: dict[str, str | int] = {
            **POLITE,
            "action": "wbsearchentities",
            "search": name[:LONGEST_SEARCH],
            "language": "en",
            "limit": MOST_MATCHES,
        }
        matches = self._service.get(_Matches, params).search
        return self._items([match.id for match in matches]) if matches else []

    def item(self, item_id: str) -> Item | None:
        try:
            return next(iter(self._items([item_id])), None)
        except Absent as error:
            if error.lasting:
                raise SourceError(str(error), lasting=True) from None
            return None

    def _items(self, ids: Sequence[str]) -> list[Item]:
        params = POLITE | {
            "action": "wbgetentities",
            "ids": "|".join(ids),
            "props": "claims|labels|aliases|descriptions|sitelinks",
            "languages": "|".join(LANGUAGES),
        }
        items = self._service.get(_Items, params).entities.values()
        return list({item.id: item for item in items if item.missing is None}.values())
