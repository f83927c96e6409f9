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
        return [chat for chat, members in self._members_by_chat().items() if members.get(user)]

    def _report(self, chat: Chat, changes: Mapping[str, bool]) -> None:
        """Tell the inbox who joined or left. Somebody who is still in another watched channel has not left."""
        gone = {user for user, present in changes.items() if not present}
        if gone:
            others = (members for other, members in self._members_by_chat().items() if other != chat.id)
            gone -= {user for members in others for user in gone if members.get(user)}
        people = self.directory.people(changes)
        self.inbox.meet(chat, [replace(p, left=True) if native_id(p.id) in gone else p for p in people])
        self.inbox.advance(f"{chat.id}/members", json.dumps({**self._known_members(chat.id), **changes}))

    def _members_by_chat(self) -> dict[str, dict[str, bool]]:
        """The known members of every watched channel, in one query: there may be thousands."""
        watched, listed = self.inbox.watched("slack"), self.inbox.cursors_ending("/members")
        return {chat: json.loads(members) for chat, members in listed.items() if chat in watched}

    def _known_members(self, chat: str) -> dict[str, bool]:
        """Everyone ever seen in the channel, and whether they still are."""
        return dict(json.loads(self.inbox.cursor(f"{chat}/members") or "{}"))
