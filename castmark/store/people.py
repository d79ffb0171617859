"""People, and the assignment of tracks to them."""

from collections.abc import Iterable, Mapping, Sequence
from uuid import UUID

import numpy as np
from sqlalchemy import case, delete, false, or_, select
from sqlalchemy.dialects.postgresql import insert

from castmark.arrays import Floats, unit
from castmark.naming.candidates import Candidate
from castmark.naming.claims import Evidence
from castmark.recipe import key_of
from castmark.store.database import Session
from castmark.store.tables import Assignment, Cluster, Face, Person, Title, Track

_LENT = Evidence("series", "the same face has this name in another title of the series")


def id_for(session: Session, cluster: Cluster) -> UUID:
    """The same on every run: a name's person is library-wide, and an unnamed one is kept."""
    if cluster.candidate:
        ids = cluster.candidate.outside_ids.items()
        shared = or_(false(), *(Person.outside_ids.contains({name: id}) for name, id in ids))
        known = session.scalar(select(Person.id).where(shared).order_by(Person.id).limit(1))
        return known or key_of("person", cluster.candidate.key)
    earlier = session.get(Person, cluster.person_id) if cluster.person_id else None
    return earlier.id if earlier and earlier.name is None else key_of("person", cluster.id)


def confirmed_faces(
    session: Session, candidates: Iterable[Candidate], model: str
) -> dict[str, Floats]:
    """By key, for the candidates whom an operator has confirmed, the mean confirmed face."""
    keys: dict[object, str] = {}
    for candidate in candidates:
        names = [key_of("person", candidate.key), *candidate.outside_ids.items()]
        keys |= dict.fromkeys(names, candidate.key)
    is_confirmed = Assignment.status == "confirmed"
    confirmed = select(Person).where(
        Person.id.in_(select(Assignment.person_id).where(is_confirmed))
    )
    faces = select(Face.embedding, Face.quality).join(
        Assignment, Assignment.track_id == Face.track_id
    )
    found = {}
    for person in session.scalars(confirmed) if keys else []:
        for key in {
            keys[name] for name in [person.id, *person.outside_ids.items()] if name in keys
        }:
            own = faces.where(is_confirmed, Assignment.person_id == person.id, Face.model == model)
            if weighted := [face * np.float32(quality) for face, quality in session.execute(own)]:
                found[key] = unit(np.sum(weighted, axis=0))
    return found


def known_in_series(session: Session, series: str, model: str) -> list[tuple[UUID, Floats]]:
    """The person and embedding of each listed cluster in the series' finished titles.

    One that was only lent a name cannot lend it on, or a withdrawn name would never go.
    """
    query = (
        select(Cluster.person_id, Cluster.embedding)
        .join(Title, Title.version_id == Cluster.version_id)
        .where(Title.series == series, Title.state == "done", Cluster.model == model)
        .join(Person, Person.id == Cluster.person_id)
        .where(Cluster.candidate.is_not(None) | Person.name.is_(None))
        .order_by(Cluster.id)
    )
    return [(person, embedding) for person, embedding in session.execute(query) if person]


def assign(
    session: Session, title: Title, clusters: Sequence[Cluster], people: Mapping[UUID, UUID]
) -> None:
    """Gives clusters, and their tracks, the people that `people` holds by cluster id, or none."""
    candidates = {people[c.id]: c.candidate for c in clusters if c.id in people}
    for person_id, candidate in sorted(candidates.items()):
        session.execute(insert(Person).values(id=person_id).on_conflict_do_nothing())
        if candidate:
            _describe(
                session.get_one(
                    Person, person_id, with_for_update={"key_share": True}, populate_existing=True
                ),
                candidate,
                title,
            )
    for cluster in clusters:
        cluster.person_id = people.get(cluster.id)
        person = session.get(Person, cluster.person_id) if cluster.person_id else None
        if person and person.name and not cluster.candidate:
            cluster.evidence = [_LENT, *cluster.evidence]
    session.flush()

    own = Track.cluster_id.in_([cluster.id for cluster in clusters])
    session.execute(delete(Assignment).where(Assignment.track_id.in_(select(Track.id).where(own))))
    status = case(
        (Cluster.candidate.is_not(None), Cluster.status),
        (Person.name.is_not(None), "suggested"),
        else_="unnamed",
    )
    rows = (
        select(Track.id, Person.id, status, Cluster.evidence)
        .join(Cluster, Cluster.id == Track.cluster_id)
        .join(Person, Person.id == Cluster.person_id)
    )
    columns = ["track_id", "person_id", "status", "evidence"]
    session.execute(insert(Assignment).from_select(columns, rows.where(own)))


def assignments(session: Session, version_id: UUID) -> dict[UUID, tuple[Assignment, Person]]:
    """By track id."""
    query = select(Assignment, Person).join(Person).join(Track)
    rows = session.execute(query.where(Track.version_id == version_id))
    return {assignment.track_id: (assignment, person) for assignment, person in rows}


def _describe(person: Person, candidate: Candidate, title: Title) -> None:
    person.name = candidate.name
    person.aliases = sorted({*person.aliases, *candidate.aliases})
    person.outside_ids = person.outside_ids | candidate.outside_ids
    others = {key: role for key, role in person.characters.items() if key != str(title.id)}
    person.characters = others | (
        {str(title.id): candidate.character} if candidate.character else {}
    )
