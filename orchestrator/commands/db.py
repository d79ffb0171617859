"""`castmark db`."""

from contextlib import nullcontext

from typer import echo

from orchestrator.commands.options import LibraryOption


def upgrade(library: LibraryOption = None) -> None:
    """Create the library's tables, or bring them up to date."""
    from castmark.settings import load_settings
    from castmark.store import schema
    from castmark.store.database import Database
    from orchestrator.stack.postgres import embedded_postgres

    settings = load_settings(library=library)
    given = settings.database_url
    with nullcontext(given) if given else embedded_postgres(settings.library) as url:
        database = Database(url)
        with database.reachable():
            schema.upgrade(database)
        database.close()
    echo("The database is up to date.")
