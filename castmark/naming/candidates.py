"""The people who may be in a title: one candidate for each, however their name is spelt."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from castmark.naming.cast import CastMember
from castmark.naming.cast_merging import merge_cast
from castmark.naming.name_index import NameIndex
from castmark.naming.spelling import contradict, name_key

# What catalogues give as the character of someone who plays none.
NO_CHARACTER = {"", "self", "himself", "herself", "themself", "themselves"}


@dataclass(frozen=True)
class Candidate:
    key: str
    """`imdb:nm0001612` for someone with an outside id, else the name's `name_key`."""
    name: str
    outside_ids: dict[str, str] = field(default_factory=dict, hash=False)
    aliases: tuple[str, ...] = ()
    character: str | None = None
    """Several are joined with ` / `."""


class Candidates:
    def __init__(self, cast: Sequence[CastMember] = ()) -> None:
        self._candidates: dict[str, Candidate] = {}
        self._cast = NameIndex()
        self._added = NameIndex()
        self._owners: defaultdict[str, set[str]] = defaultdict(set)
        self._readings: defaultdict[str, set[str]] = defaultdict(set)
        for member in merge_cast(cast):
            self._enter(member)

    def __iter__(self) -> Iterator[Candidate]:
        return iter(list(self._candidates.values()))

    def written(self, name: str) -> Candidate:
        """For a name that was read from the picture, and so may hold a slip."""
        if self._cast.equal(name) or self._added.equal(name):
            return self.exact(name)
        near = self._cast.spelt_like(name) or self._added.spelt_like(name)
        found = self._only_owner(near)
        # `Ada Example` may be `Ada B. Example` or `Ada C. Example`, but not both.
        if found is None or any(contradict(name, other) for other in self._readings[near[0]]):
            return self._plain(name)
        self._readings[near[0]].add(name)
        return found

    def exact(self, name: str) -> Candidate:
        """For a name that an operator typed."""
        return self._only_owner(self._cast.equal(name)) or self._plain(name)

    def _enter(self, member: CastMember) -> None:
        characters = [name for name in member.characters if name_key(name) not in NO_CHARACTER]
        ids = member.outside_ids
        key = ":".join(min(ids.items())) if ids else name_key(member.name)
        character = " / ".join(characters) or None
        self._candidates[key] = Candidate(key, member.name, ids, member.aliases, character)
        for name in (member.name, *member.aliases, *characters):
            self._cast.add(name)
            self._owners[name].add(key)

    def _plain(self, name: str) -> Candidate:
        key = name_key(name)
        if key not in self._candidates:
            self._candidates[key] = Candidate(key, name)
            self._added.add(name)
            self._owners[name].add(key)
        return self._candidates[key]

    def _only_owner(self, names: Iterable[str]) -> Candidate | None:
        keys = {key for name in names for key in self._owners[name]}
        return self._candidates[keys.pop()] if len(keys) == 1 else None
