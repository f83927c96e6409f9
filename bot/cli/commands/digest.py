"""weekloop digest: its options. The work is in digest_run, which is slow to import."""

import gc
from pathlib import Path
from typing import Annotated

import typer

from bot.cli import options


def digest(
    exports: Annotated[
        list[Path] | None,
        typer.Argument(metavar="[EXPORT]...", help="Slack exports (ZIP or folder) or Telegram exports (JSON)."),
    ] = None,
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
    gc.set_threshold(50_000)  # nearly all that a run builds lives to its end, so frequent sweeps only cost time
    from bot.cli.handlers.digest import DigestOptions, run_digest

    reading = (exports or [], since, until, timezone, language, direct, fetch_files)
    run_digest(DigestOptions(*reading, yes, json, estimate, team, db, config))
