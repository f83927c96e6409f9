"""Reads Slack's reactions: a live event, and the list on a message in history or in an export."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import UTC, datetime

from bot.platforms.fields import Fields, as_fields, as_integer, as_name, as_rows, as_time
from bot.platforms.slack.emoji import emoji_named
from domain.events import Event
from domain.platforms import ReactionUpdate
from domain.reactions import Reaction, answering

REACTION_EVENTS = ("reaction_added", "reaction_removed")


def live_update(event: Fields) -> ReactionUpdate | None:
    """Convert a `reaction_added` or `reaction_removed` event. None when its emoji is no answer."""
    user, item = as_name(event.get("user")), as_fields(event.get("item"))
    time = as_time(event.get("event_ts")) or datetime.now(UTC)
    if not (reaction := _reaction(user, event.get("reaction"), time)):
        return None
    channel = as_name(item.get("channel"))
    chat = user if channel.startswith("D") else channel
    added, removed = ((reaction,), ()) if event.get("type") == "reaction_added" else ((), (reaction,))
    return ReactionUpdate(f"slack:{chat}", as_name(item.get("ts")), time, added, removed)


def listed_update(chat: str, message: Fields, as_of: datetime) -> ReactionUpdate:
    """A message's reactions as history shows them. Of a popular one, Slack may name only the first users."""
    rows = as_rows(message.get("reactions"))
    is_complete = all((as_integer(row.get("count")) or 0) <= len(list(_users(row))) for row in rows)
    return ReactionUpdate(chat, str(message["ts"]), as_of, _listed(message), complete=is_complete)


def with_reactions(events: Iterable[Event], message: Fields) -> Iterable[Event]:
    """The events of an exported message, its own with the reactions to it."""
    given = _listed(message)
    return (replace(event, reactions=given) if given and not event.part else event for event in events)


def _listed(message: Fields) -> tuple[Reaction, ...]:
    found = (_reaction(user, row.get("name")) for row in as_rows(message.get("reactions")) for user in _users(row))
    return tuple(dict.fromkeys(filter(None, found)))


def _users(row: Fields) -> Iterator[str]:
    users = row.get("users")
    return map(as_name, users if isinstance(users, list) else ())


def _reaction(user: str, name: object, time: datetime | None = None) -> Reaction | None:
    return answering(f"slack:{user}", emoji_named(as_name(name)) or "", time) if user else None
