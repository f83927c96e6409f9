"""weekloop review"""

from typing import Annotated

import typer

from bot.cli import options


def review(
    yes: options.Yes = False,
    restore: Annotated[bool, typer.Option("--restore", help="Bring back what was last rejected or dropped.")] = False,
    team: options.TeamName = None,
    db: options.Db = None,
    config: options.Config = None,
) -> None:
    """Reopen the proposal that waits for approval."""
    from bot.cli.team_selection import open_team
    from bot.cli.terminal.review_prompt import restore_last, review_waiting
    from bot.cli.terminal.screen import Screen

    with open_team(db, config, team) as (app, name):
        if restore:
            restore_last(app, name)
        review_waiting(app, Screen(), name, yes=yes)
