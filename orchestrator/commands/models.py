"""`castmark models`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, echo

from orchestrator.commands.options import PackOption


def fetch(
    folder: Annotated[Path, Argument(metavar="DIR", help="To be given as --models.")],
    pack: PackOption = None,
) -> None:
    """Download a face pack into a folder, for machines that cannot reach the hub."""
    from castmark.models import files
    from castmark.models.packs import DEFAULT_PACK
    from castmark.settings import load_settings

    fetched = files.fetch(folder, load_settings(pack=pack).pack or DEFAULT_PACK)
    echo(f"{fetched.pack.name} is in {fetched.detector.parent}")
