"""The checks of `weekloop doctor` on a team's tracker. They only read, and the bot runs even if they fail."""

from collections.abc import Iterator, Sequence

from bot.cli.terminal.status_report import sync_problems
from domain.account_matching import propose_matches
from domain.errors import PlatformError, RefusedError
from domain.issue_links import TrackerState
from domain.people import Person
from domain.platforms import Check
from domain.teams import Team
from domain.trackers import Member, TrackerSettings
from pipelines.core.app import App
from pipelines.runtime.tracker_status import tracker_status
from storage import issue_links, people, teams


def tracker_checks(app: App, team: Team) -> Iterator[Check]:
    with app.db.read() as session:
        state = issue_links.tracker_state(session, team, app.clock())
        stored = {row.name: row.settings.tracker for row in teams.every(session)}.get(team.name)
        everyone = list(people.roster(session, team))
    if team.tracker is None or state is None:
        return
    yield from _live_checks(app, team, team.tracker, state, everyone)
    if stored and stored.is_same_project(team.tracker) and (state.synced or state.trouble):
        with app.transaction(team.name, write=False) as tx:
            status = tracker_status(app, tx)
        subject, problems = f"{team.name}: last sync", sync_problems(status) if status else []
        yield from [Check(subject, problem, essential=False) for problem in problems] or [Check(subject)]


def _live_checks(
    app: App, team: Team, settings: TrackerSettings, state: TrackerState, everyone: Sequence[Person]
) -> Iterator[Check]:
    subject = f"{team.name}: {settings.title} {settings.project}"
    if state.paused_until and app.clock() < state.paused_until:
        yield Check(subject, f"Not tested, since {settings.title} has asked for a pause. Try later.", essential=False)
        return
    try:
        if (tracker := app.tracker(team)) is None:
            return
        project, members = tracker.project(), tracker.members()
    except PlatformError as error:
        yield Check(subject, str(error), essential=isinstance(error, RefusedError))
        return
    yield Check(f"{subject} (public)" if project.is_public else subject)
    subject, fixes = f"{team.name}: accounts in {settings.title}", _account_fixes(team, settings, everyone, members)
    yield from [Check(subject, fix, essential=False) for fix in fixes] or [Check(subject)]


def _account_fixes(
    team: Team, settings: TrackerSettings, everyone: Sequence[Person], members: Sequence[Member]
) -> Iterator[str]:
    configured, known = {person.id for person in team.people}, {member.account for member in members}
    likeliest = {match.person.id: match.member.account for match in reversed(propose_matches(everyone, members))}
    for person in (person for person in everyone if person.id in configured and not person.left):
        if (account := person.tracker_account(settings.kind)) is None:
            guess = f" It may be {likeliest[person.id]}." if person.id in likeliest else ""
            yield f"{person.name} has none, so their issues stay unassigned.{guess} Run weekloop init --tracker."
        elif account not in known:
            yield f"{person.name}'s {account} cannot be given issues in {settings.project}. Is it right?"
