"""weekloop report"""

from pathlib import Path
from typing import Annotated

import typer

from bot.cli.commands import options

DEFAULT_OUTPUT = Path("weekloop-report.html")


def report(
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE", help="Where to write.")] = DEFAULT_OUTPUT,
    team: options.TeamName = None,
    db: options.Db = None,
    config: options.Config = None,
) -> None:
    """Write the digest, the todos and their trends as one HTML page."""
    from bot.cli.commands.team_choice import opened_team
    from bot.cli.terminal.screen import Screen
    from bot.output.report.page import render
    from bot.output.report.saving import save

    with opened_team(db, config, team) as (app, name), app.transaction(name, write=False) as tx:
        save(output, render(tx))
        Screen().say(tx.say("report_written", path=output))
