"""Makes one pass between a team's todos and its tracker, and decides when the next is due."""

from collections.abc import Callable
from datetime import timedelta

from domain.errors import PlatformError, RefusedError, ThrottledError
from domain.issue_links import Trouble
from domain.trackers import TrackerSettings
from pipelines.core.app import App, TeamTransaction
from pipelines.core.jobs import Job
from pipelines.tracker.accounts import match_people
from pipelines.tracker.sync_pass import SyncPass, back_off, state_of, update_state

DESCRIBE_EVERY = timedelta(hours=6)


def describe_project(run: SyncPass) -> None:
    """Store what cards need to know of the project, so that drawing one sends no request."""
    described = run.state().described
    if described is None or run.app.clock() - described >= DESCRIBE_EVERY:
        project, members = run.tracker.project(), tuple(run.tracker.members())
        with run.transaction() as tx:
            update_state(tx, run.settings, project=project, members=members, described=tx.now)
    match_people(run)


STAGES: tuple[Callable[[SyncPass], None], ...] = (
    describe_project,
    # Issues are created here, before the stages that bring linked ones in step.
)


def tick(app: App) -> None:
    """Queue a pass for each team that has a tracker."""
    names = {name for name, team in app.directory.teams.items() if team.tracker}
    for team in names - app.jobs.waiting(Job.SYNC) if names else ():
        with app.transaction(team) as tx:
            tx.enqueue(Job.SYNC)


def sync(app: App, team: str) -> None:
    """The job. A failure is stored and not raised, since the next tick tries again."""
    run_pass(app, team)


def run_pass(app: App, team: str, *, is_asked_for: bool = False) -> bool:
    """Run every stage, and return whether the pass was complete. If not, the team's TrackerState says why."""
    with app.transaction(team, write=False) as tx:
        config, began = tx.team, tx.now
        if (settings := config.tracker) is None:
            return False
        state = state_of(tx, settings)
    if any(until and began < until for until in (state.paused_until, None if is_asked_for else state.retry_at)):
        return False
    try:
        if tracker := app.tracker(config):
            for stage in STAGES:
                stage(SyncPass(app, team, settings, tracker, is_asked_for))
    except PlatformError as error:
        with app.transaction(team) as tx:
            _record_failure(tx, settings, error)
        return False
    with app.transaction(team) as tx:
        update_state(tx, settings, synced=began, trouble=None, failures=0, retry_at=None)
    return True


def _record_failure(tx: TeamTransaction, settings: TrackerSettings, error: PlatformError) -> None:
    state = state_of(tx, settings)
    trouble = Trouble(str(error), state.trouble.since if state.trouble else tx.now, isinstance(error, RefusedError))
    if isinstance(error, ThrottledError):
        update_state(tx, settings, trouble=trouble, paused_until=tx.now + timedelta(seconds=error.seconds))
    else:
        failures = state.failures + 1
        update_state(tx, settings, trouble=trouble, failures=failures, retry_at=tx.now + back_off(failures))
