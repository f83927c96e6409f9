"""weekloop db backup, and weekloop db copy"""

from pathlib import Path
from typing import Annotated

import typer

from bot.cli import options

db = typer.Typer(rich_markup_mode=None, no_args_is_help=True, help="Back up the database, or move it.")


@db.command()
def backup(
    file: Annotated[Path | None, typer.Argument(help="By default weekloop-DATE-TIME.backup.db.")] = None,
    db: options.Db = None,
    config: options.Config = None,
) -> None:
    """Write everything to one SQLite file. Safe while the bot runs."""
    from bot.cli.handlers.backups import back_up

    back_up(db, file)


@db.command()
def copy(
    target: Annotated[str, typer.Argument(metavar="PATH_OR_URL", help="An empty database.")],
    db: options.Db = None,
    config: options.Config = None,
) -> None:
    """Copy a stopped installation, or a backup, into another database."""
    from bot.cli.handlers.backups import copy_to

    copy_to(db, target)
