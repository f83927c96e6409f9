"""The checks of `weekloop doctor`. To add one, write a function like these and list it in CHECKS."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

from bot.platforms.registry import PLATFORMS
from bot.platforms.spec import PlatformSpec
from bot.service.renamed_teams import rename_fixes
from bot.service.requirements import missing_team_settings, missing_tokens
from config.settings import Settings, load_settings
from config.teams_file import DEFAULT_PATH, load_teams
from domain.errors import InputError, WeekloopError
from domain.events import platform_of
from domain.platforms import Check
from domain.teams import Team
from storage import clock_record
from storage import teams as stored_teams
from storage.database import Database


@dataclass(frozen=True, slots=True)
class Setup:
    settings: Settings
    teams: tuple[Team, ...]  # none when the config cannot be read
    db: str


def run_checks(db: str | None, config: Path | None) -> Iterator[Check]:
    """Run every check, also after one has failed. Nothing is posted, and no waiting message is taken."""
    settings = load_settings()
    teams: tuple[Team, ...] = ()
    subject = f"Config {config or DEFAULT_PATH}"
    try:
        teams = load_teams(config)
    except InputError as error:
        yield Check(subject, str(error))
    else:
        yield Check(subject, None if teams else "No team is set up here. Run weekloop init, or give --config.")
    setup = Setup(settings, teams, db or settings.weekloop_db)
    for topic, check in CHECKS.items():
        try:
            yield from check(setup)
        except WeekloopError as error:
            yield Check(topic, str(error))


def routes(setup: Setup) -> Iterator[Check]:
    for team in setup.teams:
        if team.tracker and not (team.watch or team.review or team.approvers):
            continue  # it is known only from exports, and its config is for `weekloop sync`
        chats = (*team.watch, team.review, *(person.group for person in team.people))
        fixes = [*missing_team_settings(team), *missing_tokens(chats, setup.settings)]
        yield from _as_checks(f"{team.name}: chats and routes", fixes)


def approvers(setup: Setup) -> Iterator[Check]:
    for team in setup.teams:
        if team.approvers:
            yield from _as_checks(f"{team.name}: approvers", _approver_fixes(team))


def media(setup: Setup) -> Iterator[Check]:
    from agent.perception import screenshots, speech

    model = setup.settings.weekloop_speech_model
    for subject, problem in (
        (f"Voice notes: {model}", speech.Transcriber(model).problem()),
        ("Screenshots: Tesseract", screenshots.problem()),
    ):
        yield Check(subject, str(problem) if problem else None, essential=False)


def platform(spec: PlatformSpec, setup: Setup) -> Iterator[Check]:
    if spec.is_enabled(setup.settings):
        with closing(spec.connect(setup.settings)) as connection:
            yield from connection.checks(setup.teams)


def trackers(setup: Setup) -> Iterator[Check]:
    if teams := [team for team in setup.teams if team.tracker]:
        from bot.cli.setup.tracker_checks import tracker_checks
        from bot.wiring import wired

        with wired(setup.db, setup.settings) as (app, _):
            for team in teams:
                yield from tracker_checks(app, team)


def database(setup: Setup) -> Iterator[Check]:
    with closing(Database(setup.db)) as opened, opened.write() as session:
        stored_teams.every(session)
    yield Check(f"Database {opened.name}")


def clock(setup: Setup) -> Iterator[Check]:
    now = datetime.now(UTC)
    try:
        with closing(Database(setup.db)) as opened, opened.read() as session:
            ahead, before = clock_record.latest_future_time(session, now), clock_record.leapt_from(session, now)
    except WeekloopError:  # the database's own check reports that
        return
    subject = f"Clock: {now:%Y-%m-%d %H:%M} UTC"
    if ahead:
        fix = (
            f"The time of {ahead[1]} is stored as {ahead[0]:%Y-%m-%d %H:%M} UTC, which is in the future. "
            "Set this machine's clock if it is wrong. If it is right, it was wrong then, and digests go on as usual."
        )
        yield Check(subject, fix, essential=False)
    if before:
        fix = (
            f"The clock has leapt from {before:%Y-%m-%d}. Set it if it is wrong. "
            f"Nothing expires until the bot has run by it for {clock_record.BELIEVED_AFTER.days} days."
        )
        yield Check(subject, fix, essential=False)


def team_names(setup: Setup) -> Iterator[Check]:
    with suppress(WeekloopError), closing(Database(setup.db)) as opened:  # `database` reports a failure to open it
        yield from (Check("Team names", fix) for fix in rename_fixes(opened, setup.teams))


def model(setup: Setup) -> Iterator[Check]:
    if setup.settings.weekloop_model:
        from agent.model.service import ModelService
        from bot.cli.setup.model_window import window_check

        with closing(Database(setup.db)) as opened, closing(ModelService(setup.settings, opened)) as service:
            problem = service.problem()
            yield Check(f"Model {setup.settings.weekloop_model}", problem)
            if not problem:
                yield window_check(setup.settings, service.window.ask_server())


CHECKS: dict[str, Callable[[Setup], Iterable[Check]]] = {
    "Routes": routes,
    "Approvers": approvers,
    **{spec.title: partial(platform, spec) for spec in PLATFORMS.values()},
    "Trackers": trackers,
    "Media": media,
    "Model": model,
    "Team names": team_names,
    "Database": database,
    "Clock": clock,
}


def _approver_fixes(team: Team) -> Iterator[str]:
    for account in team.approvers:
        if account.startswith("person:"):
            yield f'The approver "{account.removeprefix("person:")}" has no account. Add accounts to that [[person]].'
        elif any(account.startswith(spec.chat_prefixes) for spec in PLATFORMS.values()):
            yield f'The approver {account} is a chat, not a person. Mention the bot with "id" to learn your account.'
    if team.review and (name := platform_of(team.review)) not in map(platform_of, team.approvers):
        yield f"No approver can press a button in {team.review}. Add an approver's {PLATFORMS[name].title} account."


def _as_checks(subject: str, fixes: Iterable[str]) -> list[Check]:
    return [Check(subject, fix) for fix in fixes] or [Check(subject)]
