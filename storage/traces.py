"""Stores the trace of every digest run, and of every answer that used a model."""

from datetime import datetime

import sqlalchemy as sa
from sqlmodel import Field, Session, col, func, select

from domain.traces import Step
from storage.columns import json_column, lies_since
from storage.rows import TableRow


class TraceRow(TableRow, table=True):
    __tablename__ = "traces"
    __table_args__ = (sa.Index("traces_by_time", "team", "finished"),)
    id: int | None = Field(default=None, primary_key=True)
    team: str
    kind: str  # the root step's name
    finished: datetime
    tokens: int
    root: Step = Field(sa_column=json_column(Step))


def add(session: Session, team: str, root: Step, now: datetime) -> None:
    session.add(TraceRow(team=team, kind=root.name, finished=now, tokens=root.total.tokens, root=root))


def latest(session: Session, team: str, limit: int) -> list[TraceRow]:
    query = select(TraceRow).where(TraceRow.team == team)
    return list(session.exec(query.order_by(col(TraceRow.id).desc()).limit(limit)))


def get(session: Session, team: str, number: int) -> TraceRow | None:
    return session.exec(select(TraceRow).where(TraceRow.team == team, TraceRow.id == number)).first()


def tokens_since(session: Session, team: str, kind: str, since: datetime, now: datetime) -> int:
    wanted = (TraceRow.team == team, TraceRow.kind == kind, lies_since(TraceRow.finished, since, now))
    return session.exec(select(func.sum(TraceRow.tokens)).where(*wanted)).one() or 0
