"""Readies a library for a batch of titles: its schema, its face pack and the reference photos."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from uuid import UUID

from castmark.errors import InputError
from castmark.library import Library
from castmark.models.files import locate
from castmark.recipe import Recipe
from castmark.settings import Settings
from castmark.sources.photos import Photo
from castmark.store import galleries, preferences, schema
from orchestrator.stack.site import Site
from tasks.flow import Flow
from workers.app import broker_reachable, create_app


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


def choose_recipe(library: Library, settings: Settings) -> Recipe:
    """Finds the models, so that a missing one is reported before any work starts."""
    with library.database.transaction() as session:
        pack = settings.pack or preferences.pack(session)
    files = locate(pack, settings.models)
    with library.database.transaction() as session:
        preferences.set_pack(session, pack)
    return Recipe(pack, files.hashes, settings.samples_per_second)


def add_gallery(library: Library, photos: Mapping[Photo, Path], recipe: Recipe) -> UUID:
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
