"""The commands' options as annotated types, most of them shared by several commands."""

from pathlib import Path
from typing import Annotated

import typer

Db = Annotated[
    str | None,
    typer.Option("--db", metavar="PATH_OR_URL", help="A SQLite file or a PostgreSQL URL. [default: weekloop.db]"),
]
Config = Annotated[
    Path | None,
    typer.Option("--config", metavar="FILE", help="The config file. [default: weekloop.toml, if there is one]"),
]
TeamName = Annotated[str | None, typer.Option("--team", metavar="NAME", help="Which team, where there are several.")]
Zone = Annotated[str | None, typer.Option("--timezone", metavar="ZONE", help="The team's zone, such as Europe/Berlin.")]
Language = Annotated[str | None, typer.Option("--language", metavar="CODE", help="en, zh-Hans or zh-Hant.")]
Direct = Annotated[bool, typer.Option("--direct", help="Also read the direct messages in an export.")]
Yes = Annotated[bool, typer.Option("--yes", "-y", help="Approve the whole proposal without asking.")]
FetchFiles = Annotated[
    bool, typer.Option("--fetch-files", help="Fetch the files that a Slack export links to; needs SLACK_BOT_TOKEN.")
]
