"""weekloop serve, and weekloop worker"""

from typing import Annotated

import typer

from bot.cli import options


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
