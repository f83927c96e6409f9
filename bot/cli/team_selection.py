"""Opens the database and works out which team, or which person, a command is about."""

import sys
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from bot.service.renamed_teams import refuse_renamed
from bot.wiring import existing_database, wired
from config.teams_file import load_teams
from domain.errors import InputError
from domain.people import Person
from domain.teams import Team
from pipelines.core.app import App
from storage import teams
from storage.teams import EXPORTS_TEAM


def choose_team(app: App, configured: Sequence[Team], name: str | None, exported: Collection[str] = ()) -> Team:
    """The team named, or the one that watches the exported chats, or the only one. The config outranks the database."""
    with app.db.read() as session:
        stored = teams.in_use(session)
    if name is None or name in (team.name for team in configured):  # the old team can still be looked at by name
        refuse_renamed(app.db, configured)
    known = {row.name: row.settings for row in stored} | {team.name: team for team in configured}
    if name is not None:
        if name in known or exported or name == EXPORTS_TEAM:
            return known.get(name) or Team(name)
        raise unknown_team(name, known)
    candidates = list(configured) or [row.settings for row in stored if row.first_served] or list(known.values())
    candidates = [team for team in candidates if set(team.watch) & set(exported)] or candidates
    if len(candidates) > 1:
        raise InputError(f"There are several teams. Add --team with one of: {', '.join(t.name for t in candidates)}.")
    return candidates[0] if candidates else Team(EXPORTS_TEAM)


def unknown_team(name: str | None, known: Collection[str]) -> InputError:
    return InputError(f'There is no team "{name}". The teams are: {", ".join(known) or "none yet"}.')


@contextmanager
def open_team(
    db: str | None, config: Path | None, name: str | None, *, may_be_empty: bool = False
) -> Iterator[tuple[App, str]]:
    """Open the database and yield the App and the team's name, for a command that runs no workflow."""
    configured = load_teams(config)
    with wired(db) as (app, _):
        team = choose_team(app, configured, name)
        with app.db.write() as session:
            teams.add(session, team)
            row = teams.get(session, team.name)
            if team.tracker and not row.first_served:  # no `serve` will store it for a team of exports
                row.settings = replace(row.settings, tracker=team.tracker)
            if not may_be_empty and not teams.in_use(session):
                print(f"weekloop: Nothing has been read into {app.db.name} yet. Is --db right?", file=sys.stderr)
        yield app, team.name


@contextmanager
def open_person(db: str | None, config: Path | None, words: Sequence[str]) -> Iterator[tuple[App, Person]]:
    """Open an existing database and yield the App and the person whom the words name."""
    from pipelines.privacy import persons

    configured = load_teams(config)
    with wired(existing_database(db)) as (app, _):
        with app.db.read() as session:
            person = persons.find(session, " ".join(words), configured)
        yield app, person
