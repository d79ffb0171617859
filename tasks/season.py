"""The season's callback: clusters become people, with one id across the series."""

from uuid import UUID

from castmark.naming.matching import BARS
from castmark.naming.series import Appearance, link_people
from castmark.recipe import key_of
from castmark.store import clusters, people, titles, versions
from castmark.store.database import Session, lock
from castmark.store.tables import Cluster, Title
from tasks.work import Work, stage


@stage
def season(work: Work, generations: dict[str, int]) -> None:
    with work.commit(*generations) as session:
        members = [titles.locked(session, UUID(title_id)) for title_id in generations]
        ready = [
            t for t in members if t.state == "named" and t.generation == generations[str(t.id)]
        ]
        lock(session, key_of("people", titles.series_key(members[0])))
        for model in {title.recipe.model for title in ready}:
            _link(session, [title for title in ready if title.recipe.model == model])
        for title in ready:
            title.state = "done"


def _link(session: Session, episodes: list[Title]) -> None:
    episodes.sort(key=lambda title: title.source)
    recipe, series = episodes[0].recipe, episodes[0].series
    own = [clusters.load(session, versions.current(session, title).id) for title in episodes]
    listed = [[cluster for cluster in title if cluster.listed] for title in own]
    known = people.known_in_series(session, series, recipe.model) if series else []
    linked = link_people(
        [_appearances(session, title) for title in listed], known, BARS[recipe.pack]
    )
    for everyone, title, persons in zip(own, listed, linked, strict=True):
        people.assign(session, everyone, {c.id: p for c, p in zip(title, persons, strict=True)})


def _appearances(session: Session, listed: list[Cluster]) -> list[Appearance]:
    return [
        Appearance(subject, people.id_for(cluster), named=cluster.name is not None)
        for cluster, subject in zip(listed, clusters.as_subjects(session, listed), strict=True)
    ]
