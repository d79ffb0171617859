"""Finds a name's other spellings among thousands, without comparing it with each."""

from collections import defaultdict
from collections.abc import Iterable

from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from castmark.naming.spelling import (
    allowed_edits,
    name_key,
    parse_name,
    same_spelling,
    shape,
    sound_of,
    sounds_like,
)


class NameIndex:
    def __init__(self, names: Iterable[str] = ()) -> None:
        self._by_key: defaultdict[str, list[str]] = defaultdict(list)
        self._by_part: defaultdict[tuple[str, ...], list[str]] = defaultdict(list)
        self._names: list[str] = []
        self._sounds: list[str] = []
        for name in names:
            self.add(name)

    def add(self, name: str) -> None:
        if not name_key(name) or name in self.equal(name):
            return
        self._by_key[name_key(name)].append(name)
        for part in _parts(name):
            self._by_part[part].append(name)
        self._names.append(name)
        self._sounds.append(sound_of(name).coarse)

    def equal(self, name: str) -> list[str]:
        return self._by_key.get(name_key(name), [])

    def spelt_like(self, name: str) -> list[str]:
        near = dict.fromkeys(
            other for part in _parts(name) for other in self._by_part.get(part, ())
        )
        return [other for other in near if same_spelling(name, other)]

    def sounding_like(self, heard: str) -> list[str]:
        sound = sound_of(heard)
        found = process.extract(
            sound.coarse,
            self._sounds,
            scorer=Levenshtein.distance,
            score_cutoff=int(allowed_edits(sound)),
            limit=None,
        )
        near = dict.fromkeys([*self.equal(heard), *(self._names[place] for _, _, place in found)])
        return [name for name in near if sounds_like(heard, name)]


def _parts(name: str) -> list[tuple[str, ...]]:
    """Two spellings of one name share one of these, as only one word may hold a slip."""
    parsed = parse_name(name)
    if not parsed.words:
        return []
    first, last = shape(parsed.words[0]), shape(parsed.words[-1])
    return [(shape(parsed.key),), ("first", first, last[0]), ("last", last, first[0])]
