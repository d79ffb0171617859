"""`castmark models`."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, echo

from castmark.errors import SetupError
from orchestrator.commands.options import PackOption


def fetch(
    folder: Annotated[Path, Argument(metavar="DIR", help="To be given as --models.")],
    pack: PackOption = None,
) -> None:
    """Download the models into a folder, for machines that cannot reach the hub."""
    from castmark.models import extras, files
    from castmark.models.packs import DEFAULT_PACK
    from castmark.settings import load_settings

    name = load_settings(pack=pack).pack or DEFAULT_PACK
    fetches: dict[str, Callable[[], object]] = {name: partial(files.fetch, folder, name)}
    fetches |= {role: partial(extras.fetch_extra, folder, role) for role in extras.EXTRAS}
    failed = False
    for what, fetch_one in fetches.items():
        try:
            fetch_one()
            echo(f"{what} is in {folder / what}")
        except SetupError as error:
            echo(f"castmark: {error}", err=True)
            failed = True
    raise Exit(2 if failed else 0)
