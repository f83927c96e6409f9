"""Queries on how earlier digests were reviewed, and the todos that approvers were asked to keep or drop."""

from collections.abc import Iterable
from datetime import datetime

from sqlmodel import Field, Session, col, func, select

from domain.changes import Change
from domain.proposals import Proposal, ProposalState
from storage.batches import insert_new
from storage.columns import json_contains
from storage.deliveries import DeliveryRow
from storage.proposals import HAS_SUGGESTIONS, ProposalRow, SetAside, SetAsideRow
from storage.rows import TableRow
from storage.runs import RunRow

DECIDED = col(ProposalRow.state).in_((ProposalState.APPROVED, ProposalState.RELEASED, ProposalState.REJECTED))


class QuestionRow(TableRow, table=True):
    __tablename__ = "todos_questioned"
    team: str = Field(primary_key=True)
    todo: str = Field(primary_key=True)


def questioned(session: Session, team: str) -> set[str]:
    return set(session.exec(select(QuestionRow.todo).where(QuestionRow.team == team)))


def mark_questioned(session: Session, team: str, todos: Iterable[str]) -> None:
    insert_new(session, QuestionRow, [{"team": team, "todo": todo} for todo in todos])


def last_decided(session: Session, team: str) -> list[Proposal]:
    """The latest digests that were approved or rejected, back to the last that summed up a week. Oldest first."""
    of_runs = col(ProposalRow.id).in_(select(RunRow.proposal).where(RunRow.team == team))
    is_weekly = ~json_contains(ProposalRow.proposal, '"midweek":true')
    first = session.exec(select(func.max(ProposalRow.id)).where(of_runs, DECIDED, is_weekly)).one()
    query = select(col(ProposalRow.proposal)).where(of_runs, DECIDED, col(ProposalRow.id) >= (first or 0))
    return list(session.exec(query.order_by(col(ProposalRow.id))))


def last_shown(session: Session, team: str) -> datetime | None:
    """When the latest digest was made that has been decided, or that had nothing to decide and was posted."""
    is_posted = select(DeliveryRow.id).where(DeliveryRow.proposal == ProposalRow.id).exists()
    is_shown = DECIDED | ((col(ProposalRow.state) == ProposalState.QUIET) & is_posted)
    query = select(ProposalRow.made).where(RunRow.team == team, RunRow.proposal == ProposalRow.id, is_shown)
    return session.exec(query.order_by(col(ProposalRow.id).desc()).limit(1)).first()


def left_out_of_approved(session: Session, team: str, since: datetime, limit: int) -> list[Change]:
    """The latest changes that were left out of proposals that were otherwise approved."""
    query = select(col(SetAsideRow.change)).where(
        SetAsideRow.team == team,
        SetAsideRow.why == SetAside.REJECTED,
        SetAsideRow.proposal == ProposalRow.id,
        ProposalRow.state == ProposalState.RELEASED,
        ProposalRow.made >= since,
    )
    return list(session.exec(query.order_by(col(SetAsideRow.id).desc()).limit(limit)))


def suggestions_left_out(session: Session, team: str, since: datetime) -> list[Change]:
    """The suggestions that nobody had taken in when their digests were approved or rejected."""
    query = select(col(ProposalRow.proposal)).where(ProposalRow.team == team, ProposalRow.made >= since, DECIDED)
    return [left.change for proposal in session.exec(query.where(HAS_SUGGESTIONS)) for left in proposal.suggestions]
