"""What a config needs before it can be served. `serve` refuses the first lack, and `doctor` lists them all."""

from collections.abc import Iterable, Iterator

from config.settings import Settings
from domain.events import platform_of
from domain.teams import Team

TOKENS = {"slack": ("slack_bot_token", "slack_app_token"), "telegram": ("telegram_bot_token",)}


def missing_team_settings(team: Team) -> Iterator[str]:
    if not team.watch:
        yield f'The team "{team.name}" watches no chat. Add watch = ["slack:C0123"].'
    elif not team.review:
        yield f'The team "{team.name}" watches several chats, so say where its digest goes: add review.'
    if not team.approvers:
        yield f'The team "{team.name}" has no approvers, so nothing could be sent. Add approvers.'


def missing_tokens(chats: Iterable[str | None], settings: Settings) -> Iterator[str]:
    one_of_each = {platform_of(chat): chat for chat in chats if chat}
    for platform, chat in one_of_each.items():
        for name in TOKENS[platform]:
            if getattr(settings, name) is None:
                yield f"{chat} needs {name.upper()}. Set it in the environment or in .env."
