"""Reads stored messages without the search index: by chat, speaker and time, or as a thread."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlmodel import Session, col, select

from domain.events import Event
from storage import events
from storage.columns import json_contains
from storage.events import PRESENT, EventRow, of_messages

MAX_DEPTH = 100  # of a chain of replies, as on Telegram
MAX_REPLIES = 5000  # in a chat since a thread began
LOST_START = timedelta(days=14)  # how far back to look for replies to a message that is not stored


@dataclass(frozen=True, slots=True)
class MessageFilter:
    """A message has to meet every field that is not None. `until` is exclusive."""

    chats: Collection[str] | None = None
    speakers: Collection[str] | None = None
    since: datetime | None = None
    until: datetime | None = None

    def matches(self, event: Event) -> bool:
        return (
            (self.chats is None or event.chat in self.chats)
            and (self.speakers is None or event.speaker in self.speakers)
            and (self.since is None or self.since <= event.time)
            and (self.until is None or event.time < self.until)
        )


def latest(session: Session, team: str, wanted: MessageFilter, limit: int) -> list[Event]:
    """The latest messages that meet the filter, oldest first."""
    conditions = []
    if wanted.chats is not None:
        conditions.append(col(EventRow.chat).in_(wanted.chats))
    if wanted.speakers is not None:
        conditions.append(col(EventRow.speaker).in_(wanted.speakers))
    return events.latest(session, team, wanted.since, wanted.until, limit, *conditions)


def thread_of(session: Session, team: str, event: Event) -> list[Event]:
    """The message that began this one's thread, and all that reply to it or to its replies, oldest first."""
    first = event
    for _ in range(MAX_DEPTH):
        if not (first.reply_to and (answered := of_messages(session, team, [(event.chat, first.reply_to)]))):
            break
        first = answered[0]
    since = first.time - LOST_START if first.reply_to else first.time
    replies = select(col(EventRow.event)).where(EventRow.team == team, EventRow.chat == event.chat, PRESENT)
    replies = replies.where(EventRow.time >= since, json_contains(EventRow.event, '"reply_to":"'))
    messages = {first.message, event.message, first.reply_to or first.message}
    for reply in session.exec(replies.order_by(col(EventRow.time), col(EventRow.id)).limit(MAX_REPLIES)):
        if reply.reply_to in messages:
            messages.add(reply.message)
    return of_messages(session, team, ((event.chat, message) for message in messages))
