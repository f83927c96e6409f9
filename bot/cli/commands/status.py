"""weekloop status"""

from typing import Annotated

import typer

from bot.cli import options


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
