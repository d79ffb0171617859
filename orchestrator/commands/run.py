"""`castmark run`."""

import os
from pathlib import Path
from typing import Annotated

from typer import Argument, BadParameter, Exit, Option

from castmark.errors import SetupError
from orchestrator.commands.options import (
    DeviceOption,
    LibraryOption,
    ModelsOption,
    PackOption,
    WorkersOption,
    choices,
)

SKIPPABLE = ("speech", "text", "voice")


def run(
    videos: Annotated[list[str], Argument(metavar="VIDEO...", help="Files, folders or globs.")],
    out: Annotated[Path, Option(metavar="DIR", help="Where the results go.")] = Path(
        "castmark-results"
    ),
    photos: Annotated[
        Path | None,
        Option(metavar="DIR", help="Reference photos: `Ada Example.jpg` or `Ada Example/*.jpg`."),
    ] = None,
    series: Annotated[
        str | None, Option(metavar="NAME", help="Give each person one id across this series.")
    ] = None,
    season: Annotated[
        int | None, Option(metavar="N", min=0, max=9999, help="Of the series.")
    ] = None,
    skip: Annotated[
        str, Option(metavar="STAGES", help="Leave out any of speech, text, voice.")
    ] = "",
    library: LibraryOption = None,
    models: ModelsOption = None,
    pack: PackOption = None,
    device: DeviceOption = None,
    workers: WorkersOption = None,
) -> None:
    """Find who is on screen, and when. Writes x.json and x.html for each x.mp4."""
    from castmark.addresses import printable
    from castmark.settings import load_settings
    from castmark.sources.photos import find_photos
    from orchestrator.display import Display
    from orchestrator.inputs import find_videos
    from orchestrator.stack.site import open_site

    choices(skip, SKIPPABLE, "--skip")
    series = printable(series or "").strip() or None
    if season is not None and series is None:
        raise BadParameter("a season needs its --series", param_hint="--season")
    settings = load_settings(
        library=library, models=models, pack=pack, device=device, workers=workers
    )
    display = Display()
    references, warnings = find_photos(photos) if photos else ({}, [])
    for warning in warnings:
        display.warn(warning)
    found, errors = find_videos(videos)
    for error in errors:
        display.note(str(error), "red")
    if not found:
        raise Exit(1)
    _check_writable(out)
    with open_site(settings) as site:
        # Imported while the workers start.
        from orchestrator.running import Batch, run_batch

        written = run_batch(site, Batch(found, out, references, series, season), display)
    raise Exit(0 if written and not errors else 1)


def _check_writable(out: Path) -> None:
    nearest = next(
        path for path in (out.absolute(), *out.absolute().parents) if os.path.lexists(path)
    )
    if not (nearest.is_dir() and os.access(nearest, os.W_OK | os.X_OK)):
        raise SetupError(f"{out}: results cannot be written here; choose another --out")
