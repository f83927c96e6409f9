"""Reads the reactions of an exported message. Telegram offers no ✅, so other emoji stand in for it."""

from collections.abc import Callable
from datetime import datetime

from bot.platforms.fields import Fields, as_rows, as_text
from domain.reactions import Reaction, answering


def exported_reactions(
    message: Fields, account_of: Callable[[Fields], str | None], time_of: Callable[[Fields], datetime | None]
) -> tuple[Reaction, ...]:
    """The reactions whose givers an export names. Of a popular one, it names only the latest few."""
    found = (
        reaction_of(account, row, time_of(giver))
        for row in as_rows(message.get("reactions"))
        for giver in as_rows(row.get("recent"))
        if (account := account_of(giver))
    )
    return tuple(filter(None, found))


def reactors_in(message: Fields) -> list[Fields]:
    """Those who answered an exported message with a reaction. Some of them never write."""
    answers = (row for row in as_rows(message.get("reactions")) if reaction_of("", row, None))
    return [reactor for row in answers for reactor in as_rows(row.get("recent"))]


def reaction_of(account: str, row: Fields, time: datetime | None) -> Reaction | None:
    return answering(account, as_text(row.get("emoji")), time, has_check_mark=False)
