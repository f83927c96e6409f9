"""Collects what is stored about a team's sync with its tracker. It sends no request."""

from dataclasses import dataclass
from datetime import datetime

from domain.errors import TokenError
from domain.issue_links import LinkState, Trouble
from domain.trackers import TrackerKind
from pipelines.core.app import App, TeamTransaction
from pipelines.tracker.sync_pass import state_of
from storage import issue_links


@dataclass(frozen=True, slots=True)
class RefusedIssue:
    todo: str
    error: str


@dataclass(frozen=True, slots=True)
class TrackerStatus:
    kind: TrackerKind
    project: str
    last_sync: datetime | None
    trouble: Trouble | None
    links: dict[str, int]  # by state
    refused: tuple[RefusedIssue, ...]
    uncertain: tuple[str, ...]  # the todos whose issue may have been created, which a person has to settle
    held_back: tuple[str, ...]  # the todos that wait for an approver to accept that the project is public


def tracker_status(app: App, tx: TeamTransaction) -> TrackerStatus | None:
    if (tracker := tx.team.tracker) is None:
        return None
    state, links = state_of(tx, tracker), issue_links.in_state(tx.session, tx.team.name, *LinkState)
    return TrackerStatus(
        tracker.kind,
        tracker.project,
        state.synced,
        # Once a pass has run, only its result counts: this process may lack the environment of the one that syncs.
        state.trouble or (None if state.synced else _token_trouble(app, tx)),
        {each.value: sum(link.state is each for link in links) for each in LinkState},
        tuple(RefusedIssue(link.todo, link.problem) for link in links if link.problem and link.failures),
        tuple(link.todo for link in links if link.state is LinkState.UNCERTAIN),
        tuple(link.todo for link in links if link.state is LinkState.TO_CREATE and state.awaits_consent),
    )


def _token_trouble(app: App, tx: TeamTransaction) -> Trouble | None:
    try:
        app.tracker(tx.team)
    except TokenError as error:
        return Trouble(str(error), tx.now, needs_person=True)
    return None
