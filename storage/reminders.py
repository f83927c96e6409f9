"""Stores each owner's latest reminder of a todo, who has snoozed or muted reminders, and where people want them."""

from collections.abc import Iterable
from datetime import date
from typing import Any

from sqlmodel import Field, Session, col, delete, func, select, update

from domain.deliveries import DeliveryState
from domain.todos import Status, Todo
from storage.deliveries import DeliveryRow
from storage.rows import TableRow
from storage.todos import TodoRow


class ReminderRow(TableRow, table=True):
    __tablename__ = "reminders"
    team: str = Field(primary_key=True)
    todo: int = Field(primary_key=True)
    owner: str = Field(primary_key=True)
    due: date
    sent_on: date  # the owner's day
    delivery: int
    snoozed: bool = False  # it is to come once more


class QuietRow(TableRow, table=True):
    __tablename__ = "quiet_accounts"
    team: str = Field(primary_key=True)
    account: str = Field(primary_key=True)
    until: date  # the first day with reminders again


class ChoiceRow(TableRow, table=True):
    __tablename__ = "reminder_choices"
    team: str = Field(primary_key=True)
    account: str = Field(primary_key=True)  # the one that asked, and that gets the direct messages
    direct: bool


MUTED = date(9999, 1, 1)


def latest(session: Session, team: str) -> dict[tuple[int, str], ReminderRow]:
    """The latest reminders of open todos, by the todo's number and the owner's account."""
    still_open = select(TodoRow.number).where(TodoRow.team == team, TodoRow.status == Status.OPEN)
    query = select(ReminderRow).where(ReminderRow.team == team, col(ReminderRow.todo).in_(still_open))
    return {(row.todo, row.owner): row for row in session.exec(query)}


def record(
    session: Session, team: str, todo: Todo, owner: str, sent_on: date, delivery: int, kept: Iterable[str] = ()
) -> None:
    """Record a reminder in place of the todo's earlier ones, except those of the owners in `kept`."""
    its = (col(ReminderRow.team) == team, col(ReminderRow.todo) == todo.number)
    session.exec(delete(ReminderRow).where(*its, col(ReminderRow.owner).not_in(kept)))
    copies: dict[str, Any] = {"todo": todo.number, "owner": owner, "due": todo.due}
    session.merge(ReminderRow(team=team, sent_on=sent_on, delivery=delivery, snoozed=False, **copies))


def last_delivery(session: Session, team: str, accounts: Iterable[str]) -> int | None:
    theirs = (col(ReminderRow.team) == team, col(ReminderRow.owner).in_(accounts))
    return session.exec(select(func.max(ReminderRow.delivery)).where(*theirs)).one()


def refused(session: Session, team: str) -> dict[int, str]:
    """The latest reminders that certainly did not arrive: each delivery's id, with its chat."""
    failed = (DeliveryRow.id == ReminderRow.delivery, DeliveryRow.state == DeliveryState.FAILED)
    query = select(ReminderRow.delivery, DeliveryRow.chat).where(ReminderRow.team == team, *failed)
    return dict(session.exec(query).all())


def snooze(session: Session, delivery: int, accounts: Iterable[str]) -> None:
    theirs = (col(ReminderRow.delivery) == delivery, col(ReminderRow.owner).in_(accounts))
    session.exec(update(ReminderRow).where(*theirs).values(snoozed=True))


def due_or_snoozed(session: Session, team: str, first: date, last: date) -> list[Todo]:
    """The open todos that are due in this period or whose reminder was snoozed, soonest first."""
    snoozed = select(ReminderRow.todo).where(ReminderRow.team == team, col(ReminderRow.snoozed))
    wanted = col(TodoRow.due).between(first, last) | col(TodoRow.number).in_(snoozed)
    query = select(col(TodoRow.todo)).where(TodoRow.team == team, TodoRow.status == Status.OPEN, wanted)
    return list(session.exec(query.order_by(col(TodoRow.due), col(TodoRow.number))))


def quiet_until(session: Session, team: str, accounts: Iterable[str]) -> date:
    query = select(col(QuietRow.until)).where(QuietRow.team == team, col(QuietRow.account).in_(accounts))
    return max(session.exec(query), default=date.min)


def set_quiet_until(session: Session, team: str, accounts: Iterable[str], until: date) -> None:
    for account in accounts:
        session.merge(QuietRow(team=team, account=account, until=until))


def choice(session: Session, team: str, accounts: Iterable[str]) -> ChoiceRow | None:
    query = select(ChoiceRow).where(ChoiceRow.team == team, col(ChoiceRow.account).in_(accounts))
    return session.exec(query.order_by(col(ChoiceRow.account))).first()


def set_choice(session: Session, team: str, accounts: Iterable[str], asker: str, *, direct: bool) -> None:
    session.exec(delete(ChoiceRow).where(col(ChoiceRow.team) == team, col(ChoiceRow.account).in_(accounts)))
    session.merge(ChoiceRow(team=team, account=asker, direct=direct))
