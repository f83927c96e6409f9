"""What a tracker declares about itself. Code outside the tracker's folder knows it only through this."""

from collections.abc import Callable
from dataclasses import dataclass

from bot.platforms.spec import Token
from config.settings import Settings
from domain.trackers import TRACKER_TITLES, Tracker, TrackerKind, TrackerSettings


@dataclass(frozen=True, slots=True)
class TrackerSpec:
    kind: TrackerKind
    tokens: tuple[Token, ...]  # it needs all of them
    connect: Callable[[TrackerSettings, Settings], Tracker]  # imports the adapter, and sends no request
    setup_steps: str  # `init` shows how to get the tokens
    secret_pattern: str  # its tokens, wherever they turn up in a log

    def token_problem(self, settings: Settings) -> str | None:
        """Why no request can be made with these settings. It names a variable, and never its value."""
        values = {token.variable: token.value(settings).strip() for token in self.tokens}
        if missing := [variable for variable, value in values.items() if not value]:
            return f"{TRACKER_TITLES[self.kind]} needs {' and '.join(missing)}. Add that to .env, and restart."
        for variable, value in values.items():
            if not (value.isascii() and value.isprintable()):  # no header can carry it
                return f"{variable} has characters that no token has. Paste it into .env again, and restart."
        return None
