"""`castmark worker`."""

from typing import Annotated

from typer import Exit, Option

from orchestrator.commands.options import DeviceOption, ModelsOption, WorkersOption, choices


def worker(
    queues: Annotated[
        str,
        Option(metavar="Q,…", help="Of control, decode, detect, embed, ocr, asr; all by default."),
    ] = "",
    models: ModelsOption = None,
    device: DeviceOption = None,
    workers: WorkersOption = None,
) -> None:
    """Serve a farm's queues until stopped."""
    from castmark.library import Library
    from castmark.settings import load_settings
    from castmark.store import schema
    from orchestrator.stack.site import make_private
    from workers.app import QUEUES
    from workers.pool import check_device, run_pool

    served = choices(queues, QUEUES, "--queues") or QUEUES
    settings = load_settings(models=models, device=device, workers=workers)
    check_device(settings, served)
    database = Library.open(settings).database
    with database.reachable():
        schema.require_current(database)
    database.close()
    if not settings.storage_url:
        make_private(settings.library)
    raise Exit(run_pool(settings, served, embedded=False))
