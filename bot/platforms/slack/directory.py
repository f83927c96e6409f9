"""A cache of Slack's users, user groups and channels, filled by look-ups as they are needed.

A failed look-up never loses a message: a word such as "@unknown" stands in for the name.
"""

import time
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from functools import partial

import structlog

from bot.platforms.fields import Fields, as_fields, as_name, as_rows
from bot.platforms.slack.api import SlackApi, SlackRefusedError
from bot.platforms.slack.users import SLACKBOT, email_of, person_of
from bot.platforms.slack.workspace import ANY_WORKSPACE, Workspace
from domain.errors import PlatformError, ThrottledError
from domain.events import Chat
from domain.people import Person

CHANNEL_TYPES = "public_channel,private_channel"
PAUSE_SECONDS = 60  # before a look-up that failed is tried again
FRESH_SECONDS = 3600  # for the list of all users; changes in between arrive as events
FEW_USERS = 20  # more than these are cheaper to list than to ask about

log = structlog.get_logger()


@dataclass(frozen=True, slots=True)
class SlackIdentity:
    user: str
    bot: str
    url: str


def chat_of(channel: Fields) -> Chat:
    channel_id = as_name(channel.get("id"))
    private = any(channel.get(flag) for flag in ("is_private", "is_group", "is_mpim"))
    return Chat(f"slack:{channel_id}", as_name(channel.get("name")) or channel_id, private=private)


class SlackDirectory:
    """Looks users and channels up by their bare ids. Threads may race to the same look-up, which is harmless."""

    def __init__(self, api: SlackApi) -> None:
        self._api = api
        self._identity: SlackIdentity | None = None
        self._users: dict[str, Fields] = {}
        self._chats: dict[str, Chat] = {}
        self._groups: dict[str, str] = {}
        self._paused_until: dict[str, float] = {}

    def identity(self) -> SlackIdentity:
        if self._identity is None:
            reply = self._api.get("auth.test")
            url = as_name(reply.get("url")) or ANY_WORKSPACE
            self._identity = SlackIdentity(as_name(reply.get("user_id")), as_name(reply.get("bot_id")), url)
        return self._identity

    def workspace(self) -> Workspace:
        look_ups = (self._user, self._channel_name, self._group_name, self._user_with_email, self._whole_file)
        return Workspace(*look_ups, url=self.identity().url)

    def person(self, user: str) -> Person | None:
        return person_of(self._user(user))

    def people(self, users: Iterable[str]) -> tuple[Person, ...]:
        return tuple(filter(None, map(self.person, dict.fromkeys(users))))

    def chat(self, channel: str, *, fresh: bool = False) -> Chat | None:
        if fresh or channel not in self._chats:
            self._look_up("conversations.info", channel, partial(self._fetch_channel, channel))
        if channel not in self._chats:
            self._look_up("conversations.list", "", self._list_channels, FRESH_SECONDS)
        return self._chats.get(channel)

    def update_user(self, user: Fields) -> None:
        self._users[as_name(user.get("id"))] = user

    def preload_users(self, users: Collection[str]) -> None:
        """List all users at once if many of these are not cached yet."""
        if sum(user not in self._users for user in users) > FEW_USERS:
            self._look_up("users.list", "", partial(self._list_users, wait_if_throttled=True), FRESH_SECONDS)

    def refresh_user(self, user: str) -> None:
        self._look_up("users.info", user, partial(self._fetch_user, user))

    def clear(self) -> None:
        """Drop the cached users, whose changes may have been missed while offline."""
        self._users, self._paused_until = {}, {}

    def _user(self, user: str) -> Fields:
        if user in SLACKBOT:
            return {"id": user, "name": "Slackbot"}
        if user and user not in self._users:
            self.refresh_user(user)
        if user and user not in self._users:
            self._look_up("users.list", "", partial(self._list_users, wait_if_throttled=False), FRESH_SECONDS)
        return self._users.get(user, {})

    def _user_with_email(self, address: str) -> str | None:
        self._look_up("users.list", "", partial(self._list_users, wait_if_throttled=False), FRESH_SECONDS)
        return next((user_id for user_id, user in list(self._users.items()) if email_of(user) == address), None)

    def _group_name(self, group: str) -> str | None:
        if group not in self._groups:
            self._look_up("usergroups.list", "", self._list_groups, FRESH_SECONDS)
        return self._groups.get(group)

    def _whole_file(self, file: str) -> Fields | None:
        try:
            return as_fields(self._api.get("files.info", file=file).get("file"))
        except PlatformError as error:  # the file counts as unread, until a pull brings it whole
            log.info("slack look-up failed", method="files.info", error=str(error))
            return None

    def _channel_name(self, channel: str) -> str | None:
        """A public channel's name. A private one's is withheld from readers of other channels."""
        chat = self.chat(channel)
        return chat.name if chat and not chat.private else None

    def _look_up(self, method: str, subject: str, fetch: Callable[[], None], pause_seconds: float = 0) -> None:
        """Call `fetch` unless it is paused. A success pauses it for `pause_seconds`, and a failure for a while."""
        key = f"{method} {subject}"
        if time.monotonic() < max(self._paused_until.get(method, 0), self._paused_until.get(key, 0)):
            return
        try:
            fetch()
        except PlatformError as error:
            log.info("slack look-up failed", method=method, error=str(error))
            only_this = isinstance(error, SlackRefusedError) and error.code.endswith(("_not_found", "_not_visible"))
            key = key if only_this else method
            pause_seconds = error.seconds if isinstance(error, ThrottledError) else PAUSE_SECONDS
        if pause_seconds:
            self._paused_until[key] = time.monotonic() + pause_seconds

    def _fetch_user(self, user: str) -> None:
        self._users[user] = as_fields(self._api.get("users.info", user=user).get("user"))

    def _list_users(self, *, wait_if_throttled: bool) -> None:
        for page in self._api.pages("users.list", wait_if_throttled=wait_if_throttled):
            for user in as_rows(page.get("members")):
                self.update_user(user)

    def _list_groups(self) -> None:
        for group in as_rows(self._api.get("usergroups.list").get("usergroups")):
            self._groups[as_name(group.get("id"))] = as_name(group.get("handle") or group.get("name"))

    def _fetch_channel(self, channel: str) -> None:
        row = as_fields(self._api.get("conversations.info", channel=channel).get("channel"))
        self._chats[channel] = chat_of({**row, "id": channel})

    def _list_channels(self) -> None:
        for page in self._api.pages("conversations.list", wait_if_throttled=False, types=CHANNEL_TYPES):
            self._chats |= {as_name(row.get("id")): chat_of(row) for row in as_rows(page.get("channels"))}
