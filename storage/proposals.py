"""Stores proposals, and the changes that were set aside from them: rejected, or held for the next digest."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from datetime import datetime
from enum import StrEnum

import sqlalchemy as sa
from sqlmodel import Field, Session, col, delete, select, update

from domain.changes import Change
from domain.proposals import PROPOSAL_TRANSITIONS, Proposal, ProposalState
from storage.columns import json_column, json_contains, lies_since
from storage.rows import TableRow


class ProposalRow(TableRow, table=True):
    __tablename__ = "proposals"
    __table_args__ = (sa.Index("proposals_by_state", "team", "state"),)
    id: int | None = Field(default=None, primary_key=True)
    team: str
    state: str
    revision: int
    made: datetime
    proposal: Proposal = Field(sa_column=json_column(Proposal))


HAS_SUGGESTIONS = json_contains(ProposalRow.proposal, '"suggestions":[{')


class SetAside(StrEnum):
    REJECTED = "rejected"  # does not come back, unless a person restores it
    HELD = "held"  # joins the next digest


class SetAsideRow(TableRow, table=True):
    __tablename__ = "changes_set_aside"
    id: int | None = Field(default=None, primary_key=True)
    team: str = Field(index=True)
    proposal: int
    why: str
    change: Change = Field(sa_column=json_column(Change))


def add(session: Session, proposal: Proposal) -> Proposal:
    row = ProposalRow(
        team=proposal.team, state=proposal.state, revision=proposal.revision, made=proposal.made, proposal=proposal
    )
    session.add(row)
    session.flush()
    row.proposal = replace(proposal, id=row.id or 0)
    return row.proposal


def save(session: Session, old: Proposal, new: Proposal) -> Proposal:
    """Store `new`, provided that the row is still in `old`'s state and revision."""
    if new.state not in PROPOSAL_TRANSITIONS.get(old.state, ()):
        raise ValueError(f"A proposal cannot go from {old.state} to {new.state}.")
    unchanged = (col(ProposalRow.state) == old.state, col(ProposalRow.revision) == old.revision)
    statement = update(ProposalRow).where(col(ProposalRow.id) == old.id, *unchanged)
    if not session.exec(statement.values(state=new.state, revision=new.revision, proposal=new)).rowcount:
        raise ValueError(f"Proposal {old.id} changed while its team was locked.")
    return new


def get(session: Session, number: int) -> Proposal | None:
    return session.exec(select(col(ProposalRow.proposal)).where(ProposalRow.id == number)).first()


def in_state(session: Session, team: str, *states: ProposalState) -> list[Proposal]:
    query = select(col(ProposalRow.proposal)).where(ProposalRow.team == team, col(ProposalRow.state).in_(states))
    return list(session.exec(query.order_by(col(ProposalRow.id))))


def made_since(session: Session, team: str, since: datetime) -> list[Proposal]:
    query = select(col(ProposalRow.proposal)).where(ProposalRow.team == team, ProposalRow.made >= since)
    return list(session.exec(query.order_by(col(ProposalRow.id))))


def waiting(session: Session, team: str) -> list[Proposal]:
    return in_state(session, team, ProposalState.WAITING)


def has_early_card(session: Session, team: str, since: datetime, now: datetime) -> bool:
    early = (ProposalRow.team == team, json_contains(ProposalRow.proposal, '"early":true'))
    query = select(ProposalRow.id).where(*early, lies_since(ProposalRow.made, since, now))
    return session.exec(query.limit(1)).first() is not None


def set_aside(session: Session, proposal: Proposal, why: SetAside, changes: Iterable[Change]) -> None:
    session.add_all(SetAsideRow(team=proposal.team, proposal=proposal.id, why=why, change=change) for change in changes)


def changes_set_aside(session: Session, team: str, why: SetAside, proposal: int | None = None) -> list[Change]:
    query = select(col(SetAsideRow.change)).where(*_conditions(team, why, proposal))
    return list(session.exec(query.order_by(col(SetAsideRow.id))))


def clear_set_aside(session: Session, team: str, why: SetAside, proposal: int | None = None) -> None:
    session.exec(delete(SetAsideRow).where(*_conditions(team, why, proposal)))


def drop_held(session: Session, team: str, is_dropped: Callable[[Change], bool]) -> None:
    for row in session.exec(select(SetAsideRow).where(*_conditions(team, SetAside.HELD, None))).all():
        if is_dropped(row.change):
            session.delete(row)


def last_with_rejections(session: Session, team: str) -> int | None:
    query = select(SetAsideRow.proposal).where(*_conditions(team, SetAside.REJECTED, None))
    return session.exec(query.order_by(col(SetAsideRow.id).desc()).limit(1)).first()


def _conditions(team: str, why: SetAside, proposal: int | None) -> list[sa.ColumnElement[bool]]:
    conditions = [col(SetAsideRow.team) == team, col(SetAsideRow.why) == why]
    return conditions if proposal is None else [*conditions, col(SetAsideRow.proposal) == proposal]


def across_teams(session: Session, state: ProposalState, made_before: datetime | None = None) -> list[tuple[str, int]]:
    """The team and the id of every proposal in this state, or of the older ones."""
    query = select(ProposalRow.team, ProposalRow.id).where(ProposalRow.state == state)
    if made_before:
        query = query.where(ProposalRow.made < made_before)
    return [(team, number or 0) for team, number in session.exec(query)]
