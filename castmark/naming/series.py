"""Gives one person one id across the titles of a series."""

from collections.abc import Sequence
from dataclasses import dataclass
from uuid import UUID

import numpy as np

from castmark.arrays import Floats, unit
from castmark.naming.matching import Bars, Subject, match_models


@dataclass(frozen=True)
class Appearance:
    """A listed cluster of one title."""

    subject: Subject
    person: UUID
    """Its name's person, or else the one that it becomes if the series has nobody like it."""
    named: bool


def link_people(
    titles: Sequence[Sequence[Appearance]], known: Sequence[tuple[UUID, Floats]], bars: Bars
) -> list[list[UUID]]:
    """The person of each appearance. `known` holds those of the series' earlier titles."""
    faces: dict[UUID, Floats] = {}

    def remember(person: UUID, embedding: Floats) -> None:
        faces[person] = faces[person] + embedding if person in faces else embedding

    for person, embedding in known:
        remember(person, embedding)
    for appearance in (a for title in titles for a in title if a.named):
        remember(appearance.person, appearance.subject.embedding)

    linked = []
    for title in titles:
        people = list(faces)
        models = unit(np.array([faces[person] for person in people], np.float32))
        matches = match_models([a.subject for a in title], models, bars.same_series)
        # A name that this title has given out is not lent to a face that its photos refused.
        taken = {appearance.person for appearance in title if appearance.named}
        own = [appearance.person for appearance in title]
        for place, appearance in enumerate(title):
            if not appearance.named:
                if place in matches and people[matches[place].model] not in taken:
                    own[place] = people[matches[place].model]
                remember(own[place], appearance.subject.embedding)
        linked.append(own)
    return linked
