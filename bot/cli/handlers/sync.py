"""Runs `weekloop sync`: previews the issues to create, asks, makes one pass and says what it did."""

import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import timedelta
from functools import partial
from pathlib import Path

from bot.cli.team_selection import unknown_team
from bot.cli.terminal import sync_prompt, sync_report
from bot.cli.terminal.screen import Screen
from bot.service.renamed_teams import refuse_renamed
from bot.wiring import wired
from config.teams_file import load_teams
from domain.clock import is_recent
from domain.errors import InputError, TokenError, WeekloopError
from domain.issue_links import LinkState
from domain.teams import Team
from domain.trackers import TrackerSettings
from pipelines.core.app import App
from pipelines.runtime.worker_monitor import running
from pipelines.tracker import backlog, syncing
from pipelines.tracker.sync_pass import state_of
from storage import issue_links, teams

LONGEST_PAUSE_SECONDS = 30  # that a tracker may ask for, and still be waited for
MOST_PAUSES = 10
IN_FLIGHT = timedelta(seconds=10)


def run_sync(name: str | None, db: str | None, config: Path | None, *, yes: bool) -> None:
    screen, configured = Screen(wrap=False), load_teams(config)
    chosen = _teams_with_tracker(configured, name)
    with wired(db) as (app, _):
        refuse_renamed(app.db, configured)
        for team in chosen:
            _prepare(app, screen, team)
        unfinished = [
            team.name for team in chosen if team.tracker and not _sync_team(app, screen, team, team.tracker, yes=yes)
        ]
    if unfinished:
        raise WeekloopError(f"The sync of {', '.join(unfinished)} is not complete. It is safe to run it again.")


def _teams_with_tracker(configured: Sequence[Team], name: str | None) -> list[Team]:
    if not configured:
        raise InputError("sync needs a config file with a [[team]]. Write one with `weekloop init`, or give --config.")
    if not (named := [team for team in configured if name in (None, team.name)]):
        raise unknown_team(name, [team.name for team in configured])
    if not (chosen := [team for team in named if team.tracker]):
        raise InputError(f'The team "{named[0].name}" has no tracker. Add a [team.tracker] table after its keys.')
    return chosen


def _prepare(app: App, screen: Screen, team: Team) -> None:
    """Check the token, and store the config's tracker and accounts. A running bot's settings are left to it."""
    try:
        app.tracker(team)
    except TokenError as missing:
        raise InputError(str(missing)) from None
    is_bot_running = bool(running(app))
    with app.db.write() as session:
        teams.add(session, team)
        row = teams.get(session, team.name, lock=True)
        if not (row.first_served and is_bot_running):
            row.settings = replace(row.settings, tracker=team.tracker, people=team.people)
        elif row.settings.tracker != team.tracker:
            raise InputError(f'The running bot has other tracker settings for "{team.name}". Restart it first.')
        if not row.last_todo and (others := [other.name for other in teams.every(session) if other.last_todo]):
            screen.warn(
                f'The team "{team.name}" has no todos, but "{others[0]}" has. To sync those, give it that name.'
            )


def _sync_team(app: App, screen: Screen, team: Team, tracker: TrackerSettings, *, yes: bool) -> bool:
    """Return whether nothing was left undone."""
    before = sync_report.snapshot(app, team.name, tracker)
    screen.say(before.view.say("sync_heading", team=team.name, tracker=tracker.title, project=tracker.project), "bold")

    def run(stages: Callable[[App, str], bool]) -> bool:
        with screen.progress(tracker.title):
            return _run_through_pauses(app, team.name, tracker, partial(stages, app, team.name))

    may_create = False
    if is_complete := run(syncing.prepare_preview):
        if screen.interactive and not yes:
            sync_prompt.ask_about_uncertain_issues(app, screen, team.name)
        may_create = _ask_to_create(app, screen, team, tracker, yes=yes)
        is_complete = run(partial(syncing.run_pass, is_asked_for=True, may_create=may_create))
        _wait_for_running_bot(app, team.name)
    after = sync_report.snapshot(app, team.name, tracker)
    return sync_report.print_report(screen, before, after, is_complete=is_complete, was_to_create=may_create)


def _ask_to_create(app: App, screen: Screen, team: Team, tracker: TrackerSettings, *, yes: bool) -> bool:
    adapter = app.tracker(team)
    with app.transaction(team.name, write=False) as tx:
        offered = backlog.backlog(tx, tracker, creates_once=bool(adapter and adapter.creates_once))
        preview, say = sync_prompt.preview(tx, offered), tx.say
    if not (offered.todos or offered.renamed):
        return False
    screen.blocks(preview)
    if not (yes or sync_prompt.confirm(screen, say, len(offered.todos))):
        return False
    with app.transaction(team.name) as tx:
        backlog.approve(tx, offered)
    return True


def _wait_for_running_bot(app: App, team: str) -> None:
    """Wait while a running bot is creating one of the issues, so that the report does not call that one uncertain."""
    while running(app):
        with app.transaction(team, write=False) as tx:
            attempts = [link.attempted for link in issue_links.in_state(tx.session, team, LinkState.CREATING)]
        if not any(attempted and is_recent(attempted, tx.now, IN_FLIGHT) for attempted in attempts):
            return
        time.sleep(0.2)


def _run_through_pauses(app: App, team: str, tracker: TrackerSettings, run: Callable[[], bool]) -> bool:
    """Run a pass, and go on with it after each short pause that the tracker asks for."""
    for _ in range(MOST_PAUSES):
        if run():
            return True
        with app.transaction(team, write=False) as tx:
            seconds = ((state_of(tx, tracker).paused_until or tx.now) - tx.now).total_seconds()
        if not 0 < seconds <= LONGEST_PAUSE_SECONDS:
            break
        time.sleep(seconds)
    return False
