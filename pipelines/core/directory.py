"""Finds the teams that a chat belongs to. Every message needs this, so it is cached for a while."""

import time
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, replace

from domain.teams import Team
from storage import chats, people, teams
from storage.database import Database

FRESH_SECONDS = 30  # another process may have learned that a chat moved


@dataclass(frozen=True, slots=True)
class _Snapshot:
    teams: dict[str, Team]
    watching: dict[str, list[str]]  # the names of teams, by chat
    taking_commands: dict[str, list[str]]  # likewise; first the teams whose review chat it is
    moves: dict[str, str]


class TeamDirectory:
    def __init__(self, db: Database) -> None:
        self._db = db
        self._cached: tuple[float, _Snapshot] | None = None

    @property
    def teams(self) -> Mapping[str, Team]:
        """The teams that the bot serves."""
        return self._snapshot().teams

    def watching(self, chat: str) -> list[str]:
        snapshot = self._snapshot()
        return snapshot.watching.get(snapshot.moves.get(chat, chat), [])

    def taking_commands(self, chat: str) -> list[str]:
        snapshot = self._snapshot()
        return snapshot.taking_commands.get(snapshot.moves.get(chat, chat), [])

    def refresh(self) -> None:
        self._cached = None

    def _snapshot(self) -> _Snapshot:
        cached = self._cached
        if cached is None or time.monotonic() - cached[0] > FRESH_SECONDS:
            cached = self._cached = time.monotonic(), self._load()
        return cached[1]

    def _load(self) -> _Snapshot:
        with self._db.read() as session:
            moves = chats.moves(session)
            found = [row.settings for row in teams.every(session) if row.first_served and row.settings.review]
            served = [with_moves(replace(team, people=people.visible_people(session, team)), moves) for team in found]
        watching, taking_commands = defaultdict(list), defaultdict(list)
        for team in served:
            taking_commands[team.review or ""].append(team.name)
        for team in served:
            for chat in team.watch:
                watching[chat].append(team.name)
            for chat in {*team.watch, *(person.group for person in team.people if person.group)} - {team.review}:
                taking_commands[chat].append(team.name)
        return _Snapshot({team.name: team for team in served}, watching, taking_commands, moves)


def with_moves(team: Team, moves: Mapping[str, str]) -> Team:
    """The team with its chats' current ids, though the config may name the old ones."""
    if not moves:
        return team
    return replace(
        team,
        watch=tuple(dict.fromkeys(moves.get(chat, chat) for chat in team.watch)),
        review=team.review and moves.get(team.review, team.review),
        people=tuple(replace(p, group=p.group and moves.get(p.group, p.group)) for p in team.people),
    )
