"""Stores the end of the current or latest pause of each team's digest."""

from datetime import datetime

from sqlmodel import Field, Session

from storage.rows import TableRow


class PauseRow(TableRow, table=True):
    __tablename__ = "pauses"
    team: str = Field(primary_key=True)
    until: datetime


def end_of(session: Session, team: str) -> datetime | None:
    row = session.get(PauseRow, team)
    return row.until if row else None


def is_paused(session: Session, team: str, now: datetime) -> bool:
    return now < (end_of(session, team) or now)


def set_end(session: Session, team: str, until: datetime) -> None:
    session.merge(PauseRow(team=team, until=until))
