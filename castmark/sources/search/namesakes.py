"""Which of Wikidata's items is the person meant."""

from collections.abc import Sequence

from castmark.sources.search.query import fold
from castmark.sources.web.wikidata import HUMAN, IMDB_ID, INSTANCE_OF, Item

# A bare name means one of several people only if far more wikis write about that one.
DOMINANCE = 3
WELL_KNOWN_WIKIS = 10


def is_human(item: Item) -> bool:
    return HUMAN in item.values(INSTANCE_OF)


def person_meant(name: str, imdb_id: str | None, items: Sequence[Item]) -> Item | None:
    """None when nobody has this name, or when it could well mean two people."""
    people = [item for item in items if is_human(item)]
    if imdb_id:
        same = [person for person in people if imdb_id in person.values(IMDB_ID)]
        if same:
            return same[0]
        people = [person for person in people if not person.values(IMDB_ID)]
    wanted = fold(name)
    bearers = [person for person in people if wanted in map(fold, person.names)]
    # A one-word alias is a surname or a nickname, which many share.
    if not bearers and " " in wanted:
        bearers = [person for person in people if wanted in map(fold, person.other_names)]
    if len(bearers) < 2:
        return next(iter(bearers), None)
    first, second, *_ = sorted(bearers, key=lambda person: -len(person.sitelinks))
    needed = max(WELL_KNOWN_WIKIS, DOMINANCE * len(second.sitelinks))
    return first if len(first.sitelinks) >= needed else None
