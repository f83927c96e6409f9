"""Finds the team that `weekloop init` adds a tracker to, and its people: in the config, the database and the chat."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from bot.cli.setup.prompts import Prompts
from bot.platforms.registry import PLATFORMS
from bot.wiring import existing_database
from config.settings import Settings
from config.teams_file import load_teams
from domain.errors import InputError, PlatformError
from domain.events import platform_of
from domain.people import Person
from domain.teams import Team
from storage import people as stored_people
from storage import teams
from storage.database import Database
from storage.teams import EXPORTS_TEAM


def find_team(
    ask: Prompts, path: Path, db: str | None, settings: Settings, seen: Sequence[Person] | None
) -> tuple[Team, list[Person]]:
    """`seen` are the people whom the platforms have just listed. No database is made where there is none."""
    configured = load_teams(path) if path.exists() else ()
    try:
        location = existing_database(db)
    except InputError:
        if db:
            raise
        team = _choose(ask, configured or [Team(EXPORTS_TEAM)])
        return team, stored_people.joined(team.people, _listed(ask, team, settings) if seen is None else seen)
    with closing(Database(location)) as database:
        with database.read() as session:
            stored = teams.in_use(session)
        if not configured and any(row.first_served or row.settings.people for row in stored):
            raise InputError(f"This database is used with a config, but {path} names no team. Give --config its path.")
        team = _choose(ask, configured or [row.settings for row in stored] or [Team(EXPORTS_TEAM)])
        with database.read() as session:
            # Without the tracker, so that the matches which the sync has made are shown and can be refused.
            known = list(stored_people.roster(session, replace(team, tracker=None)))
    if any(row.name == team.name for row in stored):
        return team, known
    return team, stored_people.joined(known, _listed(ask, team, settings) if seen is None else seen)


def _choose(ask: Prompts, teams: Sequence[Team]) -> Team:
    by_name = {team.name: team for team in teams}

    def read(typed: str) -> Team:
        if typed not in by_name:
            raise InputError(f"The teams are: {', '.join(by_name)}.")
        return by_name[typed]

    return teams[0] if len(teams) == 1 else ask.value(f"For which team? ({', '.join(by_name)})", read)


def _listed(ask: Prompts, team: Team, settings: Settings) -> list[Person]:
    """The people whom the team's platforms list, for a team that has read nothing yet."""
    people: list[Person] = []
    for spec in dict.fromkeys(PLATFORMS[platform_of(chat)] for chat in team.watch):
        try:
            if spec.is_enabled(settings):
                with closing(spec.connect(settings)) as connection:
                    people += connection.list_chats_and_people()[1]
        except PlatformError as error:
            ask.screen.warn(f"{spec.title}'s people cannot be listed. {error}")
    return people
