"""From one row for each credit to one member for each person."""

import re
from collections.abc import Iterable

from castmark.naming.cast import CastMember

# Playing oneself is not a character: "Self", "Herself - Host", "Himself (archive footage)".
ONESELF = re.compile(r"((him|her|them)?self|themselves)($| [-(])", re.IGNORECASE)


def merge_credits(source: str, credits: Iterable[CastMember]) -> list[CastMember]:
    """Joins by the source's id, never by name, in order of first credit."""
    people: dict[str, list[CastMember]] = {}
    for credit in credits:
        if credit.name.strip():
            people.setdefault(credit.outside_ids[source], []).append(credit)
    return [_member(own) for own in people.values()]


def _member(credits: list[CastMember]) -> CastMember:
    name, *aliases = _distinct(
        text for credit in credits for text in (credit.name, *credit.aliases)
    )
    characters = _distinct(text for credit in credits for text in credit.characters)
    return CastMember(
        name,
        {key: value for credit in credits for key, value in credit.outside_ids.items()},
        tuple(text for text in characters if text != name and not ONESELF.match(text)),
        tuple(aliases),
    )


def _distinct(texts: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(filter(None, (" ".join(text.split()) for text in texts))))
