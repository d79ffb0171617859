"""Which programme the operator means. We never guess between two."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

from castmark.addresses import printable
from castmark.errors import SetupError

OWN_ID = {"tvmaze": "[1-9][0-9]*", "wikidata": "Q[1-9][0-9]*"}
IMDB_ID = "tt[0-9]{7,}"
MOST_LISTED = 12
# Latin accents only: other scripts' marks tell words apart.
_IGNORED = re.compile(r"[\s!-/:-@\[-`{-~\u0300-\u036f\u2010-\u2027]+")


@dataclass(frozen=True)
class Wanted:
    text: str
    """As the operator gave it."""
    name: str = ""
    year: int | None = None
    id: str | None = None


@dataclass(frozen=True)
class Programme:
    id: str
    names: tuple[str, ...]
    year: int | None
    note: str = ""


def wanted_programme(source: str, text: str) -> Wanted:
    """Reads `Name`, `Name (1994)`, an id such as `tvmaze:431`, or `Name (id)`."""
    text = " ".join(text.split())
    if not text:
        raise SetupError(f"the {source} cast source needs the programme's name; give --series")
    ids = [f"{source}:({OWN_ID[source]})"] if source in OWN_ID else []
    ids += [f"({OWN_ID[source]})"] if source == "wikidata" else [f"({IMDB_ID})"]
    bracketed = re.fullmatch(r"(.+?) ?\(([^()]+)\)", text)
    for pattern in ids:
        if match := re.fullmatch(pattern, bracketed[2] if bracketed else text):
            return Wanted(text, id=match[1])
    if bracketed and re.fullmatch("[0-9]{4}", bracketed[2]):
        return Wanted(text, bracketed[1], int(bracketed[2]))
    return Wanted(text, text)


def fold_title(name: str) -> str:
    """Equal for titles that differ only in case, accents, spacing or punctuation."""
    return _IGNORED.sub("", unicodedata.normalize("NFKD", name).casefold()) or name


def choose(source: str, wanted: Wanted, programmes: Sequence[Programme]) -> Programme:
    name, whole = fold_title(wanted.name), fold_title(wanted.text)
    matches = [
        programme
        for programme in programmes
        if whole in (names := set(map(fold_title, programme.names)))
        or (name in names and programme.year == wanted.year)
    ]
    if len(matches) == 1:
        return matches[0]
    if not programmes:
        raise unknown(source, wanted)
    choices = matches or programmes
    listed = [_describe(source, choice) for choice in choices[:MOST_LISTED]]
    if len(choices) > MOST_LISTED:
        listed.append(f"{len(choices) - MOST_LISTED} more")
    problem = "several programmes so named" if matches else "no such programme, but has"
    raise SetupError(
        printable(
            f"{wanted.text}: {source} has {problem}: {'; '.join(listed)}. "
            f"Give the name with its year, or {_by_id(source, choices[0].id)}"
        )
    )


def unknown(source: str, wanted: Wanted) -> SetupError:
    if wanted.id:
        return SetupError(f"{wanted.id}: {source} has no programme with this id; check it")
    return SetupError(
        f"{printable(wanted.text)}: {source} has no such programme; check the spelling, "
        f"or give {_by_id(source, 'ID')}"
    )


def _describe(source: str, programme: Programme) -> str:
    year = f" ({programme.year})" if programme.year else ""
    details = [f"{source}:{programme.id}" if source in OWN_ID else programme.id, programme.note]
    return f"{programme.names[0]}{year} [{', '.join(filter(None, details))}]"


def _by_id(source: str, example: str) -> str:
    if source in OWN_ID:
        return f"its id, as in --cast-source {source}:{example}"
    return f'its id, as in --series "Name ({example})"'
