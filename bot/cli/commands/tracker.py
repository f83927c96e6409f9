"""weekloop sync: one pass between the todos and their tracker."""

from typing import Annotated

import typer

from bot.cli import options


def sync(
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Create the previewed issues without asking.")] = False,
    team: Annotated[str | None, typer.Option("--team", metavar="NAME", help="Sync only this team.")] = None,
    db: options.Db = None,
    config: options.Config = None,
) -> None:
    """Sync the todos with Linear, GitHub or Jira, once and both ways."""
    from bot.cli.handlers.sync import run_sync

    run_sync(team, db, config, yes=yes)
