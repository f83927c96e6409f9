"""Stores events. Each message is stored once, however often it arrives, live or from an export."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from enum import StrEnum
from typing import Any

import sqlalchemy as sa
from sqlmodel import Field, Session, col, select, update

from domain.checklists import TASK_PART
from domain.events import REACTION_PART, Event, event_key
from domain.platform_traits import is_numbered_per_account
from storage.batches import batched, insert_new
from storage.columns import json_column, json_contains
from storage.rows import TableRow


class EventState(StrEnum):
    NEW = "new"
    DIGESTED = "digested"
    NEW_UNWATCHED = "new_unwatched"  # its chat is no longer watched; nothing reads it unless it is again
    DIGESTED_UNWATCHED = "digested_unwatched"  # likewise
    DELETED = "deleted"  # in the chat; the row stays, so that an older export does not bring it back
    PURGED = "purged"  # by retention; the row stays for the same reason, without its words
    ERASED = "erased"  # at its speaker's wish; nor does the row say whose it was


class EventRow(TableRow, table=True):
    __tablename__ = "events"
    __table_args__ = (
        sa.UniqueConstraint("team", "chat", "message", "part", name="events_once"),
        sa.Index("events_by_state", "team", "state", "time"),
        sa.Index("events_by_time", "team", "time"),
    )
    id: int | None = Field(default=None, primary_key=True)
    team: str
    chat: str
    message: str
    part: str
    speaker: str | None
    time: datetime
    event: Event = Field(sa_column=json_column(Event))
    state: str
    version: int  # raised by each edit, so that a digest under way does not mark the new words as read
    stored: datetime


_COPIED = ("chat", "message", "part", "speaker", "time")  # the fields of an Event that have a column too
PRESENT_STATES = (EventState.NEW, EventState.DIGESTED)  # still in the chat, and stored with their text
UNWATCHED_STATES = (EventState.NEW_UNWATCHED, EventState.DIGESTED_UNWATCHED)  # in the order of PRESENT_STATES
IS_REACTION = col(EventRow.part).startswith(REACTION_PART)  # storage/reactions.py reads those
PRESENT = col(EventRow.state).in_(PRESENT_STATES) & ~IS_REACTION


@dataclass(frozen=True, slots=True)
class StoredEvent:
    id: int
    version: int
    event: Event


@dataclass(frozen=True, slots=True)
class SaveResult:
    added: list[Event]
    edited: list[Event]
    unchanged: list[Event]  # as they were heard this time


def save(session: Session, team: str, events: Sequence[Event], now: datetime) -> SaveResult:
    """Add what is new and apply newer edits."""
    events = with_stored_ids(session, team, events)
    rows = {row.event.key: row for row in rows_of(session, team, ((event.chat, event.message) for event in events))}
    added: dict[str, Event] = {}
    edited, unchanged = [], []
    for event in events:
        if row := rows.get(event.key):
            if row.state not in PRESENT_STATES:
                continue
            if _is_edit(row.event, event):
                row.event, row.state, row.version = event, EventState.NEW, row.version + 1
                edited.append(event)
            else:
                unchanged.append(event)
        elif event.key not in added or _is_edit(added[event.key], event):
            added[event.key] = event
    insert_new(session, EventRow, [_columns(team, event, now) for event in added.values()])
    return SaveResult(list(added.values()), edited, unchanged)


def _is_edit(known: Event, heard: Event) -> bool:
    if heard.edited is None or heard.text == known.text:
        return False
    return known.edited is None or heard.edited >= known.edited


def _columns(team: str, event: Event, now: datetime) -> dict[str, Any]:
    copies = {name: getattr(event, name) for name in _COPIED}
    return {"team": team, "event": event, "state": EventState.NEW, "version": 0, "stored": now, **copies}


def with_stored_ids(session: Session, team: str, events: Sequence[Event]) -> list[Event]:
    """The events with the message ids under which they are, or should be, stored.

    In a Telegram basic group every account numbers the messages for itself, the bot too. So there the same words at
    the same second are the same message, and a taken id may be another's.
    """
    unsure = [event for event in events if is_numbered_per_account(event.chat) and not event.part]
    if not unsure:
        return list(events)
    same_time: list[EventRow] = []
    for batch in batched({event.time for event in unsure}):
        same_time += session.exec(select(EventRow).where(EventRow.team == team, col(EventRow.time).in_(batch)))
    by_words = {(row.chat, row.time, row.speaker, row.event.text): row.message for row in same_time}
    purged = {(row.chat, row.time, row.speaker): row.message for row in same_time if row.state == EventState.PURGED}
    times = {row.event.key: row.time for row in rows_of(session, team, ((e.chat, e.message) for e in unsure))}
    ids = {}
    for event in unsure:
        if times.get(event.key) == event.time:
            continue
        said = (event.chat, event.time, event.speaker)
        if twin := (event.text and by_words.get((*said, event.text))) or purged.get(said):
            ids[event.chat, event.message] = twin
        elif event.key in times:
            ids[event.chat, event.message] = f"{event.message}@{event.time.timestamp():.0f}"
    return [
        replace(
            event,
            message=ids.get((event.chat, event.message), event.message),
            reply_to=ids.get((event.chat, event.reply_to or ""), event.reply_to),
        )
        for event in events
    ]


def message_batches(team: str, messages: Iterable[tuple[str, str]]) -> Iterator[sa.ColumnElement[bool]]:
    """Conditions that together select every part of these (chat, message) pairs, each small enough for one query."""
    by_chat = defaultdict(set)
    for chat, message in messages:
        by_chat[chat].add(message)
    for chat, ids in by_chat.items():
        for batch in batched(ids):
            yield (col(EventRow.team) == team) & (col(EventRow.chat) == chat) & col(EventRow.message).in_(batch)


def rows_of(session: Session, team: str, messages: Iterable[tuple[str, str]], *conditions: Any) -> list[EventRow]:
    queries = (select(EventRow).where(batch, *conditions) for batch in message_batches(team, messages))
    return [row for query in queries for row in session.exec(query)]


def of_messages(session: Session, team: str, messages: Iterable[tuple[str, str]]) -> list[Event]:
    """Every part of these (chat, message) pairs that has not been deleted, oldest first."""
    rows = [row for row in rows_of(session, team, messages, ~IS_REACTION) if row.state in PRESENT_STATES]
    return [row.event for row in sorted(rows, key=lambda row: (row.time, row.id))]


def shared_since(session: Session, team: str, since: datetime) -> list[Event]:
    """The messages that were shared from this time on, oldest first."""
    is_shared = (EventRow.part != "", json_contains(EventRow.event, '"original":{'))
    query = select(col(EventRow.event)).where(*_within(team, since, None), *is_shared)
    return list(session.exec(query.order_by(col(EventRow.time), col(EventRow.id))))


def with_parts(session: Session, team: str, parts: Iterable[str]) -> list[Event]:
    """The events of these parts, of whatever message, oldest first."""
    query = select(col(EventRow.event)).where(EventRow.team == team, PRESENT)
    found = (event for batch in batched(parts) for event in session.exec(query.where(col(EventRow.part).in_(batch))))
    return sorted(found, key=lambda event: event.time)


def of_checklists(session: Session, team: str, chat: str) -> list[Event]:
    """A chat's tasks and ticks in the order in which they came, also those that have lost their words."""
    query = select(col(EventRow.event)).where(EventRow.team == team, EventRow.chat == chat)
    return list(session.exec(query.where(col(EventRow.part).startswith(TASK_PART)).order_by(col(EventRow.id))))


def mark_deleted(session: Session, team: str, chat: str, message: str, part: str | None = None) -> list[EventRow]:
    """Mark one part of a message, or every part, as deleted in the chat, and return the rows that changed."""
    rows = [row for row in rows_of(session, team, [(chat, message)], PRESENT) if part in (None, row.part)]
    for row in rows:
        row.state, row.version = EventState.DELETED, row.version + 1
    return rows


def set_watched(session: Session, team: str, chat: str, *, watched: bool) -> None:
    """Take a chat's events out of all reading and searching, or bring them back."""
    states = (UNWATCHED_STATES, PRESENT_STATES) if watched else (PRESENT_STATES, UNWATCHED_STATES)
    statement = update(EventRow).where(col(EventRow.team) == team, col(EventRow.chat) == chat)
    for old, new in zip(*states, strict=True):
        session.exec(statement.where(col(EventRow.state) == old).values(state=new))


def chats_in(session: Session, team: str, states: Sequence[EventState]) -> list[str]:
    """The chats that have events in any of these states."""
    query = select(EventRow.chat).where(EventRow.team == team, col(EventRow.state).in_(states))
    return list(session.exec(query.distinct()))


def _within(team: str, since: datetime | None, until: datetime | None) -> list[sa.ColumnElement[bool]]:
    bounds = [col(EventRow.team) == team]
    if since:
        bounds.append(col(EventRow.time) >= since)
    if until:
        bounds.append(col(EventRow.time) < until)
    return bounds


def undigested(
    session: Session, team: str, since: datetime | None = None, until: datetime | None = None
) -> list[StoredEvent]:
    query = (
        select(EventRow.id, EventRow.version, col(EventRow.event))
        .where(*_within(team, since, until), EventRow.state == EventState.NEW, ~IS_REACTION)
        .order_by(col(EventRow.time), col(EventRow.id))
        .execution_options(yield_per=1000)
    )
    return [StoredEvent(number or 0, version, event) for number, version, event in session.exec(query)]


def undigested_versions(session: Session, team: str) -> dict[str, int]:
    """The version of every event that no digest has covered, reactions included, by key."""
    query = select(EventRow.chat, EventRow.message, EventRow.part, EventRow.version)
    rows = session.exec(query.where(EventRow.team == team, EventRow.state == EventState.NEW))
    return {event_key(chat, message, part): version for chat, message, part, version in rows}


def latest(
    session: Session, team: str, since: datetime | None, until: datetime | None, limit: int, *conditions: Any
) -> list[Event]:
    """The latest events of a period, oldest first."""
    query = select(col(EventRow.event)).where(*_within(team, since, until), PRESENT, *conditions)
    return list(session.exec(query.order_by(col(EventRow.time).desc(), col(EventRow.id).desc()).limit(limit)))[::-1]


def following(session: Session, team: str, event: Event, period: timedelta, limit: int) -> list[Event]:
    """The next messages in an event's chat, oldest first."""
    query = select(col(EventRow.event)).where(*_within(team, event.time, event.time + period), PRESENT)
    query = query.where(EventRow.chat == event.chat, EventRow.message != event.message)
    return list(session.exec(query.order_by(col(EventRow.time), col(EventRow.id)).limit(limit)))


def last_time(session: Session, team: str, chat: str) -> datetime | None:
    query = select(EventRow.time).where(EventRow.team == team, EventRow.chat == chat, ~IS_REACTION)
    return session.exec(query.order_by(col(EventRow.time).desc()).limit(1)).first()


def message_ids(session: Session, team: str, since: datetime | None, until: datetime | None) -> list[tuple[str, str]]:
    """The (chat, message) of every message in a period, digested or not."""
    query = select(EventRow.chat, EventRow.message).where(*_within(team, since, until), PRESENT, EventRow.part == "")
    return list(session.exec(query))


def mark_digested(session: Session, read: Sequence[StoredEvent]) -> int:
    """Mark events as digested, and return how many of them were still unread and unchanged."""
    by_version = defaultdict(list)
    for stored in read:
        by_version[stored.version].append(stored.id)
    return sum(
        session.exec(
            update(EventRow)
            .where(col(EventRow.id).in_(batch), col(EventRow.version) == version, col(EventRow.state) == EventState.NEW)
            .values(state=EventState.DIGESTED)
            .execution_options(synchronize_session=False)
        ).rowcount
        for version, ids in by_version.items()
        for batch in batched(ids)
    )


def skip_in_digest(session: Session, team: str, event: Event) -> None:
    """Keep a message out of the digest, because it was a command to the bot."""
    for row in rows_of(session, team, [(event.chat, event.message)]):
        if row.state == EventState.NEW and not row.part:
            row.state = EventState.DIGESTED


def speakers(session: Session, team: str, chats: Iterable[str], since: datetime) -> dict[str, list[str]]:
    """The accounts that have written in each chat. A query reads all the team's recent events, so chats share one."""
    found: dict[str, list[str]] = {chat: [] for chat in chats}
    recent = (EventRow.team == team, EventRow.time >= since, EventRow.part == "")
    own_words = ~json_contains(EventRow.event, '"forwarded":true')
    query = select(EventRow.chat, EventRow.speaker).where(*recent, own_words).distinct()
    for batch in batched(found):
        for chat, speaker in session.exec(query.where(col(EventRow.chat).in_(batch))):
            if speaker:
                found[chat].append(speaker)
    return found


def latest_by_chat(session: Session, after: int) -> list[tuple[str, datetime, int]]:
    """Each chat with the latest time and the highest id of its events, among those with an id above `after`."""
    query = select(EventRow.chat, sa.func.max(EventRow.time), sa.func.max(EventRow.id)).where(col(EventRow.id) > after)
    return [(chat, time, last or 0) for chat, time, last in session.exec(query.group_by(EventRow.chat))]
