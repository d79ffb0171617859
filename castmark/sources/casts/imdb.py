"""IMDb's datasets: the top-billed people of a title and of its episodes."""

import logging
from itertools import islice

from pydantic import TypeAdapter, ValidationError

from castmark.naming.cast import CastMember
from castmark.sources.casts.credits import merge_credits
from castmark.sources.casts.datasets import Datasets, Table
from castmark.sources.casts.programme import Programme, Wanted, choose, fold_title, unknown

log = logging.getLogger(__name__)

SERIES = ("tvSeries", "tvMiniSeries")
FILMS = ("movie", "tvMovie", "tvSpecial")
ON_SCREEN = {"actor", "actress", "self"}
_NAMES = TypeAdapter(tuple[str, ...])


def imdb_cast(datasets: Datasets, wanted: Wanted, season: int | None) -> list[CastMember]:
    title = _title_id(datasets.titles, wanted, season)
    episodes = {
        episode
        for episode, _, number in datasets.episodes.rows_matching(f"\t{title}\t".encode())
        if season is None or number == str(season)
    }
    if season is not None and not episodes:
        log.warning("IMDb's %s has no season %d, so the cast list holds no guests", title, season)
    rows = datasets.principals.rows_of({title, *episodes})
    roles: dict[tuple[str, str], bool] = {}
    for work, _, person, category, _, characters in rows:
        if category in ON_SCREEN:
            role = person, "" if category == "self" else characters
            roles[role] = roles.get(role, False) or work == title
    people = {person for person, _ in roles}
    names = {row[0]: row[1] for row in islice(datasets.people.rows_of(people), len(people))}
    regulars_first = sorted(roles, key=lambda role: not roles[role])
    return merge_credits(
        "imdb",
        (
            CastMember(names.get(person, ""), {"imdb": person}, _characters(characters))
            for person, characters in regulars_first
        ),
    )


def _title_id(titles: Table, wanted: Wanted, season: int | None) -> str:
    if wanted.id:
        if not any(titles.rows_of({wanted.id})):
            raise unknown("imdb", wanted)
        return wanted.id
    kinds = SERIES + FILMS if season is None else SERIES
    spellings = {fold_title(wanted.name), fold_title(wanted.text)}
    programmes = [
        Programme(title, (name, original), int(year) if year.isdecimal() else None, kind)
        for title, kind, name, original, _, year in titles.rows_matching(
            f"\t(?:{'|'.join(kinds)})\t".encode()
        )
        if fold_title(name) in spellings or (original != name and fold_title(original) in spellings)
    ]
    programmes.sort(key=lambda programme: programme.note not in SERIES)
    return choose("imdb", wanted, programmes).id


def _characters(text: str) -> tuple[str, ...]:
    try:
        return _NAMES.validate_json(text)
    except ValidationError:
        return ()
