"""weekloop chat"""

from bot.cli import options


def chat(language: options.Language = None) -> None:
    """Try the bot in a group chat in this terminal. Needs no account, and keeps nothing."""
    from bot.cli.playground.opening import open_room
    from config.values import read_language

    open_room(read_language(language or "en"))
