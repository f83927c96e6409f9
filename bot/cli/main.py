"""The entry point: registers the commands, and runs one."""

import atexit
import gc
from typing import Annotated

import typer

from bot.cli.commands.assistant import ask, memory
from bot.cli.commands.diagnostics import evaluate, trace
from bot.cli.commands.digest import digest, import_, review
from bot.cli.commands.privacy import audit, erase, export_person
from bot.cli.commands.service import db, serve, status, worker
from bot.cli.commands.setup import doctor, init
from bot.cli.commands.todos import recap, report, todos, why
from bot.cli.commands.tracker import sync
from bot.cli.commands.try_out import chat, demo
from bot.cli.failures import failures_explained

# Without rich markup, --help is spared the import of rich.
cli = typer.Typer(rich_markup_mode=None, pretty_exceptions_enable=False, add_completion=False, no_args_is_help=True)
for command in (demo, chat, digest, review, todos, report, ask, why, memory, init, doctor, serve, worker, status):
    cli.command()(command)
cli.command("import")(import_)
cli.command()(recap)
cli.command()(sync)
cli.command()(trace)
cli.command()(audit)
cli.command()(erase)
cli.command()(export_person)
cli.command("eval")(evaluate)
cli.add_typer(db, name="db")


def _show_version(requested: bool) -> None:
    if requested:
        from importlib.metadata import version

        print(f"weekloop {version('weekloop')}")
        raise typer.Exit


@cli.callback()
def weekloop(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", callback=_show_version, help="Show the version.")] = False,
) -> None:
    """Turn a week of team chat into approved todos. Start with `weekloop demo`."""
    if context.invoked_subcommand not in ("serve", "worker"):
        gc.set_threshold(50_000)  # nearly all that a command builds lives to its end, so collecting only costs time


def main() -> None:
    atexit.register(gc.freeze)  # or Python would search all its objects for garbage as it ends
    with failures_explained():
        cli(prog_name="weekloop")
