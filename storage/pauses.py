"""Stores the end of the current or latest pause of each team's digest."""

from datetime import datetime, timedelta

from sqlmodel import Field, Session

from storage.rows import TableRow

LONGEST_PAUSE = timedelta(days=90)  # and a guard against a date that was read as next year's


class PauseRow(TableRow, table=True):
    __tablename__ = "pauses"
    team: str = Field(primary_key=True)
    until: datetime


def end_of(session: Session, team: str, now: datetime) -> datetime | None:
    """None also for an end that is further off than a pause can be: the clock was wrong when it was set."""
    row = session.get(PauseRow, team)
    return row.until if row and row.until < now + LONGEST_PAUSE + timedelta(days=2) else None


def is_paused(session: Session, team: str, now: datetime) -> bool:
    return now < (end_of(session, team, now) or now)


def set_end(session: Session, team: str, until: datetime) -> None:
    session.merge(PauseRow(team=team, until=until))
