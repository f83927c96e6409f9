"""Stores long-term memory. An expired entry is never read, and is deleted when the team next learns something."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime
from typing import Any

import sqlalchemy as sa
from sqlmodel import Field, Session, col, delete, select, update

from domain.memories import Memory, Rule
from storage.columns import json_column, json_contains
from storage.rows import TableRow


class MemoryRow(TableRow, table=True):
    __tablename__ = "memories"
    # Numbers are never used again, or "forget M-3" said twice could forget two things.
    __table_args__ = (sa.Index("memories_by_rule", "team", "rule"), {"sqlite_autoincrement": True})
    id: int | None = Field(default=None, primary_key=True)
    team: str
    rule: str | None
    expires: datetime
    memory: Memory = Field(sa_column=json_column(Memory))


def unexpired(session: Session, team: str, now: datetime, rule: Rule | None = None) -> list[Memory]:
    wanted = [MemoryRow.expires > now, *([MemoryRow.rule == rule] if rule else [])]
    return [memory for memory in _stored(session, team, *wanted) if not memory.contests]


def unsettled(session: Session, team: str, now: datetime, number: int) -> Memory | None:
    """The entry with this id, if it still waits to be settled against the one that it contradicts."""
    found = _stored(session, team, MemoryRow.id == number, MemoryRow.expires > now)
    return next((memory for memory in found if memory.contests), None)


def summaries(session: Session, team: str) -> list[Memory]:
    """The entries that rest on points, also those that have expired and are not yet deleted."""
    return _stored(session, team, json_contains(MemoryRow.memory, '"points":[{'))


def _stored(session: Session, team: str, *conditions: Any) -> list[Memory]:
    query = select(MemoryRow.id, col(MemoryRow.memory)).where(MemoryRow.team == team, *conditions)
    return [replace(memory, id=number or 0) for number, memory in session.exec(query.order_by(col(MemoryRow.id)))]


def save(session: Session, team: str, memory: Memory) -> Memory:
    """Add an entry, or overwrite the one whose id it has."""
    if memory.id:
        statement = update(MemoryRow).where(col(MemoryRow.team) == team, col(MemoryRow.id) == memory.id)
        session.exec(statement.values(rule=memory.rule, expires=memory.expires, memory=memory))
        return memory
    row = MemoryRow(team=team, rule=memory.rule, expires=memory.expires, memory=memory)
    session.add(row)
    session.flush()
    return replace(memory, id=row.id or 0)


def remove(session: Session, team: str, entries: Iterable[Memory]) -> None:
    if numbers := [memory.id for memory in entries]:
        session.exec(delete(MemoryRow).where(col(MemoryRow.team) == team, col(MemoryRow.id).in_(numbers)))


def remove_expired(session: Session, team: str, now: datetime) -> None:
    session.exec(delete(MemoryRow).where(col(MemoryRow.team) == team, col(MemoryRow.expires) <= now))
