"""Keeps one adapter open for each team that has a tracker."""

import threading

from config.settings import Settings
from domain.errors import TokenError
from domain.teams import Team
from domain.trackers import Tracker, TrackerSettings


class TrackerConnections:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._open: dict[tuple[str, TrackerSettings], Tracker] = {}
        self._lock = threading.Lock()

    def of(self, team: Team) -> Tracker | None:
        if team.tracker is None:
            return None
        from bot.trackers.registry import TRACKERS

        spec, key = TRACKERS[team.tracker.kind], (team.name, team.tracker)
        if problem := spec.token_problem(self._settings):
            raise TokenError(problem)
        with self._lock:
            if key not in self._open:
                self._open[key] = spec.connect(team.tracker, self._settings)
            return self._open[key]

    def close(self) -> None:
        for tracker in self._open.values():
            tracker.close()
