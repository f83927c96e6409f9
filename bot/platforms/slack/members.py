"""Tracks who is in each watched channel. Slack lists only those present, so leavers are found from the last list."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, replace

import structlog

from bot.platforms.slack.api import SlackApi
from bot.platforms.slack.directory import SlackDirectory
from domain.errors import PlatformError
from domain.events import Chat, native_id
from domain.platforms import Inbox

log = structlog.get_logger()


@dataclass(frozen=True, slots=True)
class MemberTracker:
    api: SlackApi
    directory: SlackDirectory
    inbox: Inbox

    def sync(self, chat: Chat) -> None:
        """Fetch the channel's members and report them to the inbox. If the list is incomplete, nothing changes."""
        try:
            pages = list(self.api.pages("conversations.members", channel=native_id(chat.id)))
        except PlatformError as error:
            log.info("members not listed", chat=chat.id, error=str(error))
            return
        present = {str(user) for page in pages if isinstance(users := page.get("members"), list) for user in users}
        before = self._known_members(chat.id)
        self.directory.preload_users(present)
        for user, was_present in before.items():
            if was_present and user not in present:
                self.directory.refresh_user(user)  # perhaps deactivated
        self._report(chat, dict.fromkeys(before, False) | dict.fromkeys(sorted(present), True))

    def record_presence(self, chat: Chat, user: str, *, present: bool) -> None:
        if chat.id in self.inbox.watched("slack"):
            self._report(chat, {user: present})

    def chats_of(self, user: str) -> list[str]:
        return [chat for chat in self.inbox.watched("slack") if self._known_members(chat).get(user)]

    def _report(self, chat: Chat, changes: Mapping[str, bool]) -> None:
        """Tell the inbox who joined or left. Somebody who is still in another watched channel has not left."""
        gone = {user for user, present in changes.items() if not present}
        if gone:
            others = [other for other in self.inbox.watched("slack") if other != chat.id]
            gone -= {user for other in others for user, present in self._known_members(other).items() if present}
        people = self.directory.people(changes)
        self.inbox.meet(chat, [replace(p, left=True) if native_id(p.id) in gone else p for p in people])
        self.inbox.advance(f"{chat.id}/members", json.dumps({**self._known_members(chat.id), **changes}))

    def _known_members(self, chat: str) -> dict[str, bool]:
        """Everyone ever seen in the channel, and whether they still are."""
        return dict(json.loads(self.inbox.cursor(f"{chat}/members") or "{}"))
