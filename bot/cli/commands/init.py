"""weekloop init"""

from typing import Annotated

import typer

from bot.cli import options


def init(
    manifest: Annotated[bool, typer.Option("--manifest", help="Print the Slack app manifest, and stop.")] = False,
    config: options.Config = None,
) -> None:
    """Connect Slack or Telegram, and write the config."""
    if manifest:
        from importlib.resources import files

        print((files("config") / "slack_manifest.json").read_text(encoding="utf-8"), end="")
        return

    from bot.cli.setup.init_wizard import run_wizard

    run_wizard(config)
