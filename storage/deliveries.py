"""The outbox: every message that the bot sends is a row here first."""

from collections.abc import Iterable
from datetime import datetime, timedelta
from typing import Any

import sqlalchemy as sa
from sqlmodel import Field, Session, and_, col, delete, or_, select, update

from domain.cards import Card
from domain.clock import TOLERANCE
from domain.deliveries import DELIVERY_TRANSITIONS, Assignment, Delivery, DeliveryState, Purpose, Reason
from domain.events import Event
from domain.platforms import Address
from domain.todos import todo_id, todo_number
from storage.batches import batched
from storage.columns import json_column
from storage.rows import TableRow


class DeliveryRow(TableRow, table=True):
    __tablename__ = "deliveries"
    __table_args__ = (
        sa.Index("deliveries_by_state", "state", "chat"),
        sa.Index("deliveries_by_message", "chat", "message"),
    )
    id: int | None = Field(default=None, primary_key=True)
    team: str | None
    key: str = Field(unique=True)
    purpose: str
    chat: str
    reply_to: str | None
    topic: str | None
    card: Card = Field(sa_column=json_column(Card))
    state: str
    made: datetime
    not_before: datetime
    proposal: int | None = Field(default=None, index=True)
    page: int = 0
    version: int = 0
    shown_version: int = 0
    message: str | None = None
    error: str | None = None
    attempts: int = 0
    attempted: datetime | None = None

    def as_delivery(self) -> Delivery:
        return Delivery(
            id=self.id or 0,
            team=self.team,
            key=self.key,
            purpose=Purpose(self.purpose),
            address=Address(self.chat, self.reply_to, self.topic),
            card=self.card,
            state=DeliveryState(self.state),
            message=self.message,
            error=self.error,
            proposal=self.proposal,
            page=self.page,
            version=self.version,
            attempts=self.attempts,
            attempted=self.attempted,
            not_before=self.not_before,
        )


class AssignmentRow(TableRow, table=True):
    __tablename__ = "assignments"
    __table_args__ = (sa.Index("assignments_by_todo", "team", "todo"),)
    id: int | None = Field(default=None, primary_key=True)
    delivery: int = Field(index=True)
    team: str
    todo: int
    owner: str
    reason: str


UNSENT = col(DeliveryRow.state).in_((DeliveryState.PENDING, DeliveryState.SENDING))
OUTDATED = and_(
    col(DeliveryRow.state) == DeliveryState.SENT,
    col(DeliveryRow.message).is_not(None),
    col(DeliveryRow.version) > col(DeliveryRow.shown_version),
)


def add(
    session: Session, team: str | None, key: str, purpose: Purpose, to: Address, card: Card, now: datetime, **more: Any
) -> Delivery:
    place = {"chat": to.chat, "reply_to": to.reply_to, "topic": to.topic}
    columns: dict[str, Any] = {"state": DeliveryState.PENDING, "made": now, "not_before": now, **place, **more}
    row = DeliveryRow(team=team, key=key, purpose=purpose, card=card, **columns)
    session.add(row)
    session.flush()
    return row.as_delivery()


def set_state(session: Session, delivery: Delivery, state: DeliveryState, **columns: Any) -> bool:
    """Change the state, unless somebody else has since this record was read."""
    if state not in DELIVERY_TRANSITIONS.get(delivery.state, ()):
        raise ValueError(f"A delivery cannot go from {delivery.state} to {state}.")
    unchanged = (
        col(DeliveryRow.state) == delivery.state,
        col(DeliveryRow.attempts) == delivery.attempts,
        col(DeliveryRow.chat) == delivery.address.chat,
    )
    statement = update(DeliveryRow).where(col(DeliveryRow.id) == delivery.id, *unchanged)
    return bool(session.exec(statement.values(state=state, **columns)).rowcount)


def set_columns(session: Session, delivery: Delivery, **columns: Any) -> None:
    session.exec(update(DeliveryRow).where(col(DeliveryRow.id) == delivery.id).values(**columns))


def replace_card(session: Session, delivery: Delivery, card: Card, page: int) -> None:
    set_columns(session, delivery, card=card, page=page, version=col(DeliveryRow.version) + 1)


def readdress(session: Session, old_chat: str, new_chat: str) -> None:
    """Give a chat's unsent messages its new id. Others keep the old one: their ids mean nothing in the new chat."""
    unsent = col(DeliveryRow.state).in_((DeliveryState.PENDING, DeliveryState.FAILED))
    statement = update(DeliveryRow).where(col(DeliveryRow.chat) == old_chat, unsent)
    session.exec(statement.values(chat=new_chat, reply_to=None))


def get(session: Session, number: int) -> Delivery | None:
    return _first(session, col(DeliveryRow.id) == number)


def by_key(session: Session, key: str) -> Delivery | None:
    return _first(session, col(DeliveryRow.key) == key)


def by_message(session: Session, chat: str, message: str) -> Delivery | None:
    return _first(session, col(DeliveryRow.chat) == chat, col(DeliveryRow.message) == message)


def replied_to(session: Session, event: Event) -> Delivery | None:
    """The bot's message that an event replies to, if any."""
    return by_message(session, event.chat, event.reply_to) if event.reply_to else None


def of_proposal(session: Session, proposal: int, purpose: Purpose) -> list[Delivery]:
    return _find(session, col(DeliveryRow.proposal) == proposal, col(DeliveryRow.purpose) == purpose)


def in_state(session: Session, team: str, *states: DeliveryState) -> list[Delivery]:
    return _find(session, col(DeliveryRow.state).in_(states), col(DeliveryRow.team) == team)


def teams_with(session: Session, purpose: Purpose, *states: DeliveryState) -> list[str]:
    query = select(DeliveryRow.team).where(col(DeliveryRow.state).in_(states), DeliveryRow.purpose == purpose)
    return [team for team in session.exec(query.distinct()) if team]


def count_by_state(session: Session) -> dict[str, int]:
    return dict(session.exec(select(DeliveryRow.state, sa.func.count()).group_by(DeliveryRow.state)).all())


def next_unsent(session: Session, chat: str) -> Delivery | None:
    return _first(session, col(DeliveryRow.chat) == chat, UNSENT)


def next_outdated(session: Session, chat: str, now: datetime) -> Delivery | None:
    return _first(session, col(DeliveryRow.chat) == chat, OUTDATED, col(DeliveryRow.not_before) <= now)


def chats_with_work(session: Session, now: datetime) -> list[str]:
    query = select(DeliveryRow.chat).where(or_(UNSENT, OUTDATED), DeliveryRow.not_before <= now)
    return list(session.exec(query.distinct()))


def misdated(session: Session, now: datetime, longest_wait: timedelta) -> list[Delivery]:
    """The messages and edits that wait for a time which only a clock running ahead can have set."""
    untried = and_(col(DeliveryRow.attempts) == 0, col(DeliveryRow.not_before) > now + TOLERANCE)
    too_late = col(DeliveryRow.not_before) > now + longest_wait + TOLERANCE
    return _find(session, or_(UNSENT, OUTDATED), or_(untried, too_late))


def set_assignments(session: Session, team: str, delivery: int, assignments: Iterable[Assignment]) -> None:
    """Record which todos a delivery shows, in place of any that it showed before."""
    session.exec(delete(AssignmentRow).where(col(AssignmentRow.delivery) == delivery))
    session.add_all(
        AssignmentRow(delivery=delivery, team=team, todo=todo_number(a.todo), owner=a.owner, reason=a.reason)
        for a in assignments
    )


def assignments_of(session: Session, delivery: int) -> list[Assignment]:
    query = select(AssignmentRow).where(AssignmentRow.delivery == delivery).order_by(col(AssignmentRow.id))
    return [Assignment(todo_id(row.todo), row.owner, Reason(row.reason)) for row in session.exec(query)]


def showing_todos(session: Session, team: str, todos: Iterable[str]) -> list[Delivery]:
    """The deliveries that show any of these todos."""
    found: dict[int, Delivery] = {}
    for numbers in batched(map(todo_number, todos)):
        ids = select(AssignmentRow.delivery).where(AssignmentRow.team == team, col(AssignmentRow.todo).in_(numbers))
        found |= {delivery.id: delivery for delivery in _find(session, col(DeliveryRow.id).in_(ids))}
    return list(found.values())


def _find(session: Session, *conditions: sa.ColumnElement[bool], limit: int | None = None) -> list[Delivery]:
    query = select(DeliveryRow).where(*conditions).order_by(col(DeliveryRow.id)).limit(limit)
    return [row.as_delivery() for row in session.exec(query.execution_options(populate_existing=True))]


def _first(session: Session, *conditions: sa.ColumnElement[bool]) -> Delivery | None:
    return next(iter(_find(session, *conditions, limit=1)), None)
