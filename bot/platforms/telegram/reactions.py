"""Reads Telegram's reactions, live and in an export. Telegram offers no ✅, so other emoji stand in for it."""

from collections.abc import Callable
from datetime import UTC, datetime

from bot.platforms.fields import Fields, as_integer, as_rows, as_text, as_time
from bot.platforms.telegram.messages import chat_of, person_of
from domain.platforms import ReactionUpdate
from domain.reactions import Reaction, answering


def live_update(change: Fields) -> ReactionUpdate | None:
    """Convert a `message_reaction`. None when it is anonymous, or changes no answer. Raises MalformedError."""
    if not (person := person_of(change.get("user"))):
        return None
    time = as_time(change.get("date")) or datetime.now(UTC)
    old, new = (
        [reaction for row in as_rows(change.get(name)) if (reaction := _reaction(person.id, row, time))]
        for name in ("old_reaction", "new_reaction")
    )
    added, removed = tuple(r for r in new if r not in old), tuple(r for r in old if r not in new)
    if not added and not removed:
        return None
    message = str(as_integer(change.get("message_id")))
    return ReactionUpdate(chat_of(change.get("chat")).id, message, time, added, removed, people=(person,))


def exported_reactions(
    message: Fields, account_of: Callable[[Fields], str | None], time_of: Callable[[Fields], datetime | None]
) -> tuple[Reaction, ...]:
    """The reactions whose givers an export names. Of a popular one, it names only the latest few."""
    found = (
        _reaction(account, row, time_of(giver))
        for row in as_rows(message.get("reactions"))
        for giver in as_rows(row.get("recent"))
        if (account := account_of(giver))
    )
    return tuple(filter(None, found))


def reactors_in(message: Fields) -> list[Fields]:
    """Those who answered an exported message with a reaction. Some of them never write."""
    answers = (row for row in as_rows(message.get("reactions")) if _reaction("", row, None))
    return [reactor for row in answers for reactor in as_rows(row.get("recent"))]


def _reaction(account: str, row: Fields, time: datetime | None) -> Reaction | None:
    return answering(account, as_text(row.get("emoji")), time, has_check_mark=False)
