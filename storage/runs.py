"""Stores finished digest runs. A run's key is written with its result, so running it again does nothing."""

from datetime import datetime

from sqlmodel import Field, Session, col, select

from domain.clock import TOLERANCE
from domain.proposals import Coverage, Proposal
from storage.columns import json_column, json_contains, lies_since
from storage.proposals import ProposalRow
from storage.rows import TableRow


class RunRow(TableRow, table=True):
    __tablename__ = "runs"
    id: int | None = Field(default=None, primary_key=True)
    key: str = Field(unique=True)
    team: str = Field(index=True)
    finished: datetime
    proposal: int
    coverage: Coverage = Field(sa_column=json_column(Coverage))


def by_key(session: Session, key: str) -> RunRow | None:
    return session.exec(select(RunRow).where(RunRow.key == key)).first()


def result(session: Session, key: str) -> tuple[Proposal, Coverage]:
    """A finished run's proposal, and what that run alone read."""
    query = select(col(ProposalRow.proposal), col(RunRow.coverage))
    return session.exec(query.where(RunRow.key == key, RunRow.proposal == ProposalRow.id)).one()


def latest_digest(session: Session, team: str) -> Proposal | None:
    query = select(col(ProposalRow.proposal)).where(RunRow.team == team, RunRow.proposal == ProposalRow.id)
    return session.exec(query.order_by(col(RunRow.id).desc()).limit(1)).first()


def last_with_messages(session: Session, team: str) -> Proposal | None:
    """The digest of the latest run that read anything."""
    query = select(col(ProposalRow.proposal)).where(RunRow.team == team, RunRow.proposal == ProposalRow.id)
    read_some = ~json_contains(RunRow.coverage, '"messages":0,')
    return session.exec(query.where(read_some).order_by(col(RunRow.id).desc()).limit(1)).first()


def last_finished(session: Session, team: str, now: datetime) -> datetime | None:
    query = select(RunRow.finished).where(RunRow.team == team, RunRow.finished <= now + TOLERANCE)
    return session.exec(query.order_by(col(RunRow.id).desc()).limit(1)).first()


def finished_since(session: Session, team: str, since: datetime, now: datetime) -> list[RunRow]:
    return list(session.exec(select(RunRow).where(RunRow.team == team, lies_since(RunRow.finished, since, now))))
