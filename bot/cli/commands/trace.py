"""weekloop trace"""

from typing import Annotated

import typer

from bot.cli import options


def trace(
    run: Annotated[int | None, typer.Argument(min=1, max=2**31 - 1, help="By default the latest.")] = None,
    listing: Annotated[bool, typer.Option("--list", help="List the latest runs.")] = False,
    team: options.TeamName = None,
    db: options.Db = None,
    config: options.Config = None,
) -> None:
    """Show what a run cost, decided and checked."""
    from bot.cli.team_selection import open_team
    from bot.cli.terminal.trace_tree import print_runs, print_trace

    with open_team(db, config, team) as (app, name):
        if listing:
            print_runs(app, name)
        else:
            print_trace(app, name, run)
