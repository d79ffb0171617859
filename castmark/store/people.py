"""People, and the assignment of tracks to them."""

from collections.abc import Mapping, Sequence
from uuid import UUID

from sqlalchemy import case, delete, select
from sqlalchemy.dialects.postgresql import insert

from castmark.arrays import Floats
from castmark.recipe import key_of
from castmark.store.database import Session
from castmark.store.tables import Assignment, Cluster, Person, Title, Track


def id_for(cluster: Cluster) -> UUID:
    """The same on every run: a name's person is library-wide, an unnamed one the cluster's own."""
    return key_of("person", cluster.name.casefold() if cluster.name else cluster.id)


def known_in_series(session: Session, series: str, model: str) -> list[tuple[UUID, Floats]]:
    """The person and embedding of each listed cluster in the series' finished titles."""
    query = (
        select(Cluster.person_id, Cluster.embedding)
        .join(Title, Title.version_id == Cluster.version_id)
        .where(Title.series == series, Title.state == "done", Cluster.model == model)
        .order_by(Cluster.id)
    )
    return [(person, embedding) for person, embedding in session.execute(query) if person]


def assign(session: Session, clusters: Sequence[Cluster], people: Mapping[UUID, UUID]) -> None:
    """Gives clusters, and their tracks, the people that `people` holds by cluster id, or none."""
    names = {people[cluster.id]: cluster.name for cluster in clusters if cluster.id in people}
    for person_id, name in sorted(names.items()):
        new = insert(Person).values(id=person_id, name=name)
        if name:
            session.execute(new.on_conflict_do_update(index_elements=["id"], set_={"name": name}))
        else:
            session.execute(new.on_conflict_do_nothing())
    for cluster in clusters:
        cluster.person_id = people.get(cluster.id)
    session.flush()

    own = Track.cluster_id.in_([cluster.id for cluster in clusters])
    session.execute(delete(Assignment).where(Assignment.track_id.in_(select(Track.id).where(own))))
    status = case(
        (Cluster.name.is_not(None), "identified"),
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
