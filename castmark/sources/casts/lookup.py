"""From the operator's word for a cast source to its list."""

import re

from castmark.addresses import printable
from castmark.errors import SetupError
from castmark.naming.cast import CastMember
from castmark.sources.casts.programme import OWN_ID, Wanted, wanted_programme
from castmark.sources.web import Access, Pace


def check_cast_source(spec: str, access: Access) -> str:
    """The spec with its folder made absolute, or a SetupError. Uses no network."""
    source, colon, rest = spec.partition(":")
    source = source.strip().lower()
    if source == "imdb" and rest:
        from castmark.sources.casts.datasets import find_datasets

        return f"imdb:{find_datasets(rest).folder}"
    if source in OWN_ID and (not colon or re.fullmatch(OWN_ID[source], rest, re.IGNORECASE)):
        return source + colon + rest.upper()
    raise SetupError(
        f"{printable(spec)}: no such cast source; use tvmaze, wikidata or imdb:DIR, "
        "or one with an id, as in tvmaze:431 or wikidata:Q79784"
    )


def look_up_cast(
    spec: str, programme: str, season: int | None, access: Access, pace: Pace
) -> list[CastMember]:
    source, _, rest = check_cast_source(spec, access).partition(":")
    if source == "imdb":
        from castmark.sources.casts.datasets import find_datasets
        from castmark.sources.casts.imdb import imdb_cast

        return imdb_cast(find_datasets(rest), wanted_programme(source, programme), season)
    wanted = Wanted(programme, id=rest) if rest else wanted_programme(source, programme)
    if source == "tvmaze":
        from castmark.sources.casts.tvmaze import tvmaze_cast

        return tvmaze_cast(wanted, season, pace)
    from castmark.sources.casts.wikidata import wikidata_cast

    return wikidata_cast(wanted, season, access, pace)
