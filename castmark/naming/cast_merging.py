"""Joins the entries that cast lists hold for one person, and keeps namesakes apart."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from castmark.naming.cast import CastMember
from castmark.naming.spelling import name_key


def merge_cast(cast: Sequence[CastMember]) -> list[CastMember]:
    namesakes = defaultdict(list)
    for member in _joined_by_id(cast):
        namesakes[name_key(member.name)].append(member)
    return [member for key, group in namesakes.items() if key for member in _joined_by_name(group)]


def _joined_by_id(cast: Sequence[CastMember]) -> list[CastMember]:
    members: dict[int, CastMember] = {}
    owners: dict[tuple[str, str], int] = {}
    for place, member in enumerate(cast):
        earlier = sorted({owners[id_] for id_ in member.outside_ids.items() if id_ in owners})
        members[place] = _join([*(members.pop(at) for at in earlier if at in members), member])
        owners |= dict.fromkeys(members[place].outside_ids.items(), place)
    return list(members.values())


def _joined_by_name(namesakes: list[CastMember]) -> list[CastMember]:
    """Ids from two catalogues cannot be compared, so there a shared character must vouch."""
    identified = [member for member in namesakes if member.outside_ids]
    plain = [member for member in namesakes if not member.outside_ids]
    catalogues = [catalogue for member in identified for catalogue in member.outside_ids]
    parts = [set(map(name_key, member.characters)) for member in identified]
    if len(parts) < 2 or (len(catalogues) == len(set(catalogues)) and set.intersection(*parts)):
        return [_join(namesakes)]
    return [*identified, _join(plain)] if plain else identified


def _join(members: list[CastMember]) -> CastMember:
    names = _distinct(name for member in members for name in (member.name, *member.aliases))
    return CastMember(
        members[0].name,
        {name: id_ for member in reversed(members) for name, id_ in member.outside_ids.items()},
        _distinct(character for member in members for character in member.characters),
        names[1:],
    )


def _distinct(names: Iterable[str]) -> tuple[str, ...]:
    spellings: dict[str, str] = {}
    for name in names:
        spellings.setdefault(name_key(name), name)
    return tuple(spellings.values())
