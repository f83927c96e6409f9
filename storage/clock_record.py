"""Remembers what the clock has shown, so that a wrong reading deletes nothing, and finds times that lie ahead."""

from datetime import datetime, timedelta

import sqlalchemy as sa
from sqlmodel import Session, func, select

from domain.clock import is_future
from storage import chats
from storage.audit import AuditRow
from storage.deliveries import DeliveryRow
from storage.events import EventRow
from storage.runs import RunRow
from storage.teams import TeamRow
from storage.workers import WorkerRow

LEAP = timedelta(days=180)  # a smaller step cannot be told from a bot that was off
BELIEVED_AFTER = timedelta(days=7)
_RECORDED_EVERY = timedelta(hours=1)
_BELIEVED, _DOUBTED = "clock:believed", "clock:doubted"

_PAST_TIMES = {
    "a team's first start": TeamRow.first_served,
    "a scheduled digest": TeamRow.last_slot,
    "a digest": RunRow.finished,
    "a message's arrival": EventRow.stored,
    "a post": DeliveryRow.made,
    "an entry of the audit log": AuditRow.time,
    "a heartbeat": WorkerRow.seen,
}


def believe(session: Session, now: datetime) -> bool:
    """Record a reading, and say whether data may expire by it. After a leap, it must first hold for BELIEVED_AFTER."""
    recorded, doubted = _reading(session, _BELIEVED), _reading(session, _DOUBTED)
    believed = recorded or session.exec(select(func.max(EventRow.stored))).one() or now
    if abs(now - believed) > LEAP:
        if doubted is None or not doubted <= now <= doubted + LEAP:
            chats.set_cursor(session, _BELIEVED, believed.isoformat())
            chats.set_cursor(session, _DOUBTED, now.isoformat())
            return False
        if now - doubted < BELIEVED_AFTER:
            return False
    if doubted or recorded is None or abs(now - recorded) > _RECORDED_EVERY:
        chats.set_cursor(session, _BELIEVED, now.isoformat())
        chats.set_cursor(session, _DOUBTED, "")
    return True


def leapt_from(session: Session, now: datetime) -> datetime | None:
    """The last reading that was believed, if the clock is a leap away from it."""
    believed = _reading(session, _BELIEVED)
    return believed if believed and abs(now - believed) > LEAP else None


def latest_future_time(session: Session, now: datetime) -> tuple[datetime, str] | None:
    """The latest time that is recorded as past and is yet to come, and what it is the time of."""
    latest = {what: session.connection().scalar(sa.select(func.max(column))) for what, column in _PAST_TIMES.items()}
    return max(((moment, what) for what, moment in latest.items() if moment and is_future(moment, now)), default=None)


def _reading(session: Session, name: str) -> datetime | None:
    stored = chats.cursor(session, name)
    return datetime.fromisoformat(stored) if stored else None
