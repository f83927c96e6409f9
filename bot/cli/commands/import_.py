"""weekloop import"""

from pathlib import Path
from typing import Annotated

import typer

from bot.cli import options


def import_(
    exports: Annotated[
        list[Path],
        typer.Argument(metavar="EXPORT...", help="Slack exports (ZIP or folder) or Telegram exports (JSON)."),
    ],
    team: Annotated[str | None, typer.Option("--team", metavar="NAME", help="Backfill only this team.")] = None,
    db: options.Db = None,
    config: options.Config = None,
) -> None:
    """Backfill the bot's watched chats from exports."""
    from bot.cli.handlers.backfill import run_import

    run_import(exports, team, db, config)
