"""What reading a message needs to know about its workspace. An export and the API each supply it."""

from collections.abc import Callable
from dataclasses import dataclass

from bot.platforms.fields import Fields
from bot.platforms.slack.users import SLACKBOT, full_name, is_bot

ANY_WORKSPACE = "https://slack.com"  # for links, when the workspace's own address is not known


@dataclass(frozen=True, slots=True)
class Workspace:
    """Look-ups by Slack's bare ids. Each gives None when it finds nothing."""

    user: Callable[[str], Fields | None]
    channel_name: Callable[[str], str | None]
    group_name: Callable[[str], str | None] = lambda _: None
    user_with_email: Callable[[str], str | None] = lambda _: None
    whole_file: Callable[[str], Fields | None] = lambda _: None
    url: str = ANY_WORKSPACE

    def user_name(self, user: str) -> str | None:
        name = full_name(self.user(user) or {})
        return name if name and name != user else None

    def is_bot(self, user: str) -> bool:
        return user in SLACKBOT or is_bot(self.user(user) or {})

    def is_person(self, user: str) -> bool:
        """Whether the user is known, and no bot."""
        return bool(self.user(user)) and not self.is_bot(user)
