"""Finds what a config lacks before it can be served. `serve` stops at the first problem, and `doctor` lists all."""

from collections.abc import Iterable, Iterator

from bot.platforms.registry import PLATFORMS
from bot.trackers.registry import TRACKERS
from config.settings import Settings
from domain.events import platform_of
from domain.teams import Team


def missing_team_settings(team: Team) -> Iterator[str]:
    if not team.watch:
        yield f'The team "{team.name}" watches no chat. Add watch = ["slack:C0123"].'
    elif not team.review:
        yield f'The team "{team.name}" watches several chats, so say where its digest goes: add review.'
    if not team.approvers:
        yield f'The team "{team.name}" has no approvers, so nothing could be sent. Add approvers.'


def missing_tracker_token(team: Team, settings: Settings) -> str | None:
    """`serve` starts without it, since only the sync has to wait."""
    return TRACKERS[team.tracker.kind].token_problem(settings) if team.tracker else None


def missing_tokens(chats: Iterable[str | None], settings: Settings) -> Iterator[str]:
    one_of_each = {platform_of(chat): chat for chat in chats if chat}
    for platform, chat in one_of_each.items():
        for variable in PLATFORMS[platform].missing_tokens(settings):
            yield f"{chat} needs {variable}. Set it in the environment or in .env."
