"""Who is in a watched channel. Slack lists only those present, so leavers are found by comparing with the last list."""

import json
from collections.abc import Iterable, Mapping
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

    def count(self, chat: Chat) -> None:
        """Report everyone. A list that cannot be had whole changes nothing."""
        try:
            pages = list(self.api.pages("conversations.members", channel=native_id(chat.id)))
        except PlatformError as error:
            log.info("members not listed", chat=chat.id, error=str(error))
            return
        present = {str(user) for page in pages if isinstance(users := page.get("members"), list) for user in users}
        before = self._roll(chat.id)
        self.directory.expect(present)
        for user, was_present in before.items():
            if was_present and user not in present:
                self.directory.ask_again(user)  # perhaps deactivated
        self._report(chat, dict.fromkeys(before, False) | dict.fromkeys(sorted(present), True))

    def note(self, chat: Chat, user: str, *, present: bool) -> None:
        if chat.id in self.inbox.watched("slack"):
            self._report(chat, {user: present})

    def chats_of(self, user: str) -> list[str]:
        return [chat for chat in self.inbox.watched("slack") if self._roll(chat).get(user)]

    def _report(self, chat: Chat, changes: Mapping[str, bool]) -> None:
        """Somebody who is still in another watched channel has not left."""
        gone = {user for user, present in changes.items() if not present}
        if gone:
            gone -= self._present_in(other for other in self.inbox.watched("slack") if other != chat.id)
        people = self.directory.people(changes)
        self.inbox.meet(chat, [replace(p, left=True) if native_id(p.id) in gone else p for p in people])
        self.inbox.advance(f"{chat.id}/members", json.dumps({**self._roll(chat.id), **changes}))

    def _present_in(self, chats: Iterable[str]) -> set[str]:
        return {user for chat in chats for user, present in self._roll(chat).items() if present}

    def _roll(self, chat: str) -> dict[str, bool]:
        """Everyone ever seen in the channel, and whether they still are."""
        return dict(json.loads(self.inbox.cursor(f"{chat}/members") or "{}"))
