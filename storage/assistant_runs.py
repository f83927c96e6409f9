"""Stores the assistant's runs, each with its state and its plan. Their table is named `exchanges`."""

from dataclasses import replace
from datetime import datetime
from typing import Any

import sqlalchemy as sa
from sqlmodel import Field, Session, col, func, select, update

from domain.clock import TOLERANCE
from domain.errors import StorageError
from domain.plans import AssistantRun, RunState
from storage.columns import json_column
from storage.rows import TableRow


class AssistantRunRow(TableRow, table=True):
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


def add(session: Session, run: AssistantRun) -> AssistantRun:
    request = run.request
    row = AssistantRunRow(
        team=run.team,
        request=request.key,
        chat=request.chat.id,
        thread=run.thread,
        asker=request.sender,
        began=run.began,
        state=run.state,
        revision=run.revision,
        exchange=run,
    )
    session.add(row)
    session.flush()
    return replace(run, id=row.id or 0)


def save(session: Session, old: AssistantRun, new: AssistantRun) -> AssistantRun:
    unchanged = (col(AssistantRunRow.id) == old.id, col(AssistantRunRow.revision) == old.revision)
    statement = update(AssistantRunRow).where(*unchanged).values(state=new.state, revision=new.revision, exchange=new)
    if not session.exec(statement).rowcount:
        raise StorageError(f"Assistant run {old.id} was changed by another worker meanwhile.")
    return new


def get(session: Session, number: int) -> AssistantRun:
    query = select(col(AssistantRunRow.exchange)).where(AssistantRunRow.id == number)
    return replace(session.exec(query).one(), id=number)


def of_request(session: Session, team: str, key: str) -> AssistantRun | None:
    return next(iter(_find(session, team, AssistantRunRow.request == key, limit=1)), None)


def last_in_chat(session: Session, team: str, chat: str) -> AssistantRun | None:
    return next(iter(_find(session, team, AssistantRunRow.chat == chat, limit=1)), None)


def busy(session: Session, team: str) -> list[AssistantRun]:
    """The runs that wait for the model, newest first."""
    return _find(session, team, col(AssistantRunRow.state).in_([state for state in RunState if state.is_busy]))


def before(session: Session, run: AssistantRun, limit: int) -> list[AssistantRun]:
    """The earlier runs in the same thread, newest first."""
    same_thread = (AssistantRunRow.chat == run.request.chat.id, AssistantRunRow.thread == run.thread)
    return _find(session, run.team, *same_thread, col(AssistantRunRow.id) < run.id, limit=limit)


def begun_since(session: Session, team: str, asker: str | None, since: datetime, now: datetime) -> int:
    begun = (AssistantRunRow.began > since, AssistantRunRow.began <= now + TOLERANCE)
    theirs = (AssistantRunRow.asker == asker, AssistantRunRow.team == team, *begun)
    return session.exec(select(func.count()).select_from(AssistantRunRow).where(*theirs)).one()


def _find(session: Session, team: str, *conditions: Any, limit: int | None = None) -> list[AssistantRun]:
    query = select(AssistantRunRow.id, col(AssistantRunRow.exchange)).where(AssistantRunRow.team == team, *conditions)
    rows = session.exec(query.order_by(col(AssistantRunRow.id).desc()).limit(limit))
    return [replace(run, id=number or 0) for number, run in rows]
