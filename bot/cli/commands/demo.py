"""weekloop demo"""

from typing import Annotated

import typer

from bot.cli import options


def demo(
    language: options.Language = None,
    voice: Annotated[
        bool, typer.Option("--voice", help="Add a voice note; fetches the speech model on first use.")
    ] = False,
) -> None:
    """Play two weeks of an invented team. Needs no account, and keeps nothing."""
    from bot.cli.demo.player import play
    from config.values import read_language

    play(read_language(language or "en"), voice=voice)
