"""weekloop report"""

from pathlib import Path
from typing import Annotated

import typer

from bot.cli import options

DEFAULT_OUTPUT = Path("weekloop-report.html")


def report(
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE", help="Where to write.")] = DEFAULT_OUTPUT,
    team: options.TeamName = None,
    db: options.Db = None,
    config: options.Config = None,
) -> None:
    """Write the digest, the todos and their trends as one HTML page."""
    from bot.cli.team_selection import open_team
    from bot.cli.terminal.screen import Screen
    from bot.output.atomic_write import save
    from bot.output.report.page import render

    with open_team(db, config, team) as (app, name), app.transaction(name, write=False) as tx:
        save(output, render(tx))
        Screen().say(tx.say("report_written", path=output))
