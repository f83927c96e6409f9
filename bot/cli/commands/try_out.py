"""weekloop demo and chat: try the bot without an account."""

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
    from bot.cli.demo.player import play_demo
    from config.values import read_language

    play_demo(read_language(language or "en"), voice=voice)


def chat(language: options.Language = None) -> None:
    """Try the bot in a group chat in this terminal. Needs no account, and keeps nothing."""
    from bot.cli.playground.session import run_playground
    from config.values import read_language

    run_playground(read_language(language or "en"))
