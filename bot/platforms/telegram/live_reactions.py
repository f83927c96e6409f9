"""Reads the Bot API's updates about reactions."""

from datetime import UTC, datetime

from bot.platforms.fields import Fields, as_integer, as_rows, as_time
from bot.platforms.telegram.messages import chat_of, person_of
from bot.platforms.telegram.reactions import reaction_of
from domain.platforms import ReactionUpdate


def live_update(change: Fields) -> ReactionUpdate | None:
    """Convert a `message_reaction`. None when it is anonymous, or changes no answer. Raises MalformedError."""
    if not (person := person_of(change.get("user"))):
        return None
    time = as_time(change.get("date")) or datetime.now(UTC)
    old, new = (
        [reaction for row in as_rows(change.get(name)) if (reaction := reaction_of(person.id, row, time))]
        for name in ("old_reaction", "new_reaction")
    )
    added, removed = tuple(r for r in new if r not in old), tuple(r for r in old if r not in new)
    if not added and not removed:
        return None
    message = str(as_integer(change.get("message_id")))
    return ReactionUpdate(chat_of(change.get("chat")).id, message, time, added, removed, people=(person,))
