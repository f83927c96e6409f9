"""Stores the ledger's todos. Each is one JSON record, with some fields copied into columns for searching."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from datetime import date, datetime
from typing import Any

import sqlalchemy as sa
from sqlmodel import Field, Session, col, select

from domain.people import UNMATCHED
from domain.todos import Status, Todo, todo_number
from storage.batches import batched
from storage.columns import Json, json_column, json_contains
from storage.rows import TableRow


class TodoRow(TableRow, table=True):
    __tablename__ = "todos"
    __table_args__ = (
        sa.Index("todos_by_owner", "team", "status", "owner"),
        sa.Index("todos_by_co_owners", "team", "status", "co_owners"),
    )
    team: str = Field(primary_key=True)
    number: int = Field(primary_key=True)
    todo: Todo = Field(sa_column=json_column(Todo))
    status: str
    owner: str | None
    due: date | None
    last_heard: datetime
    co_owners: tuple[str, ...] | None = Field(default=None, sa_column=json_column(tuple[str, ...], nullable=True))


@dataclass(frozen=True, slots=True)
class TodoSummary:
    """A todo without its evidence, which is most of the cost of reading thousands to show twenty."""

    id: str
    title: str
    chat: str
    owner: str | None = None
    due: date | None = None
    status: Status = Status.OPEN
    sent_to: tuple[str, ...] = ()
    co_owners: tuple[str, ...] = ()
    done_by: tuple[str, ...] = ()

    @property
    def owners(self) -> tuple[str, ...]:
        return (self.owner, *self.co_owners) if self.owner else ()


_COPIED = ("status", "owner", "co_owners", "due", "last_heard")  # the fields of a Todo that have a column too
_IS_SHARED = col(TodoRow.co_owners).is_not(None)
_SUMMARY = sa.type_coerce(col(TodoRow.todo), Json(TodoSummary))


def save(session: Session, team: str, todos: Iterable[Todo]) -> None:
    for batch in batched(todos):
        query = select(TodoRow).where(TodoRow.team == team, col(TodoRow.number).in_(todo.number for todo in batch))
        rows = {row.number: row for row in session.exec(query)}
        for todo in batch:
            copies: dict[str, Any] = {name: getattr(todo, name) or None for name in _COPIED}
            if row := rows.get(todo.number):
                row.sqlmodel_update({"todo": todo, **copies})
            else:
                session.add(TodoRow(team=team, number=todo.number, todo=todo, **copies))


def get(session: Session, team: str, todo: str) -> Todo | None:
    return by_id(session, team, [todo]).get(todo)


def get_one(session: Session, team: str, todo: str) -> Todo:
    """A todo that is known to exist."""
    return by_id(session, team, [todo])[todo]


def by_id(session: Session, team: str, ids: Iterable[str]) -> dict[str, Todo]:
    numbers = [number for todo in ids if (number := todo_number(todo)) < 2**31]
    found = (todo for batch in batched(numbers) for todo in _find(session, team, col(TodoRow.number).in_(batch)))
    return {todo.id: todo for todo in found}


def every(session: Session, team: str) -> list[Todo]:
    return _find(session, team)


def still_open(session: Session, team: str, *, owners: Collection[str] | None = None) -> list[Todo]:
    """With `owners`, only the todos that still wait for one of these accounts."""
    return [todo for todo in _find(session, team, _is_open(owners)) if waits_for(todo, owners)]


def waits_for(todo: Todo | TodoSummary, accounts: Collection[str] | None) -> bool:
    """Whether one of the accounts owns the todo and has not ticked it. None stands for anybody or nobody."""
    return accounts is None or any(owner in accounts and owner not in todo.done_by for owner in todo.owners)


def open_summaries(
    session: Session, team: str, *, owners: Collection[str] | None = None, or_heard_since: datetime | None = None
) -> list[TodoSummary]:
    found = session.scalars(sa.select(_SUMMARY).where(col(TodoRow.team) == team, _is_open(owners, or_heard_since)))
    return [todo for todo in found if waits_for(todo, owners)]


def of_unmatched_owners(session: Session, team: str) -> list[Todo]:
    """The todos of owners known only by name. It runs for every live message, so it first checks the index alone."""
    query = select(TodoRow.owner).where(TodoRow.team == team, TodoRow.status == Status.OPEN).distinct()
    unmatched = [owner for owner in session.exec(query) if owner and owner.startswith(UNMATCHED)]
    found = _find(session, team, col(TodoRow.owner).in_(unmatched)) if unmatched else []
    if any(owner.startswith(UNMATCHED) for owner in co_owners(session, team)):
        shared = _find(session, team, _is_open(), json_contains(TodoRow.co_owners, UNMATCHED))
        found += [todo for todo in shared if todo.owner not in unmatched]
    return found


def co_owners(session: Session, team: str) -> set[str]:
    """Everyone who is an owner, other than the first, of an open todo."""
    query = select(col(TodoRow.co_owners)).where(TodoRow.team == team, _is_open(), _IS_SHARED).distinct()
    return {owner for owners in session.exec(query) for owner in owners or ()}


def latest_open(session: Session, team: str, limit: int) -> list[Todo]:
    query = select(col(TodoRow.todo)).where(TodoRow.team == team, TodoRow.status == Status.OPEN)
    return list(session.exec(query.order_by(col(TodoRow.number).desc()).limit(limit)))


def open_or_heard_since(session: Session, team: str, since: datetime) -> list[Todo]:
    return _find(session, team, _is_open(or_heard_since=since))


def maybe_citing(session: Session, team: str, message: str) -> list[Todo]:
    """The todos whose JSON holds this message id anywhere: a shortlist, which spares parsing them all."""
    return _find(session, team, json_contains(TodoRow.todo, f'"{message}"'))


def _is_open(owners: Collection[str] | None = None, or_heard_since: datetime | None = None) -> sa.ColumnElement[bool]:
    wanted = col(TodoRow.status) == Status.OPEN
    if or_heard_since:
        wanted |= col(TodoRow.last_heard) >= or_heard_since
    return wanted if owners is None else wanted & (col(TodoRow.owner).in_(owners) | _IS_SHARED)


def _find(session: Session, team: str, *conditions: sa.ColumnElement[bool]) -> list[Todo]:
    query = select(col(TodoRow.todo)).where(TodoRow.team == team, *conditions).order_by(col(TodoRow.number))
    return list(session.exec(query))
