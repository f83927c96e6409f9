"""Catches up on a watched channel.

History omits thread replies and has no "changed since". So a pull scans the parents of a whole look-back, and
reads a thread again only when its parent shows other replies than it did last time.
"""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from datetime import timedelta
from decimal import Decimal

from bot.platforms.fields import Fields, as_rows, as_time
from bot.platforms.slack.api import BAD_TOKEN, NOT_INVITED, SlackApi, SlackRefusedError
from bot.platforms.slack.directory import SlackDirectory
from bot.platforms.slack.incoming import parse_incoming
from bot.platforms.slack.members import MemberTracker
from domain.errors import PlatformError
from domain.events import Chat, native_id
from domain.extraction import Caveat
from domain.platforms import Inbox

LOOK_BACK = timedelta(days=30)  # counted from the newest message of the pull before


@dataclass(frozen=True, slots=True)
class HistoryCursor:
    start: str  # the ts at which reading began; nothing older is ever taken
    newest: str
    threads: Mapping[str, str] = field(default_factory=dict)  # by parent: how its replies stood
    readers: Sequence[str] = ()  # the teams that have all of it

    def for_readers(self, readers: Sequence[str], backfill: str) -> "HistoryCursor":
        """Wound back for a team that is new to the channel. The others hear some twice, which is harmless."""
        if set(readers) <= set(self.readers):
            return replace(self, readers=readers)
        return HistoryCursor(
            min(self.start, backfill, key=Decimal), min(self.newest, backfill, key=Decimal), {}, readers
        )


def pull(api: SlackApi, directory: SlackDirectory, inbox: Inbox, name: str) -> None:
    since = inbox.watched("slack").get(name)
    if since is None:
        return
    saved, start = inbox.cursor(f"{name}/history"), f"{since.timestamp():.6f}"
    position = HistoryCursor(**json.loads(saved)) if saved else HistoryCursor(start, start)
    position = position.for_readers(inbox.readers(name), start)
    if named := directory.chat(native_id(name), fresh=True):
        inbox.meet(named, ())  # now, so that trouble can be reported by name
    chat = named or Chat(name, native_id(name), private=True)
    try:
        position = _Scan(api, directory, inbox, chat, position).run()
    except PlatformError as error:
        inbox.trouble(name, caveat_for(error, name))
        raise
    inbox.advance(f"{name}/history", json.dumps(asdict(position)))
    MemberTracker(api, directory, inbox).count(chat)
    inbox.trouble(name, None)


def caveat_for(error: PlatformError, chat: str) -> Caveat:
    if not isinstance(error, SlackRefusedError):
        return Caveat("slack_behind", chat=chat)
    if error.code in NOT_INVITED:
        return Caveat("slack_not_invited", chat=chat)
    if error.code == "missing_scope":
        return Caveat("slack_scope", error.scope or "channels:history", chat)
    return Caveat("slack_bot_token" if error.code in BAD_TOKEN else "slack_refused", error.code, chat)


@dataclass(frozen=True, slots=True)
class _Scan:
    api: SlackApi
    directory: SlackDirectory
    inbox: Inbox
    chat: Chat
    before: HistoryCursor

    def run(self) -> HistoryCursor:
        """Pages come newest first, so the position that this returns holds only once the last is stored."""
        newest, threads = Decimal(self.before.newest), {}
        oldest = f"{max(newest - int(LOOK_BACK.total_seconds()), Decimal(0)):.6f}"
        for page in self.api.pages("conversations.history", channel=native_id(self.chat.id), oldest=oldest):
            messages = _messages(page)[::-1]
            self._hear([m for m in messages if _ts(m) > Decimal(self.before.newest) or m.get("edited")], {})
            for message in messages:
                newest = max(newest, _ts(message))
                if message.get("subtype") == "tombstone":
                    self.inbox.deleted(self.chat.id, str(message["ts"]))
                if message.get("reply_count") or message.get("latest_reply"):
                    threads[str(message["ts"])] = self._follow(message)
        return replace(self.before, newest=str(newest), threads=threads)

    def _follow(self, parent: Fields) -> str:
        ts, latest = str(parent["ts"]), parent.get("latest_reply")
        state = f"{parent.get('reply_count')}@{latest}"
        is_too_old = as_time(latest) is not None and Decimal(str(latest)) < Decimal(self.before.start)
        if state != self.before.threads.get(ts) and not is_too_old:
            try:
                for page in self.api.pages("conversations.replies", channel=native_id(self.chat.id), ts=ts):
                    self._hear([message for message in _messages(page) if message["ts"] != ts], parent)
            except SlackRefusedError as error:
                if error.code != "thread_not_found":  # deleted since its page was read
                    raise
        return state

    def _hear(self, messages: Sequence[Fields], parent: Fields) -> None:
        heard = [
            parse_incoming(message, native_id(self.chat.id), self.chat, self.directory, lambda _: parent)
            for message in messages
            if _ts(message) >= Decimal(self.before.start)
        ]
        if any(heard):
            self.inbox.hear([each for each in heard if each])


def _messages(page: Fields) -> list[Fields]:
    return [message for message in as_rows(page.get("messages")) if as_time(message.get("ts"))]


def _ts(message: Fields) -> Decimal:
    return Decimal(str(message["ts"]))
