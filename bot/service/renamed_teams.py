"""Notices a team whose name has changed in the config. Started afresh, it would send every todo a second time."""

import shlex
from collections.abc import Iterator, Sequence

from domain.errors import InputError
from domain.teams import Team
from storage import teams
from storage.database import Database


def refuse_renamed(db: Database, configured: Sequence[Team]) -> None:
    if fix := next(rename_fixes(db, configured), None):
        raise InputError(fix)


def rename_fixes(db: Database, configured: Sequence[Team]) -> Iterator[str]:
    """A fix for each new team in the config that has the chats or the tracker of one that has left it."""
    with db.read() as session:
        stored = [row for row in teams.in_use(session) if row.name != teams.EXPORTS_TEAM]
    known, named = {row.name for row in stored}, {team.name for team in configured}
    # A team that `serve` has dropped before has lost its review chat.
    gone = [row for row in stored if row.name not in named and (row.settings.review or not row.first_served)]
    for team in configured:
        if team.name not in known and (row := next((row for row in gone if _overlap(row.settings, team)), None)):
            old, new = shlex.quote(row.name), shlex.quote(team.name)
            yield (
                f'The team "{team.name}" is new, but has the chats or the tracker of "{row.name}", which is no longer '
                f"in the config. To carry its data over, run: weekloop db rename-team {old} {new}. "
                f"To start afresh, run: weekloop db retire-team {old}"
            )


def _overlap(old: Team, new: Team) -> bool:
    shares_project = bool(old.tracker and new.tracker and old.tracker.is_same_project(new.tracker))
    return shares_project or not set(old.watch).isdisjoint(new.watch) or bool(old.review and old.review == new.review)
