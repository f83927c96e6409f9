"""weekloop init and doctor: write the config, and check it."""

from typing import Annotated

import typer

from bot.cli import options


def init(
    manifest: Annotated[bool, typer.Option("--manifest", help="Print the Slack app manifest, and stop.")] = False,
    model: Annotated[bool, typer.Option("--model", help="Only add, change or turn off the language model.")] = False,
    tracker: Annotated[
        bool, typer.Option("--tracker", help="Only add or change Linear, GitHub Issues or Jira.")
    ] = False,
    db: options.Db = None,
    config: options.Config = None,
) -> None:
    """Connect Slack or Telegram, write the config, and offer a tracker and a language model."""
    if manifest:
        from bot.platforms.slack.manifest import manifest as slack_manifest

        print(slack_manifest(), end="")
        return

    from bot.cli.setup.init_wizard import run_model_wizard, run_tracker_wizard, run_wizard

    if tracker:
        run_tracker_wizard(config, db)
    if model:
        run_model_wizard(config, db)
    if not (tracker or model):
        run_wizard(config, db)


def doctor(db: options.Db = None, config: options.Config = None) -> None:
    """Check the set-up, and name the fix for each problem."""
    from bot.cli.setup.doctor import run_checks
    from bot.cli.terminal.check_report import print_checks

    if not print_checks(run_checks(db, config)):
        raise typer.Exit(2)
