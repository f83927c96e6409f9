"""The list of commands, and how an error becomes an exit status."""

import sys
from typing import Annotated

import typer

from bot.cli.commands.ask import ask
from bot.cli.commands.chat import chat
from bot.cli.commands.db import db
from bot.cli.commands.demo import demo
from bot.cli.commands.digest import digest
from bot.cli.commands.doctor import doctor
from bot.cli.commands.evaluate import evaluate
from bot.cli.commands.import_ import import_
from bot.cli.commands.init import init
from bot.cli.commands.memory import memory
from bot.cli.commands.privacy import audit, erase, export_person
from bot.cli.commands.report import report
from bot.cli.commands.review import review
from bot.cli.commands.serve import serve, worker
from bot.cli.commands.status import status
from bot.cli.commands.todos import todos
from bot.cli.commands.trace import trace
from bot.cli.commands.why import why
from domain.errors import DeclinedError, InputError, WeekloopError

# Without rich markup, --help is spared the import of rich.
cli = typer.Typer(rich_markup_mode=None, pretty_exceptions_enable=False, add_completion=False, no_args_is_help=True)
cli.command()(demo)
cli.command()(chat)
cli.command()(digest)
cli.command()(review)
cli.command()(todos)
cli.command()(report)
cli.command()(ask)
cli.command()(why)
cli.command()(memory)
cli.command()(init)
cli.command()(doctor)
cli.command()(serve)
cli.command()(worker)
cli.command()(status)
cli.add_typer(db, name="db")
cli.command("import")(import_)
cli.command()(trace)
cli.command()(audit)
cli.command()(erase)
cli.command("export-person")(export_person)
cli.command("eval")(evaluate)


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"weekloop {version('weekloop')}")
        raise typer.Exit


@cli.callback()
def weekloop(
    version: Annotated[bool, typer.Option("--version", callback=_show_version, help="Show the version.")] = False,
) -> None:
    """Turn a week of team chat into approved todos. Start with `weekloop demo`."""


def main() -> None:
    try:
        cli(prog_name="weekloop")
    except WeekloopError as error:
        print(f"weekloop: {error}", file=sys.stderr)
        sys.exit(2 if isinstance(error, InputError | DeclinedError) else 1)
