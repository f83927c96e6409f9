"""Makes one pass between a team's todos and its tracker, and decides when the next is due."""

import time
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from datetime import timedelta

from domain.errors import PlatformError
from domain.issue_links import IssueLink, LinkState
from pipelines.core.app import App
from pipelines.core.jobs import Job
from pipelines.tracker import (
    config_changes,
    creating,
    looking_up,
    merging,
    polling,
    public_projects,
    trouble,
    unconfirmed,
)
from pipelines.tracker.accounts import match_people
from pipelines.tracker.sync_pass import SyncPass, state_of, update_state
from storage import issue_links

Stage = Callable[[SyncPass], None]

DESCRIBE_EVERY = timedelta(hours=6)
READ_SECONDS = 20  # that reminders wait for a slow tracker


def describe_project(run: SyncPass) -> None:
    """Store what cards need to know of the project, so that drawing one sends no request."""
    described = run.state().described
    if described is None or run.app.clock() - described >= DESCRIBE_EVERY:
        project, members = run.tracker.project(), tuple(run.tracker.members())
        with run.transaction() as tx:
            update_state(tx, run.settings, project=project, members=members, described=tx.now)
    match_people(run)


STAGES: tuple[Stage, ...] = (
    describe_project,
    config_changes.follow_config,
    looking_up.look_up_issues,
    creating.create_issues,
    polling.poll,
    polling.recheck,
    merging.merge_pending,
)


def tick(app: App) -> None:
    """Queue a pass for each team that has a tracker."""
    names = {name for name, team in app.directory.teams.items() if team.tracker}
    for team in names - app.jobs.waiting(Job.SYNC) if names else ():
        with app.transaction(team) as tx:
            tx.enqueue(Job.SYNC)


def sync(app: App, team: str) -> None:
    """The job. A failure is stored and not raised, since the next tick tries again."""
    if team not in app.jobs.waiting(Job.SYNC):  # each change queues a pass, and the last one serves them all
        run_pass(app, team)


def run_pass(app: App, team: str, *, is_asked_for: bool = False, may_create: bool = True) -> bool:
    """Run every stage, and return whether the pass was complete. If not, the team's TrackerState says why."""
    began = app.clock()

    def finish(run: SyncPass) -> None:
        with run.transaction() as tx:
            update_state(tx, run.settings, synced=began, trouble=None, failures=0, retry_at=None)

    return _run(app, team, (*STAGES, finish), is_asked_for=is_asked_for, may_create=may_create)


def prepare_preview(app: App, team: str) -> bool:
    """Learn what a preview of new issues has to say: who has an account, what is public, and what exists already."""
    stages = (describe_project, config_changes.follow_config, public_projects.read_project, unconfirmed.look_for_all)
    return _run(app, team, stages, is_asked_for=True, may_create=False)


def _run(app: App, team: str, stages: Sequence[Stage], *, is_asked_for: bool, may_create: bool) -> bool:
    try:
        if not (run := _start(app, team, is_asked_for=is_asked_for)):
            return False
        for stage in stages:
            stage(replace(run, may_create=may_create))
    except PlatformError as error:
        trouble.record_failure(app, team, error)
        return False
    return True


def read_issues(app: App, team: str, todos: Collection[str]) -> None:
    """Take the latest changes to these todos' issues into the ledger, if the tracker is well and answers quickly."""
    deadline = time.monotonic() + READ_SECONDS

    def read(run: SyncPass, link: IssueLink) -> None:
        if time.monotonic() < deadline:
            merging.read_issue(run, link)

    try:
        if todos and (run := _start(app, team)) and not run.state().trouble:
            run.for_each((link for link in run.links(LinkState.LINKED) if link.todo in todos), read)
    except Exception as error:  # whatever it is, it must not hold the reminders back
        trouble.record_failure(app, team, error)


def look_up_now(app: App, team: str) -> None:
    """Only look up the issues that people have named, for somebody who waits at the terminal."""
    _run(app, team, [looking_up.look_up_issues], is_asked_for=True, may_create=False)


def _start(app: App, team: str, *, is_asked_for: bool = False) -> SyncPass | None:
    """None for a team without a tracker, and during a pause or a back-off."""
    with app.transaction(team, write=False) as tx:
        config, settings = tx.team, tx.team.tracker
        if settings is None or issue_links.is_paused(tx.session, settings, tx.now):
            return None
        if tx.now < (state_of(tx, settings).retry_at or tx.now) and not is_asked_for:
            return None
    tracker = app.tracker(config)
    return SyncPass(app, team, settings, tracker, is_asked_for) if tracker else None
