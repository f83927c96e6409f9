"""Stores the links between todos and issues, and what is known of each team's tracker."""

from collections.abc import Iterable
from datetime import datetime
from typing import Any

import sqlalchemy as sa
from sqlmodel import Field, Session, col, select

from domain.issue_links import IssueLink, LinkState, TrackerState
from domain.teams import Team
from domain.todos import todo_number
from domain.trackers import TrackerSettings
from storage.batches import batched
from storage.columns import json_column, json_contains
from storage.rows import TableRow


class IssueLinkRow(TableRow, table=True):
    __tablename__ = "issue_links"
    __table_args__ = (sa.Index("issue_links_by_issue", "team", "issue_id"),)
    team: str = Field(primary_key=True)
    todo: int = Field(primary_key=True)
    link: IssueLink = Field(sa_column=json_column(IssueLink))
    state: str
    issue_id: str
    pending: bool


class TrackerRow(TableRow, table=True):
    __tablename__ = "trackers"
    team: str = Field(primary_key=True)
    state: TrackerState = Field(sa_column=json_column(TrackerState))


_HAS_ISSUE = col(IssueLinkRow.state).in_((LinkState.LINKED, LinkState.DELETED))


def save(session: Session, team: str, link: IssueLink) -> None:
    copies: dict[str, Any] = {"state": link.state, "issue_id": link.issue_id, "pending": link.pending}
    session.merge(IssueLinkRow(team=team, todo=todo_number(link.todo), link=link, **copies))


def remove(session: Session, team: str, todo: str) -> None:
    if row := session.get(IssueLinkRow, (team, todo_number(todo))):
        session.delete(row)
        session.flush()


def get(session: Session, team: str, todo: str) -> IssueLink | None:
    return by_todo(session, team, [todo]).get(todo)


def by_todo(session: Session, team: str, todos: Iterable[str]) -> dict[str, IssueLink]:
    batches = (col(IssueLinkRow.todo).in_(batch) for batch in batched(map(todo_number, todos)))
    return {link.todo: link for batch in batches for link in _find(session, team, batch)}


def by_issue(session: Session, team: str, issue_ids: Iterable[str]) -> dict[str, IssueLink]:
    """The links to these issues, by id. Those to deleted ones count, since an issue can be restored."""
    batches = (col(IssueLinkRow.issue_id).in_(batch) for batch in batched(issue_ids))
    return {link.issue_id: link for batch in batches for link in _find(session, team, batch, _HAS_ISSUE)}


def in_state(session: Session, team: str, *states: LinkState) -> list[IssueLink]:
    return _find(session, team, col(IssueLinkRow.state).in_(states))


def pending(session: Session, team: str) -> list[IssueLink]:
    return _find(session, team, _HAS_ISSUE, col(IssueLinkRow.pending).is_(True))


def refused(session: Session, team: str) -> list[IssueLink]:
    """The links whose last request the tracker refused."""
    links = _find(session, team, ~json_contains(IssueLinkRow.link, '"problem":""'))
    return [link for link in links if link.state is not LinkState.SUSPENDED]


def tracker_state(session: Session, team: Team, now: datetime) -> TrackerState | None:
    """None for a team without a tracker. What was learned of another project does not count."""
    if team.tracker is None:
        return None
    stored = last_tracker_state(session, team.name)
    if stored and stored.tracker.is_same_project(team.tracker):
        return stored.as_of(now)
    return TrackerState(team.tracker, now)


def last_tracker_state(session: Session, team: str) -> TrackerState | None:
    """The state as it was stored, perhaps under earlier settings."""
    return session.exec(select(col(TrackerRow.state)).where(TrackerRow.team == team)).first()


def save_tracker_state(session: Session, team: str, state: TrackerState) -> None:
    session.merge(TrackerRow(team=team, state=state))


def is_paused(session: Session, tracker: TrackerSettings, now: datetime) -> bool:
    """Whether the tracker has asked any team for a pause, since they all use one token."""
    states = (state.as_of(now) for state in session.exec(select(col(TrackerRow.state))))
    return any(now < (state.paused_until or now) for state in states if state.tracker.is_same_service(tracker))


def _find(session: Session, team: str, *conditions: sa.ColumnElement[bool]) -> list[IssueLink]:
    query = select(col(IssueLinkRow.link)).where(IssueLinkRow.team == team, *conditions)
    return list(session.exec(query.order_by(col(IssueLinkRow.todo))))
