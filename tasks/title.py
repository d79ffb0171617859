"""A title's callbacks: its tracks become clusters, and its clusters get names."""

from functools import lru_cache
from uuid import UUID

from castmark.exports.result import Evidence
from castmark.library import Library
from castmark.naming.matching import BARS
from castmark.naming.photos import Known, Naming, learn_people, name_people
from castmark.perception.calibration import CALIBRATIONS
from castmark.perception.joining import join_tracks
from castmark.snapfilm.thresholds import THRESHOLDS
from castmark.store import clusters, galleries, titles, tracks
from castmark.store.tables import Version
from tasks.work import Work, stage

FILES_SHOWN = 3


@stage
def cluster(work: Work, title_id: str) -> None:
    from castmark.snapfilm import clustering

    version = work.version(title_id)
    with work.library.database.transaction() as session:
        parts = tracks.load(session, version.id)
    wholes = _join_pieces(version, parts)
    found = clustering.cluster([whole.track for whole in wholes], THRESHOLDS[version.recipe.pack])
    with work.commit(title_id) as session:
        tracks.replace(session, version, parts, wholes)
        clusters.add(session, version, found, [whole.id for whole in wholes])


@stage
def name(work: Work, title_id: str) -> None:
    title, version = work.title(title_id), work.version(title_id)
    work.library.sweep(version.analysis)
    known = _known(work.library, title.gallery_id) if title.gallery_id else None
    with work.commit(title_id) as session:
        own = clusters.load(session, version.id)
        subjects = clusters.as_subjects(session, own)
        namings = name_people(subjects, known, BARS[version.recipe.pack]) if known else {}
        for place, row in enumerate(own):
            naming = namings.get(place)
            row.name, row.evidence = (naming.name, [_evidence(naming)]) if naming else (None, [])
        title = titles.locked(session, title.id)
        title.state, title.warnings = "named", known.warnings if known else []


def _join_pieces(version: Version, parts: list[tracks.Stored]) -> list[tracks.Stored]:
    wholes = join_tracks([part.track for part in parts], CALIBRATIONS[version.recipe.pack])
    return [tracks.Stored.new(version.id, w.track, parts[w.portrait_from].picture) for w in wholes]


@lru_cache(maxsize=1)
def _known(library: Library, gallery_id: UUID) -> Known:
    with library.database.transaction() as session:
        gallery = galleries.load(session, gallery_id)
        digests = {photo.digest for photo in gallery.photos}
        readings = galleries.readings(session, digests, gallery.recipe.model)
    photos = [(photo.name, photo.file, readings[photo.digest]) for photo in gallery.photos]
    return learn_people(photos, BARS[gallery.recipe.pack])


def _evidence(naming: Naming) -> Evidence:
    shown, more = naming.files[:FILES_SHOWN], len(naming.files) - FILES_SHOWN
    detail = ", ".join(shown) + (f" and {more} more" if more > 0 else "")
    return Evidence(kind="photo", detail=detail, score=round(naming.likeness, 3))
