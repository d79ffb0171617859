"""Loads what naming needs to know of a season's titles."""

from collections.abc import Sequence
from functools import lru_cache
from uuid import UUID

from castmark.library import Library
from castmark.naming.candidates import Candidate
from castmark.naming.claims import first_few
from castmark.naming.fame import Results
from castmark.naming.matching import BARS
from castmark.naming.photos import Known, learn_people
from castmark.naming.season import Episode
from castmark.store import clusters, galleries, perceived, searches, versions
from castmark.store.database import Session
from castmark.store.tables import Cluster, Title


@lru_cache(maxsize=1)
def known_from_photos(library: Library, gallery_id: UUID) -> Known:
    with library.database.transaction() as session:
        gallery = galleries.load(session, gallery_id)
        digests = {photo.digest for photo in gallery.photos}
        readings = galleries.readings(session, digests, gallery.recipe.model)
    photos = [(photo.name, photo.file, readings[photo.digest]) for photo in gallery.photos]
    return learn_people(photos, BARS[gallery.recipe.pack])


def load_season(
    library: Library, session: Session, titles: Sequence[Title]
) -> list[tuple[Episode, list[Cluster], list[str]]]:
    """Each title's episode, the rows of its figures, and its warnings."""
    lookups = {lookup.candidate.key: lookup for title in titles for lookup in title.lookups}
    found = searches.load(session, {lookup.key for title in titles for lookup in title.lookups})
    season = []
    for title in titles:
        version, gallery = versions.current(session, title), title.sources.gallery
        rows = clusters.load(session, version.id)
        photos = known_from_photos(library, gallery) if gallery else None
        # A name that comes up in one title is sought in all that search at all.
        wanted = (
            lookups | {own.candidate.key: own for own in title.lookups}
            if title.sources.search
            else {}
        )
        outcomes = {
            lookup.candidate: found.get(lookup.key, "not finished") for lookup in wanted.values()
        }
        skip = set(title.sources.skip) | (
            set() if title.recipe.voice and version.sound else {"voice"}
        )
        episode = Episode(
            figures=clusters.as_figures(session, rows),
            captions=title.clues.captions,
            mentions=title.clues.mentions,
            photos=photos,
            photographed=title.clues.photographed,
            searched={who: it for who, it in outcomes.items() if isinstance(it, Results)},
            answers=perceived.answers(session, version.id),
            skip=frozenset(skip),
        )
        season.append((episode, rows, (photos.warnings if photos else []) + _failures(outcomes)))
    return season


def _failures(outcomes: dict[Candidate, Results | str]) -> list[str]:
    failed = [(who.name, why) for who, why in outcomes.items() if isinstance(why, str)]
    if not failed:
        return []
    names = first_few([name for name, _ in failed])
    return [f"image search failed for {names} ({failed[0][1]}); run again to retry"]
