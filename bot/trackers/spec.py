"""What a tracker declares about itself. Code outside the tracker's folder knows it only through this."""

from collections.abc import Callable
from dataclasses import dataclass

from bot.platforms.spec import Token
from config.settings import Settings
from domain.trackers import Tracker, TrackerKind, TrackerSettings


@dataclass(frozen=True, slots=True)
class TrackerSpec:
    kind: TrackerKind
    tokens: tuple[Token, ...]  # it needs all of them
    connect: Callable[[TrackerSettings, Settings], Tracker]  # imports the adapter, and sends no request
    setup_steps: str  # `init` shows how to get the tokens
    secret_pattern: str  # its tokens, wherever they turn up in a log
