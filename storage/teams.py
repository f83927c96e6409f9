"""Stores teams with a copy of their settings, so that workers and terminal commands need no config file."""

from datetime import datetime
from typing import Any

from sqlmodel import Field, Session, col, select

from domain.teams import Team
from storage import chats
from storage.batches import insert_new
from storage.columns import json_column
from storage.rows import TableRow

EXPORTS_TEAM = "exports"  # where exports go when no config names a team


class TeamRow(TableRow, table=True):
    __tablename__ = "teams"
    name: str = Field(primary_key=True)
    settings: Team = Field(sa_column=json_column(Team))
    last_todo: int = 0
    first_served: datetime | None = None  # None for a team known only from exports
    last_slot: datetime | None = None


def add(session: Session, team: Team) -> None:
    """Add a team. One that exists already keeps its settings."""
    insert_new(session, TeamRow, [{"name": team.name, "settings": team, "last_todo": 0}])


def save(session: Session, team: Team) -> TeamRow:
    add(session, team)
    row = get(session, team.name, lock=True)
    row.settings = team
    return row


def get(session: Session, name: str, *, lock: bool = False) -> TeamRow:
    """A team's row. With `lock`, other writers of this team's ledger wait until the transaction ends."""
    return session.get_one(TeamRow, name, with_for_update={"key_share": True} if lock else None)


def of_row(session: Session, table: Any, number: int) -> str | None:
    """The team that a row belongs to, in any table with the columns `id` and `team`."""
    return session.exec(select(table.team).where(table.id == number)).first()


def every(session: Session) -> list[TeamRow]:
    return list(session.exec(select(TeamRow).order_by(col(TeamRow.name))))


def in_use(session: Session) -> list[TeamRow]:
    """The teams that hold anything. A command run on an empty database leaves an empty one behind."""
    return [row for row in every(session) if row.first_served or row.last_todo or chats.of_team(session, row.name)]
