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

SKIPPABLE = ("speech", "text", "voice", "fusion", "expansion")


def run(
    videos: Annotated[list[str], Argument(metavar="VIDEO...", help="Files, folders or globs.")],
    out: Annotated[Path, Option(metavar="DIR", help="Where the results go.")] = Path(
        "castmark-results"
    ),
    photos: Annotated[
        Path | None,
        Option(metavar="DIR", help="Reference photos: `Ada Example.jpg` or `Ada Example/*.jpg`."),
    ] = None,
    cast: Annotated[
        Path | None, Option(metavar="FILE", help="One name a line, or a CSV with a name column.")
    ] = None,
    cast_source: Annotated[
        str | None,
        Option(
            metavar="SOURCE", help="Look up the cast of --series: tvmaze, wikidata or imdb:DIR."
        ),
    ] = None,
    search: Annotated[
        str | None,
        Option(metavar="SOURCE", help="Look names up in folder:DIR, wikimedia, searxng or brave."),
    ] = None,
    series: Annotated[
        str | None, Option(metavar="NAME", help="Give each person one id across this series.")
    ] = None,
    season: Annotated[
        int | None, Option(metavar="N", min=0, max=9999, help="Of the series.")
    ] = None,
    skip: Annotated[
        str,
        Option(metavar="STAGES", help="Leave out any of speech, text, voice, fusion, expansion."),
    ] = "",
    language: Annotated[
        str | None, Option(metavar="CODE", help="Of the speech, such as en; detected by default.")
    ] = None,
    dubbed: Annotated[bool, Option("--dubbed", help="The voices are not the faces' own.")] = False,
    library: LibraryOption = None,
    models: ModelsOption = None,
    pack: PackOption = None,
    device: DeviceOption = None,
    workers: WorkersOption = None,
) -> None:
    """Find who is on screen, and when. Writes x.json and x.html for each x.mp4."""
    from castmark.addresses import printable
    from castmark.perception.speech.languages import check_language
    from castmark.settings import load_settings
    from castmark.sources.cast_file import read_cast
    from castmark.sources.photos import find_photos
    from orchestrator.display import Display
    from orchestrator.inputs import find_videos
    from orchestrator.stack.site import open_site

    skipped = frozenset(choices(skip, SKIPPABLE, "--skip") + (["voice"] if dubbed else []))
    series = printable(series or "").strip() or None
    if season is not None and series is None:
        raise BadParameter("a season needs its --series", param_hint="--season")
    if cast_source and series is None:
        raise BadParameter("it needs the programme's name as --series", param_hint="--cast-source")
    language = check_language(language) if language else None
    members = read_cast(cast) if cast else []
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
        from orchestrator.preparation import Request
        from orchestrator.running import Batch, run_batch

        request = Request(
            series, season, references, members, cast_source, search, skipped, language
        )
        written = run_batch(site, Batch(found, out, request), display)
    raise Exit(0 if written and not errors else 1)


def _check_writable(out: Path) -> None:
    nearest = next(
        path for path in (out.absolute(), *out.absolute().parents) if os.path.lexists(path)
    )
    if not (nearest.is_dir() and os.access(nearest, os.W_OK | os.X_OK)):
        raise SetupError(f"{out}: results cannot be written here; choose another --out")
