"""Fetches the messages of a watched channel that were posted since the last fetch.

History omits thread replies and has no "changed since". So each pull scans the parents of the whole look-back period,
and reads a thread again only when its parent shows other replies than it did last time.
"""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from datetime import UTC, datetime, timedelta
from decimal import Decimal

from bot.platforms.fields import Fields, as_rows, as_time
from bot.platforms.hearing import hear_or_skip
from bot.platforms.slack.api import BAD_TOKEN, NOT_INVITED, SlackApi, SlackRefusedError
from bot.platforms.slack.directory import SlackDirectory
from bot.platforms.slack.incoming import parse_incoming
from bot.platforms.slack.members import MemberTracker
from bot.platforms.slack.reactions import listed_update
from domain.clock import is_future
from domain.errors import PlatformError
from domain.events import Chat, native_id
from domain.extraction import Caveat
from domain.platforms import Inbox

LOOK_BACK = timedelta(days=30)  # counted from the newest message of the pull before


@dataclass(frozen=True, slots=True)
class HistoryCursor:
    start: str  # the ts at which reading began; nothing older is ever taken
    newest: str
    threads: Mapping[str, str] = field(default_factory=dict)  # by parent: the count and the latest of its replies
    readers: Sequence[str] = ()  # the teams that have all messages since `start`


def pull(api: SlackApi, directory: SlackDirectory, inbox: Inbox, name: str) -> None:
    since = inbox.watched("slack").get(name)
    if since is None:
        return
    if named := directory.chat(native_id(name), fresh=True):
        inbox.meet(named, ())  # now, so that trouble can be reported by name
    chat = named or Chat(name, native_id(name), private=True)
    try:
        cursor = _HistoryScan(api, directory, inbox, chat, _cursor_for(api, inbox, name, since)).run()
    except PlatformError as error:
        inbox.trouble(name, _caveat_for(error, name))
        raise
    inbox.advance(f"{name}/history", json.dumps(asdict(cursor)))
    MemberTracker(api, directory, inbox).sync(chat)
    inbox.trouble(name, None)


def _cursor_for(api: SlackApi, inbox: Inbox, chat: str, since: datetime) -> HistoryCursor:
    """The stored cursor, rewound to `since` if a team is new to the chat. The others get messages twice, harmlessly."""
    stored, readers = inbox.cursor(f"{chat}/history"), inbox.readers(chat)
    cursor = HistoryCursor(**json.loads(stored)) if stored else None
    if cursor and cursor.newest == cursor.start and is_future(as_time(cursor.start), datetime.now(UTC)):
        cursor = None  # our clock was ahead when it was made, and no message has been read since
    if cursor and set(readers) <= set(cursor.readers):
        return replace(cursor, readers=readers)
    start = f"{(since + api.clock_lag()).timestamp():.6f}"  # a clock that is behind would reach too far back
    cursor = cursor or HistoryCursor(start, start)
    return HistoryCursor(min(cursor.start, start, key=Decimal), min(cursor.newest, start, key=Decimal), {}, readers)


def _caveat_for(error: PlatformError, chat: str) -> Caveat:
    if not isinstance(error, SlackRefusedError):
        return Caveat("slack_behind", chat=chat)
    if error.code in NOT_INVITED:
        return Caveat("slack_not_invited", chat=chat)
    if error.code == "missing_scope":
        return Caveat("slack_scope", error.scope or "channels:history", chat)
    return Caveat("slack_bot_token" if error.code in BAD_TOKEN else "slack_refused", error.code, chat)


@dataclass(frozen=True, slots=True)
class _HistoryScan:
    api: SlackApi
    directory: SlackDirectory
    inbox: Inbox
    chat: Chat
    previous: HistoryCursor
    began: datetime = field(default_factory=lambda: datetime.now(UTC))  # what is heard live after this is newer

    def run(self) -> HistoryCursor:
        """Store what is new, and return the next cursor. Pages come newest first, so it holds only after the last."""
        newest, threads = Decimal(self.previous.newest), {}
        oldest = f"{max(newest - int(LOOK_BACK.total_seconds()), Decimal(0)):.6f}"
        for page in self.api.pages("conversations.history", channel=native_id(self.chat.id), oldest=oldest):
            messages = _messages(page)[::-1]
            self._store([m for m in messages if _ts(m) > Decimal(self.previous.newest) or m.get("edited")], {})
            self._report_reactions(messages)
            for message in messages:
                newest = max(newest, _ts(message))
                if message.get("subtype") == "tombstone":
                    self.inbox.deleted(self.chat.id, str(message["ts"]))
                if message.get("reply_count") or message.get("latest_reply"):
                    threads[str(message["ts"])] = self._read_thread(message)
        return replace(self.previous, newest=str(newest), threads=threads)

    def _read_thread(self, parent: Fields) -> str:
        ts, latest = str(parent["ts"]), parent.get("latest_reply")
        state = f"{parent.get('reply_count')}@{latest}"
        is_too_old = as_time(latest) is not None and Decimal(str(latest)) < Decimal(self.previous.start)
        if state != self.previous.threads.get(ts) and not is_too_old:
            try:
                for page in self.api.pages("conversations.replies", channel=native_id(self.chat.id), ts=ts):
                    self._store([message for message in _messages(page) if message["ts"] != ts], parent)
                    self._report_reactions(_messages(page))
            except SlackRefusedError as error:
                if error.code != "thread_not_found":  # deleted since its page was read
                    raise
        return state

    def _store(self, messages: Sequence[Fields], parent: Fields) -> None:
        recent = (message for message in messages if _ts(message) >= Decimal(self.previous.start))
        channel = native_id(self.chat.id)
        parsed = (
            parse_incoming(message, channel, self.chat, self.directory, lambda _: parent, self.inbox)
            for message in recent
        )
        hear_or_skip(self.inbox, [each for each in parsed if each])

    def _report_reactions(self, messages: Sequence[Fields]) -> None:
        if messages:
            self.inbox.reacted(self.chat.id, [listed_update(self.chat.id, each, self.began) for each in messages])


def _messages(page: Fields) -> list[Fields]:
    return [message for message in as_rows(page.get("messages")) if as_time(message.get("ts"))]


def _ts(message: Fields) -> Decimal:
    return Decimal(str(message["ts"]))
