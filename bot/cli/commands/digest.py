"""weekloop digest, review and import: from chat messages to approved todos."""

from pathlib import Path
from typing import Annotated

import typer

from bot.cli import options

EXPORTS_HELP = "Slack exports (ZIP or folder) or Telegram exports (JSON)."


def digest(
    exports: Annotated[list[Path] | None, typer.Argument(metavar="[EXPORT]...", help=EXPORTS_HELP)] = None,
    since: Annotated[str | None, typer.Option(metavar="DATE", help="The first day to read, as 2026-03-09.")] = None,
    until: Annotated[str | None, typer.Option(metavar="DATE", help="The first day not to read.")] = None,
    timezone: options.Zone = None,
    language: options.Language = None,
    direct: options.Direct = False,
    fetch_files: options.FetchFiles = False,
    yes: options.Yes = False,
    json: Annotated[bool, typer.Option("--json", help="Print the ledger as JSON, and nothing else.")] = False,
    estimate: Annotated[bool, typer.Option("--estimate", help="Only show what the model would cost.")] = False,
    team: options.TeamName = None,
    db: options.Db = None,
    config: options.Config = None,
) -> None:
    """Read chat exports, propose todos and ask for approval."""
    from bot.cli.handlers.digest import DigestOptions, run_digest

    run_digest(
        DigestOptions(
            exports or [], since, until, timezone, language, direct, fetch_files, yes, json, estimate, team, db, config
        )
    )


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


def import_(
    exports: Annotated[list[Path], typer.Argument(metavar="EXPORT...", help=EXPORTS_HELP)],
    team: Annotated[str | None, typer.Option("--team", metavar="NAME", help="Backfill only this team.")] = None,
    db: options.Db = None,
    config: options.Config = None,
) -> None:
    """Backfill the bot's watched chats from exports."""
    from bot.cli.handlers.backfill import run_import

    run_import(exports, team, db, config)
