"""Which teams a chat belongs to. Every message asks, so the answer is kept in memory for a while."""

import time
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from domain.teams import Team
from storage import chats, people, teams
from storage.database import Database

FRESH_SECONDS = 30  # another process may have learned that a chat moved


@dataclass
class _Snapshot:
    teams: dict[str, Team] = field(default_factory=dict)
    watchers: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    command_teams: dict[str, list[str]] = field(
        default_factory=lambda: defaultdict(list)
    )  # of commands; reviewers first
    moves: dict[str, str] = field(default_factory=dict)


class TeamDirectory:
    def __init__(self, db: Database) -> None:
        self._db = db
        self._cached: tuple[float, _Snapshot] | None = None

    @property
    def teams(self) -> Mapping[str, Team]:
        """The teams that the bot serves."""
        return self._listing().teams

    def watching(self, chat: str) -> list[str]:
        listing = self._listing()
        return listing.watchers.get(listing.moves.get(chat, chat), [])

    def taking_commands(self, chat: str) -> list[str]:
        listing = self._listing()
        return listing.command_teams.get(listing.moves.get(chat, chat), [])

    def refresh(self) -> None:
        self._cached = None

    def _listing(self) -> _Snapshot:
        cached = self._cached
        if cached is None or time.monotonic() - cached[0] > FRESH_SECONDS:
            cached = self._cached = time.monotonic(), self._load()
        return cached[1]

    def _load(self) -> _Snapshot:
        with self._db.read() as session:
            listing = _Snapshot(moves=chats.moves(session))
            rows = [row for row in teams.every(session) if row.first_served and row.settings.review]
            served = [replace(row.settings, people=people.visible_people(session, row.settings)) for row in rows]
        listing.teams = {team.name: with_moves(team, listing.moves) for team in served}
        for team in listing.teams.values():
            listing.command_teams[team.review or ""].append(team.name)
        for team in listing.teams.values():
            for chat in team.watch:
                listing.watchers[chat].append(team.name)
            for chat in {*team.watch, *(person.group for person in team.people if person.group)} - {team.review}:
                listing.command_teams[chat].append(team.name)
        return listing


def with_moves(team: Team, moves: Mapping[str, str]) -> Team:
    """The team under its chats' present ids, though the config may name the old ones."""
    if not moves:
        return team
    return replace(
        team,
        watch=tuple(dict.fromkeys(moves.get(chat, chat) for chat in team.watch)),
        review=team.review and moves.get(team.review, team.review),
        people=tuple(replace(p, group=p.group and moves.get(p.group, p.group)) for p in team.people),
    )
