"""A person whom a cast list names."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class CastMember:
    name: str
    outside_ids: dict[str, str] = field(default_factory=dict, hash=False)
    """By catalogue, such as {"imdb": "nm0001612"}."""
    characters: tuple[str, ...] = ()
    aliases: tuple[str, ...] = ()
