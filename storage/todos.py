"""The ledger's rows. The columns beside the record are copies, there to be searched."""

from collections.abc import Collection, Iterable
from datetime import date, datetime
from typing import Any

import sqlalchemy as sa
from sqlmodel import Field, Session, SQLModel, col, or_, select

from domain.people import UNMATCHED
from domain.todos import Status, Todo, todo_number
from storage.batches import batched
from storage.columns import json_column


class TodoRow(SQLModel, table=True):
    __tablename__ = "todos"
    __table_args__ = (sa.Index("todos_by_owner", "team", "status", "owner"),)
    team: str = Field(primary_key=True)
    number: int = Field(primary_key=True)
    todo: Todo = Field(sa_column=json_column(Todo))
    status: str
    owner: str | None
    due: date | None
    last_heard: datetime


def save(session: Session, team: str, todos: Iterable[Todo]) -> None:
    for batch in batched(todos):
        query = select(TodoRow).where(TodoRow.team == team, col(TodoRow.number).in_(todo.number for todo in batch))
        rows = {row.number: row for row in session.exec(query)}
        for todo in batch:
            copies: dict[str, Any] = {
                "status": todo.status,
                "owner": todo.owner,
                "due": todo.due,
                "last_heard": todo.last_heard,
            }
            if row := rows.get(todo.number):
                row.sqlmodel_update({"todo": todo, **copies})
            else:
                session.add(TodoRow(team=team, number=todo.number, todo=todo, **copies))


def get(session: Session, team: str, todo: str) -> Todo | None:
    return by_id(session, team, [todo]).get(todo)


def by_id(session: Session, team: str, ids: Iterable[str]) -> dict[str, Todo]:
    numbers = [number for todo in ids if (number := todo_number(todo)) < 2**31]
    return {
        todo.id: todo for batch in batched(numbers) for todo in _find(session, team, col(TodoRow.number).in_(batch))
    }


def every(session: Session, team: str) -> list[Todo]:
    return _find(session, team)


def still_open(
    session: Session, team: str, *, owners: Collection[str] | None = None, due_before: date | None = None
) -> list[Todo]:
    conditions = [col(TodoRow.status) == Status.OPEN]
    if owners is not None:
        conditions.append(col(TodoRow.owner).in_(owners))
    if due_before is not None:
        conditions.append(col(TodoRow.due) < due_before)
    return _find(session, team, *conditions)


def of_unmatched_owners(session: Session, team: str) -> list[Todo]:
    """Every live message asks, so the shortlist comes from the index alone."""
    query = select(TodoRow.owner).where(TodoRow.team == team, TodoRow.status == Status.OPEN).distinct()
    unmet = [owner for owner in session.exec(query) if owner and owner.startswith(UNMATCHED)]
    return _find(session, team, col(TodoRow.owner).in_(unmet)) if unmet else []


def latest_open(session: Session, team: str, limit: int) -> list[Todo]:
    query = select(col(TodoRow.todo)).where(TodoRow.team == team, TodoRow.status == Status.OPEN)
    return list(session.exec(query.order_by(col(TodoRow.number).desc()).limit(limit)))


def open_or_heard_since(session: Session, team: str, since: datetime) -> list[Todo]:
    return _find(session, team, or_(col(TodoRow.status) == Status.OPEN, col(TodoRow.last_heard) >= since))


def maybe_citing(session: Session, team: str, message: str) -> list[Todo]:
    """The todos whose record holds this message id anywhere: a shortlist, which spares reading them all."""
    return _find(session, team, sa.type_coerce(col(TodoRow.todo), sa.Text).contains(f'"{message}"', autoescape=True))


def _find(session: Session, team: str, *conditions: sa.ColumnElement[bool]) -> list[Todo]:
    query = select(col(TodoRow.todo)).where(TodoRow.team == team, *conditions).order_by(col(TodoRow.number))
    return list(session.exec(query))
