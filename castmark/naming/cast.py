"""A person whom a cast list names."""

import re
from dataclasses import dataclass, field

_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


@dataclass(frozen=True)
class CastMember:
    name: str
    outside_ids: dict[str, str] = field(default_factory=dict, hash=False)
    """By catalogue, such as {"imdb": "nm0001612"}."""
    characters: tuple[str, ...] = ()
    aliases: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        """Whatever the source, control codes must reach neither Postgres nor a terminal."""
        cleaned = {
            "name": _clean(self.name),
            "characters": tuple(map(_clean, self.characters)),
            "aliases": tuple(map(_clean, self.aliases)),
        }
        for name, value in cleaned.items():
            object.__setattr__(self, name, value)


def _clean(text: str) -> str:
    return " ".join(_CONTROLS.sub(" ", text).split())
