"""weekloop review"""

from typing import Annotated

import typer

from bot.cli.commands import options


def review(
    yes: options.Yes = False,
    restore: Annotated[bool, typer.Option("--restore", help="Bring back what was last rejected or dropped.")] = False,
    team: options.TeamName = None,
    db: options.Db = None,
    config: options.Config = None,
) -> None:
    """Reopen the proposal that waits for approval."""
    from bot.cli.commands.team_choice import opened_team
    from bot.cli.terminal.reviewing import restore_last, review_waiting
    from bot.cli.terminal.screen import Screen

    with opened_team(db, config, team) as (app, name):
        if restore:
            restore_last(app, name)
        review_waiting(app, Screen(), name, yes=yes)
