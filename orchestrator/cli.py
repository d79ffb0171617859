"""The `castmark` command. Commands import what they need when called, so that help is quick."""

import logging
import os
import signal
import sys

from typer import Typer

from castmark.addresses import printable
from castmark.errors import CastmarkError
from orchestrator.commands import db, models
from orchestrator.commands.evaluate import evaluate
from orchestrator.commands.run import run
from orchestrator.commands.worker import worker
from workers import ONE_THREAD

WRONG_CALL = 2

app = Typer(
    help="Who is on screen, and when.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for command in (run, evaluate, worker):
    app.command()(command)
for name, summary, subcommand in (
    ("models", "The networks' files.", models.fetch),
    ("db", "The library's database.", db.upgrade),
):
    group = Typer(help=summary, no_args_is_help=True)
    group.command()(subcommand)
    app.add_typer(group, name=name)


def main() -> None:
    os.environ.update(ONE_THREAD)
    notices = logging.getLogger("castmark")
    notices.addHandler(logging.StreamHandler())
    notices.setLevel(logging.INFO)
    # These unwind like Ctrl-C, so that the servers are stopped; `nohup` keeps its way.
    for number in (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) == signal.SIG_DFL:
            signal.signal(number, signal.default_int_handler)
    try:
        app()
    except CastmarkError as error:
        print(f"castmark: {printable(str(error))}", file=sys.stderr)
        sys.exit(WRONG_CALL)
