"""Stores each team's draft, and when its chats were last read."""

from datetime import datetime

from sqlmodel import Field, Session, col, select

from domain.drafts import Draft
from storage.columns import json_column
from storage.rows import TableRow


class DraftRow(TableRow, table=True):
    __tablename__ = "drafts"
    team: str = Field(primary_key=True)
    draft: Draft = Field(sa_column=json_column(Draft))
    last_read: datetime | None = None


def get(session: Session, team: str) -> Draft:
    """The draft as it was saved. pipelines/todos/draft.py brings it up to date."""
    row = session.get(DraftRow, team)
    return row.draft if row else Draft()


def save(session: Session, team: str, draft: Draft) -> None:
    _row(session, team).draft = draft


def last_read(session: Session, team: str) -> datetime | None:
    return session.exec(select(col(DraftRow.last_read)).where(DraftRow.team == team)).first()


def set_last_read(session: Session, team: str, now: datetime) -> None:
    _row(session, team).last_read = now


def _row(session: Session, team: str) -> DraftRow:
    row = session.get(DraftRow, team) or DraftRow(team=team, draft=Draft())
    session.add(row)
    return row
