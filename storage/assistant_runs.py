"""Exchanges with the model, each with its state and its plan."""

from dataclasses import replace
from datetime import datetime

import sqlalchemy as sa
from sqlmodel import Field, Session, SQLModel, col, func, select, update

from domain.errors import StorageError
from domain.plans import AssistantRun, RunState
from storage.columns import json_column


class AssistantRunRow(SQLModel, table=True):
    __tablename__ = "exchanges"
    __table_args__ = (
        sa.Index("exchanges_by_thread", "chat", "thread"),
        sa.Index("exchanges_by_asker", "asker", "began"),
    )
    id: int | None = Field(default=None, primary_key=True)
    team: str
    request: str = Field(index=True)
    chat: str
    thread: str
    asker: str | None
    began: datetime
    state: str
    revision: int
    exchange: AssistantRun = Field(sa_column=json_column(AssistantRun))


def add(session: Session, exchange: AssistantRun) -> AssistantRun:
    request = exchange.request
    row = AssistantRunRow(
        team=exchange.team,
        request=request.key,
        chat=request.chat.id,
        thread=exchange.thread,
        asker=request.sender,
        began=exchange.began,
        state=exchange.state,
        revision=exchange.revision,
        exchange=exchange,
    )
    session.add(row)
    session.flush()
    return replace(exchange, id=row.id or 0)


def save(session: Session, old: AssistantRun, new: AssistantRun) -> AssistantRun:
    unchanged = (col(AssistantRunRow.id) == old.id, col(AssistantRunRow.revision) == old.revision)
    statement = update(AssistantRunRow).where(*unchanged).values(state=new.state, revision=new.revision, exchange=new)
    if not session.exec(statement).rowcount:
        raise StorageError(f"Exchange {old.id} was changed by another worker meanwhile.")
    return new


def get(session: Session, number: int) -> AssistantRun:
    (exchange,) = _latest(session, 1, col(AssistantRunRow.id) == number)
    return exchange


def team_of(session: Session, number: int) -> str | None:
    return session.exec(select(AssistantRunRow.team).where(AssistantRunRow.id == number)).first()


def of_request(session: Session, team: str, key: str) -> AssistantRun | None:
    return next(iter(_latest(session, 1, col(AssistantRunRow.team) == team, col(AssistantRunRow.request) == key)), None)


def last_in_chat(session: Session, team: str, chat: str) -> AssistantRun | None:
    return next(iter(_latest(session, 1, col(AssistantRunRow.team) == team, col(AssistantRunRow.chat) == chat)), None)


def busy(session: Session, team: str) -> list[AssistantRun]:
    states = [state for state in RunState if state.is_busy]
    query = select(col(AssistantRunRow.exchange)).where(
        AssistantRunRow.team == team, col(AssistantRunRow.state).in_(states)
    )
    return list(session.exec(query))


def before(session: Session, exchange: AssistantRun, limit: int) -> list[AssistantRun]:
    """The earlier exchanges of its thread, newest first."""
    place = (col(AssistantRunRow.chat) == exchange.request.chat.id, col(AssistantRunRow.thread) == exchange.thread)
    return _latest(
        session, limit, *place, col(AssistantRunRow.team) == exchange.team, col(AssistantRunRow.id) < exchange.id
    )


def begun_since(session: Session, team: str, asker: str | None, since: datetime) -> int:
    theirs = (AssistantRunRow.asker == asker, AssistantRunRow.began > since, AssistantRunRow.team == team)
    return session.exec(select(func.count()).select_from(AssistantRunRow).where(*theirs)).one()


def _latest(session: Session, limit: int, *conditions: sa.ColumnElement[bool]) -> list[AssistantRun]:
    query = select(AssistantRunRow.id, col(AssistantRunRow.exchange)).where(*conditions)
    rows = session.exec(query.order_by(col(AssistantRunRow.id).desc()).limit(limit))
    return [replace(exchange, id=number or 0) for number, exchange in rows]
