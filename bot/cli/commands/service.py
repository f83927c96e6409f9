"""weekloop serve, worker, status and db: run the bot, see how it is doing, and back up or move its database."""

from pathlib import Path
from typing import Annotated

import typer

from bot.cli import options

db = typer.Typer(
    rich_markup_mode=None, no_args_is_help=True, help="Back up the database, move it, or rename a team in it."
)


def serve(
    light: Annotated[bool, typer.Option("--light", help="Leave digests and attachments to the workers.")] = False,
    db: options.Db = None,
    config: options.Config = None,
) -> None:
    """Run the bot in Slack and Telegram."""
    from bot.service import serving
    from config.teams_file import load_teams

    serving.serve(db, load_teams(config), light=light)


def worker(db: options.Db = None, config: options.Config = None) -> None:
    """Share the bot's work, on PostgreSQL."""
    from bot.service import serving

    serving.work(db)


def status(
    json: Annotated[bool, typer.Option("--json", help="Print it as JSON.")] = False,
    db: options.Db = None,
    config: options.Config = None,
) -> None:
    """Show what was last read and run, the queues, and deliveries that need a look."""
    from bot.cli.terminal.status_report import print_status
    from bot.wiring import wired
    from pipelines.runtime.status import status

    with wired(db) as (app, engine):
        print_status(status(app, engine), as_json=json)


@db.command()
def backup(
    file: Annotated[Path | None, typer.Argument(help="By default weekloop-DATE-TIME.backup.db.")] = None,
    db: options.Db = None,
    config: options.Config = None,
) -> None:
    """Write everything to one SQLite file. Safe while the bot runs."""
    from bot.cli.handlers.backups import back_up_database

    back_up_database(db, file)


@db.command()
def copy(
    target: Annotated[str, typer.Argument(metavar="PATH_OR_URL", help="An empty database.")],
    db: options.Db = None,
    config: options.Config = None,
) -> None:
    """Copy a stopped installation, or a backup, into another database."""
    from bot.cli.handlers.backups import copy_database

    copy_database(db, target)


@db.command()
def rename_team(
    old: Annotated[str, typer.Argument(help="The name that its data is stored under.")],
    new: Annotated[str, typer.Argument(help="Its name in the config from now on.")],
    db: options.Db = None,
    config: options.Config = None,
) -> None:
    """Carry a team's data over to a new name. Stop the bot first."""
    from bot.cli.handlers import team_names

    team_names.rename_team(db, old, new)


@db.command()
def retire_team(
    name: Annotated[str, typer.Argument(help="A team that has left the config.")],
    db: options.Db = None,
    config: options.Config = None,
) -> None:
    """Let a new team start afresh in this one's chats. Nothing is deleted."""
    from bot.cli.handlers import team_names

    team_names.retire_team(db, name)
