"""The audit log: who did what, and when. The rows that name a todo are its history."""

from datetime import datetime

import sqlalchemy as sa
from sqlmodel import Field, Session, col, select

from domain.changes import Differences
from domain.todos import todo_number
from storage.columns import json_column
from storage.rows import TableRow


class AuditRow(TableRow, table=True):
    __tablename__ = "audit"
    __table_args__ = (sa.Index("audit_by_todo", "team", "todo"),)
    id: int | None = Field(default=None, primary_key=True)
    team: str
    time: datetime
    actor: str  # an account, or "terminal"
    act: str
    proposal: int | None = None
    todo: int | None = None
    altered: Differences = Field(default_factory=dict, sa_column=json_column(Differences))


def entries(session: Session, team: str, *acts: str, since: datetime | None = None) -> list[AuditRow]:
    """The team's rows of these acts, or of all when none is named. Oldest first."""
    query = select(AuditRow).where(AuditRow.team == team)
    if acts:
        query = query.where(col(AuditRow.act).in_(acts))
    if since:
        query = query.where(AuditRow.time >= since)
    return list(session.exec(query.order_by(col(AuditRow.id))))


def history(session: Session, team: str, todo: str) -> list[AuditRow]:
    query = select(AuditRow).where(AuditRow.team == team, AuditRow.todo == todo_number(todo))
    return list(session.exec(query.order_by(col(AuditRow.id))))
