"""Stores the accounts that asked to be forgotten. One row applies to every team."""

from collections.abc import Collection
from datetime import datetime

from sqlmodel import Field, Session, col, select, update

from domain.clock import TOLERANCE
from storage.rows import TableRow


class OptOutRow(TableRow, table=True):
    __tablename__ = "opt_outs"
    account: str = Field(primary_key=True)
    asked: datetime
    actor: str  # one of the person's accounts, or "terminal"
    erased: datetime | None = None  # when an erasure last ran to its end
    resumed: datetime | None = None

    def covers(self, said: datetime) -> bool:
        """Whether a message of this time may not be stored. Opting in again does not bring back earlier ones."""
        return self.resumed is None or said < self.resumed


def add(session: Session, accounts: Collection[str], actor: str, now: datetime) -> None:
    for account in accounts:
        session.merge(OptOutRow(account=account, asked=now, actor=actor, erased=None, resumed=None))


def every(session: Session) -> dict[str, OptOutRow]:
    return {row.account: row for row in session.exec(select(OptOutRow))}


def mark_erased(session: Session, accounts: Collection[str], now: datetime) -> None:
    session.exec(update(OptOutRow).where(col(OptOutRow.account).in_(accounts)).values(erased=now))


def resume(session: Session, accounts: Collection[str], now: datetime) -> bool:
    """Opt these accounts in again. False when none of them was opted out."""
    resumed = col(OptOutRow.resumed)  # in the future if the clock was ahead, and then they are still not read
    standing = (col(OptOutRow.account).in_(accounts), resumed.is_(None) | (resumed > now + TOLERANCE))
    return bool(session.exec(update(OptOutRow).where(*standing).values(resumed=now)).rowcount)
