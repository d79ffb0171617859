"""Readies a library for a batch of titles: its schema, its models and its sources of names."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from uuid import UUID

from castmark.errors import InputError
from castmark.library import Library
from castmark.models.extras import locate_extra
from castmark.models.files import locate
from castmark.naming.cast import CastMember
from castmark.perception.speech.engines import check_engine as check_speech_engine
from castmark.perception.text.engines import check_engine as check_text_engine
from castmark.recipe import Recipe, Speech
from castmark.settings import Settings
from castmark.sources.casts import look_up_cast
from castmark.sources.photos import Photo
from castmark.sources.search import open_search
from castmark.store import casts, galleries, preferences, schema
from castmark.store.pace import SharedPace
from castmark.store.records import Sources
from orchestrator.stack.site import Site
from tasks.flow import Flow
from workers.app import broker_reachable, create_app


@dataclass(frozen=True)
class Request:
    """What an operator asks for a batch of titles."""

    series: str | None
    season: int | None
    photos: Mapping[Photo, Path]
    cast: Sequence[CastMember]
    cast_source: str | None
    search: str | None
    skip: frozenset[str]
    language: str | None


@contextmanager
def connect(site: Site) -> Iterator[Flow]:
    library = Library.open(site.settings)
    try:
        with library.database.reachable():
            (schema.upgrade if site.own_database else schema.require_current)(library.database)
            with create_app(str(site.settings.broker_url)) as app, broker_reachable():
                yield Flow(library, app)
    finally:
        library.database.close()


def choose_recipe(library: Library, settings: Settings, request: Request) -> Recipe:
    """Finds the models, so that a missing one is reported before any work starts."""
    with library.database.transaction() as session:
        pack = settings.pack or preferences.pack(session)
    hashes, folder = locate(pack, settings.models).hashes, settings.models
    text = speech = voice = None
    if "text" not in request.skip:
        text = settings.text_engine
        check_text_engine(text)
    if "speech" not in request.skip:
        check_speech_engine(settings.speech_engine)
        speech = Speech(
            settings.speech_engine, locate_extra("speech", folder).digest, request.language
        )
    if text or speech:
        locate_extra("names", folder)
    if "voice" not in request.skip:
        voice = locate_extra("voice", folder).digest
    with library.database.transaction() as session:
        preferences.set_pack(session, pack)
    return Recipe(pack, hashes, settings.samples_per_second, text, speech, voice)


def add_sources(library: Library, settings: Settings, request: Request, recipe: Recipe) -> Sources:
    pace, cast = SharedPace(library.database), list(request.cast)
    search = open_search(request.search, settings.access, pace).spec if request.search else None
    if request.cast_source and request.series:
        cast += look_up_cast(
            request.cast_source, request.series, request.season, settings.access, pace
        )
    gallery = _add_gallery(library, request.photos, recipe) if request.photos else None
    with library.database.transaction() as session:
        cast_id = casts.add(session, cast) if cast else None
    return Sources(gallery, cast_id, search, tuple(sorted(request.skip & {"fusion", "expansion"})))


def _add_gallery(library: Library, photos: Mapping[Photo, Path], recipe: Recipe) -> UUID:
    """Hands the library those photos that it has not read; workers cannot see the folder."""
    paths = {photo.digest: path for photo, path in photos.items()}
    with library.database.transaction() as session:
        unread = galleries.unread(session, photos, recipe.model)
    for digest in unread:
        try:
            data = paths[digest].read_bytes()
        except OSError as error:
            raise InputError(paths[digest], str(error.strerror)) from error
        library.blobs.write_once(galleries.photo_blob(digest), data)
    with library.database.transaction() as session:
        return galleries.add(session, list(photos), recipe)
