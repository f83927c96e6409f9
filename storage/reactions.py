"""Stores reactions. Each is an event, so it is digested once, and is erased with its message or its speaker.

It is a part of the message. Its text is the emoji, and `edited` is when it was given or removed, if that is known.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import datetime

from sqlmodel import Session, col, select

from domain.events import REACTION_PART, Event
from domain.reactions import Reaction
from storage import events
from storage.events import IS_REACTION, PRESENT_STATES, EventRow, EventState, StoredEvent

MessageId = tuple[str, str]  # the chat and the message


def as_events(session: Session, team: str, given: Sequence[tuple[MessageId, Reaction]]) -> list[Event]:
    """The events for reactions to messages that are stored. Without a time of its own, one takes its message's."""
    rows = events.rows_of(session, team, (message for message, _ in given), EventRow.part == "")
    posted = {(row.chat, row.message): row.time for row in rows if row.state in PRESENT_STATES}
    return [
        Event(*message, r.account, r.time or posted[message], r.emoji, edited=r.time, part=part_of(r))
        for message, r in given
        if message in posted
    ]


def part_of(reaction: Reaction) -> str:
    return f"{REACTION_PART}{reaction.account}:{reaction.emoji}"


def by_message(stored: Iterable[StoredEvent]) -> dict[MessageId, list[Reaction]]:
    found = defaultdict(list)
    for event in (each.event for each in stored):
        found[event.chat, event.message].append(Reaction(event.speaker or "", event.text, event.edited))
    return dict(found)


def rows_by_message(session: Session, team: str, messages: Iterable[MessageId]) -> dict[MessageId, list[EventRow]]:
    found = defaultdict(list)
    for row in events.rows_of(session, team, messages, IS_REACTION):
        found[row.chat, row.message].append(row)
    return dict(found)


def undigested(session: Session, team: str, fresh: Sequence[Event], until: datetime | None = None) -> list[StoredEvent]:
    """The unread reactions to `fresh` messages and to digested ones. The others wait for their messages."""
    query = select(EventRow).where(EventRow.team == team, EventRow.state == EventState.NEW, IS_REACTION)
    rows = [row for row in session.exec(query.order_by(col(EventRow.id))) if until is None or row.time < until]
    ready = {(event.chat, event.message) for event in fresh}
    others = {(row.chat, row.message) for row in rows} - ready
    messages = events.rows_of(session, team, others, EventRow.part == "")
    ready |= {(row.chat, row.message) for row in messages if row.state == EventState.DIGESTED}
    return [StoredEvent(row.id or 0, row.version, row.event) for row in rows if (row.chat, row.message) in ready]


def withdraw(row: EventRow, time: datetime) -> bool:
    """Mark a reaction as taken back at this time. False if it is gone already, or was given again since."""
    if row.state not in PRESENT_STATES or _changed_after(row, time):
        return False
    row.event, row.state, row.version = replace(row.event, edited=time), EventState.DELETED, row.version + 1
    return True


def restore(row: EventRow, given: Event, time: datetime) -> None:
    """Bring back a reaction that was withdrawn before this time. The next digest reads it anew."""
    if row.state == EventState.DELETED and not _changed_after(row, time):
        row.event, row.time, row.state, row.version = given, given.time, EventState.NEW, row.version + 1


def _changed_after(row: EventRow, time: datetime) -> bool:
    """Platforms repeat their reports, and not always in order."""
    return row.event.edited is not None and row.event.edited > time
